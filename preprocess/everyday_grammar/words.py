"""The grammar's words. A `+` joins the words of one choice, and `/` its fields."""

PEOPLE = """
    man woman boy girl child baby friend neighbor student doctor nurse soldier farmer pilot lawyer
    artist author chef clerk coach customer dentist engineer guest guard judge mayor officer
    passenger patient poet priest professor scientist secretary senator stranger thief tourist
    witness waiter mechanic captain actor king queen sailor merchant journalist architect
    librarian plumber butcher athlete musician detective tenant landlord colleague volunteer
"""
ANIMALS = """
    dog cat horse bird cow fox wolf rabbit mouse lion tiger bear goat duck monkey snake owl frog
    eagle donkey spider whale turtle squirrel
"""
GROUPS = "company team government bank committee family crowd army council audience club agency"
THINGS = """
    book letter car bicycle ball key phone computer picture map ticket bag box bottle cup chair
    lamp coat hat ring clock knife apple cake sandwich flower gift report package newspaper guitar
    camera umbrella boat truck coin toy mirror blanket candle basket wallet ladder pencil file
    message machine statue necklace suitcase
"""
FIXTURES = "table desk bed shelf wall door window tree fence bridge tower gate sofa roof rock"
SURFACES = "table desk shelf roof floor bed"
PLACES = """
    house park garden kitchen office library hospital museum hotel restaurant shop church village
    town forest room theater factory valley castle city hall garage classroom desert cave
"""
SITES = "station airport market beach farm lake harbor university stadium border"
TOOLS = "knife hammer key rope stick brush spoon needle pen shovel towel telescope"
TOPICS = "music history science politics art war love money nature health weather education"
HAPPENINGS = """
    storm rain fire flood noise accident war party concert lunch dinner earthquake holiday
    festival crisis ceremony snow traffic
"""
RELATIVES = """
    mother father sister brother son daughter wife husband uncle aunt cousin friend grandmother
    boss partner
"""
OFFICES = "president director member manager chairman head minister"

FIRST_NAMES = """
    Adam Alice Amir Ana Ben Bianca Carlos Chen Clara Daniel Diana Elena Emil Fatima Felix George
    Hana Henry Ida Ivan Jack James Julia Karim Kate Laura Leo Lucy Marta Max Mina Nadia Nora Omar
    Oscar Paul Priya Rosa Ruth Sam Sara Simon Tara Tomas Vera Victor Yuki Zara
"""
SURNAMES = "Adams Becker Costa Evans Fischer Garcia Ito Jones Khan Larsen Moreau Novak Okafor Silva"
CITIES = """
    Athens Boston Cairo Chicago Delhi Dublin Geneva Havana Lagos Lima Lisbon London Madrid Nairobi
    Paris Prague Seoul Sydney Tokyo Vienna Warsaw New+York San+Diego Buenos+Aires Cape+Town
"""
COUNTRIES = """
    Brazil Canada Chile China Egypt France Germany India Italy Japan Kenya Mexico Norway Peru
    Poland Spain Sweden Vietnam New+Zealand South+Korea
"""
COMPANIES = "Altrex Borealis Corvana Dynamo Eastlake Fenwick Globex Northwind+Labs Red+Harbor"

TRAITS = """
    tall old young rich poor happy sad angry brave kind clever shy polite honest lazy famous
    strong weak quiet busy hungry tired sick calm friendly careful proud nervous fast slow
"""
QUALITIES = """
    big small new old heavy cheap expensive clean dirty beautiful ugly long short dark bright
    useful strange large cold warm wet empty important
"""
COLORS = "red blue green yellow black white brown gray"
# Adjectives that have a frame, whose :ARG1 is the thing described.
FRAMED = """
    happy-01 sad-02 good-02 bad-07 strong-02 weak-02 new-01 long-03 short-07 cold-01 warm-07
    heavy-01 clean-04 dark-02 bright-02 beautiful-02 important-01 fast-02 slow-05 sick-05 calm-03
    brave-02 empty-02 wet-01 cheap-02 busy-01 nervous-01
"""
MANNERS = "quick slow quiet careful loud sudden happy polite gentle eager secret calm"

ACTS = """
    sing-01 dance-01 laugh-01 cry-02 sleep-01 run-02 swim-01 work-01 smile-01 shout-01 leave-11
    jump-03 play-01 speak-01 complain-01 resign-01 win-01 pray-01 cook-01 study-01 snore-01
    protest-01 cough-01 eat-01 read-01 agree-01 apologize-01 vote-01 sneeze-01 whistle-01
"""
# These have their subject as :ARG1.
UNDERGOINGS = "arrive-01 fall-01 die-01 stay-01 wait-01 return-01 disappear-01 fail-01 come-01"
MISHAPS = "break-01 fall-01 burn-01 disappear-01 shake-01 move-01 sink-01 melt-01 explode-01"
ON_BEINGS = """
    see-01 chase-01 help-01 follow-01 call-02 visit-01 meet-03 push-01 bite-01 kiss-01 hug-01
    attack-01 invite-01 thank-01 praise-01 blame-01 protect-01 watch-01 greet-01 hire-01
    rescue-01 ignore-01 find-01 hear-01 catch-01 kick-01 defeat-01 insult-01
    recognize-02 interview-01 arrest-01 frighten-01 surprise-01 betray-01 forgive-01 support-01
"""
ON_THINGS = """
    buy-01 sell-01 find-01 lose-02 break-01 open-01 close-01 carry-01 wash-01 repair-01 paint-02
    drop-01 hide-01 make-01 use-01 clean-01 steal-01 choose-01 order-02 take-01 keep-01 lift-01
    design-01 destroy-01 examine-01 deliver-01 describe-01 forget-01 hold-01 check-01
"""
FEELINGS = """
    like-01 love-01 hate-01 know-02 trust-01 fear-01 admire-01 need-01 miss-01 respect-01
    remember-01 understand-01 envy-01 want-01
"""
# The preposition is that of :ARG2.
TRANSFERS = """
    give-01/to send-01/to show-01/to lend-01/to sell-01/to hand-01/to bring-01/to pass-05/to
    throw-01/to deliver-01/to donate-01/to mail-01/to explain-01/to give-01/to
    buy-01/from borrow-01/from take-01/from steal-01/from receive-01/from get-01/from rent-01/from
"""
MOVINGS = "move-01 carry-01 bring-01 take-01 drag-01 push-01 ship-01 transport-01"
PUTTINGS = "put-01 place-01 leave-12 lay-01"
# With the roles of the mover, and of where from and where to.
JOURNEYS = """
    go-02/ARG0/ARG3/ARG4 go-02/ARG0/ARG3/ARG4 come-01/ARG1/ARG3/ARG4 return-01/ARG1/ARG3/ARG4
    travel-01/ARG0/ARG2/ARG4 travel-01/ARG0/source/destination fly-01/ARG1/source/destination
    walk-01/ARG0/source/destination run-02/ARG0/source/destination ride-01/ARG0/source/destination
    drive-01/ARG0/source/destination move-01/ARG1/source/ARG2 sail-01/ARG0/source/destination
    swim-01/ARG0/source/destination hurry-01/ARG1/source/destination flee-05/ARG0/source/destination
"""
SPATIAL = "on under behind near beside above below in-front-of next-to"
# Their subject is also that of the infinitive. Those of the first kind are in the present tense.
WISHES = "want-01 hope-01 need-01 plan-01 intend-01 wish-01 like-02 expect-01 prefer-01"
DECISIONS = "try-01 decide-01 refuse-01 agree-01 begin-01 manage-02 learn-01 choose-01 forget-01"
# With the roles of the one addressed, and of the action.
REQUESTS = """
    ask-02/ARG2/ARG1 tell-01/ARG2/ARG1 persuade-01/ARG1/ARG2 order-01/ARG1/ARG2 urge-01/ARG1/ARG2
    force-01/ARG1/ARG2 advise-01/ARG1/ARG2 encourage-01/ARG1/ARG2
"""
BELIEFS = "think-01 believe-01 know-01 hope-01 suspect-01 doubt-01 remember-01"
REPORTS = "say-01 claim-01 admit-01 announce-01 notice-01 realize-01 report-01 discover-01 hear-01"

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
SPANS = "second minute hour day week month year"
CURRENCIES = "dollar dollar euro pound"
LENGTHS = "mile kilometer meter foot"
