"""Other words for concepts: what AMR's guidelines and its annotators fold into one label.

The table is model-written, from the guidelines and from the training sentences of the open corpora.
Its rows read as those of `wordings`.
"""

from functools import lru_cache

from fairseq_amr.english.word_tables import related_words
from fairseq_amr.grounding.wordings import Wording, wording_table
from fairseq_amr.limits import REMEMBERED_WORDS

_FUNCTION_WORDS = """
    i = ive im id | ill
    you = youre youve youll youd |
    they = theyre theyve theyll |
    he = hes |
    she = shes |
    ever = never | always
    anything something = nothing anything something | what whatever no thing
    anyone anybody someone somebody = nobody no_one anyone anybody someone somebody | one who
    everyone everybody = everyone everybody | all
    anywhere somewhere = nowhere anywhere somewhere | where
    anymore any-more no-longer = no_longer any_longer any_more anymore no_more |
    any = no none anything anyone whatever whoever whomever whichever whenever
        wherever | a an never without
    all = everything everyone everybody whole entire | every always whatever each
    every each = every each | all per a
    many much lot = many much lot lots plenty | numerous
    more = more | than further else another rather
    most = most | favorite last
    less = less fewer |
    least = least fewest |
    equal = equally same | = as be make 's
    same = | as so alike
    so such = so such | how what that
    too also = too also as_well | either neither so
    either = | neither or nor
    only = | just alone but
    again = once_more once_again anew re | back
    one = oneself | you
    self by-oneself alone = myself yourself himself herself itself ourselves themselves own alone |
    other another = other another else |
    capable = able unable | can could
    resemble = like unlike as_if as_though alike | as such same way seem so different
    differ = other else another | besides unlike
    except = other_than apart_from aside_from | but save besides without
    before = ago earlier prior previous previously in_advance | last past until by formerly ahead
        already early
    after = later afterwards afterward following from_now | next once in within then since when
        having
    now = | ago currently today past last
    today = tonight this_morning this_afternoon this_evening | this
    yesterday = last_night | last
    about approximately around roughly = about approximately around roughly or_so ~ ≈ circa | some
    multiple = dozens hundreds thousands millions billions | several many few
    have = | with without of 's get own out_of my your his her its our their
    belong own = | 's of mine yours his hers ours theirs whose
    contain consist = | of with in hold
    exemplify = example instance e_._g | such like include
    opine = opinion | to for view think
    infer = | must so then
    permit allow = permit allow let | may can could must mustn't can't cannot
    prefer = rather | like better
    suffice = enough |
    need = necessary unnecessary necessity | must have_to require
    correlate = | the
    sum-of = plus + | and
    product-of times = times twice × double | x fold by half
    difference-of = minus | less -
    quotient-of ratio-of = / ÷ divide | over per to
    location place = where place position site spot anywhere somewhere |
    manner way = how way |
    time = when whenever | while ever once
    age = old | aged at be
    last = latest | for take long be
    mean = | be : that_is namely or ( , -
    concern pertain regard = about regarding concerning | on come_to as_for
    counter = against anti |
    favor = pro | for
    become = | be get turn grow go
    benefit = | for
    at-all = | any
    very = | great really so
    night = tonight overnight |
    direction = way |
    et-cetera = etc so_on so_forth |
    use = | with by
    wear = | in on with
    base = according_to | on
    seem appear = seem appear apparently | look sound
    likely probable = likely unlikely probable probably | should
    accompany = | with together along
    here = | over this
    there = | over that
"""

_SYNONYMS = """
    type kind sort = type kind sort |
    reside = live |
    television = tv |
    doctor = dr |
    telephone phone = telephone phone |
    advertise = ad advert |
    information = info |
    picture = drawing painting image photo |
    buy purchase = buy purchase |
    increase rise = increase rise |
    decrease fall drop = decrease fall drop |
    start begin = start begin |
    under = beneath underneath below |
    photograph = photo picture |
    bicycle = bike |
    mathematics = math maths |
    examine = exam |
    laboratory = lab |
    refrigerator = fridge |
    mother = mom mum mommy mummy |
    father = dad daddy |
    child = kid |
    people = person others everyone everybody | one
    hard difficult = hard difficult |
    good = great |
    event = happen |
    shoot = shot |
    camera = cam |
    definite absolute certain sure = definitely absolutely certainly surely no_doubt |
    call = ring |
    approve = sign_off |
    full = fully |
    oppose = opponent opposite against anti |
    apply = applicant application |
    rely = reliable unreliable reliance |
    cost = | for
    problem = matter trouble |
    grieve = grief |
    ox = oxen |
    think = thought | how_about
    do = deed |
    say = tell according_to | : "
    see = visible invisible | look
    hear = audible inaudible |
    eat = edible inedible | have
    go = | be get come
    visit = | see go be
    pass = go_by | since ago
    return = back |
    remove = take_off take_out come_out get_rid |
    enter = go_in come_in | in into
    prepare = ready |
    want = wish would_like rather | like
    gain = put_on |
    remain = stay left | still more
    realize = aware unaware |
    move = motion motionless |
    trust = confidence |
    recall = recollection remember |
    wise = wisdom |
    befriend = friend |
    steal = thief theft |
    law = legal illegal lawful unlawful |
    die = fatal deadly |
    pay = fee wage |
    donate = donor |
    study = student |
    function = work order |
    unique = only |
    sudden = out_of_nowhere all_at_once |
    recent = last lately latest |
    bad = poor worse worst badly |
    beautiful = beauty |
    signify = sign |
"""

_UNITS = """
    dollar = $ usd buck |
    euro = € eur |
    pound = £ gbp lb lbs |
    yen = ¥ jpy |
    rupee = ₹ |
    cent = ¢ |
    kilometer kilometre = km kilometer kilometre kph kmh |
    meter metre = m meter metre |
    centimeter centimetre = cm centimeter centimetre |
    millimeter millimetre = mm millimeter millimetre |
    micrometer micrometre = mum um micron micrometer micrometre |
    nanometer nanometre = nm nanometer nanometre |
    mile = mi mph mpg |
    foot = ft |
    inch = | in "
    kilogram = kg kilo kilogramme |
    gram = g gramme |
    milligram = mg |
    microgram = mug ug mcg |
    nanogram = ng |
    ounce = oz |
    ton tonne = ton tonne |
    liter litre = l liter litre |
    milliliter millilitre = ml milliliter millilitre |
    microliter microlitre = mul ul |
    molar = m |
    millimolar = mm |
    micromolar = mum um |
    nanomolar = nm |
    second = s sec secs |
    minute = min mins |
    hour = mph kph hourly | o'clock
    day = daily |
    week = weekly fortnight |
    year = annual annually yr yrs | age old
    celsius = c centigrade °_c | degree
    fahrenheit = f °_f | degree
    degree = ° |
    volt = v |
    watt = w |
    kilowatt = kw |
    megawatt = mw |
    hertz = hz |
    gigabyte = gb |
    megabyte = mb |
    terabyte = tb |
    krona krone = kronor kroner |
    kilometer-per-hour = kph km_/_h kilometer_per_hour kilometre_per_hour
        kilometer_an_hour kilometre_an_hour |
    mile-per-hour = mph mile_per_hour mile_an_hour |
"""

_TABLE = wording_table(_FUNCTION_WORDS) | wording_table(_SYNONYMS) | wording_table(_UNITS)


@lru_cache(maxsize=REMEMBERED_WORDS)
def wording_of(concept: str) -> Wording:
    """Return the phrases that say a concept and are not forms of its label."""
    sure, likely = _TABLE.get(concept, Wording())
    return Wording((*sure, *((word,) for word in sorted(related_words(concept)))), likely)


def other_words(concept: str) -> list[str]:
    """List those of them that are single words, and sure."""
    return [word for word, *rest in wording_of(concept).sure if not rest]
