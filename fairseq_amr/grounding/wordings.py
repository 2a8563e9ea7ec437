"""How English says the concepts and roles that have no word of their own.

A row is a concept or a role, and its phrases. `_` joins the words of a phrase, and any inflection
of a word counts. The phrases after `|` often do something else, so they are weaker evidence.
"""

from typing import NamedTuple

Phrase = tuple[str, ...]


class Wording(NamedTuple):
    sure: tuple[Phrase, ...] = ()
    likely: tuple[Phrase, ...] = ()


def phrases(text: str) -> tuple[Phrase, ...]:
    return tuple(tuple(each.split("_")) for each in text.split())


def wording_table(text: str) -> dict[str, Wording]:
    table: dict[str, Wording] = {}
    for row in text.replace("\n        ", " ").strip().splitlines():
        keys, _, wordings = row.partition(" = ")
        table |= dict.fromkeys(keys.split(), Wording(*map(phrases, wordings.split("|"))))
    return table


BOUNDS = wording_table("""
    at-least = at_least at_the_least no_less_than no_fewer_than not_less_than not_fewer_than
        minimum or_more or_over or_above or_older or_higher or_longer and_over and_above upwards_of
        at_the_very_least at_the_earliest | +
    at-most = at_most at_the_most no_more_than not_more_than maximum up_to or_less or_fewer
        or_under or_below and_under at_the_latest no_later_than no_longer_than | within
    up-to = up_to as_many_as as_much_as at_most within maximum no_more_than | to until till
        as_far_as
    more-than = more_than over above upwards_of in_excess_of greater_than > exceed | beyond +
    less-than = less_than fewer_than under below < | within
""")

RELATIONS = wording_table("""
    possible = can could may might able unable ability cannot can't couldn't cant ca perhaps
        maybe possibly possible impossible possibility potential potentially | manage allow
        chance enable capable way would afford let likely probably
    obligate = must mustn't obligate oblige obligation obligatory have_to has_to had_to having_to
        got_to gotta | need shall require necessary should duty is_to are_to was_to
        were_to am_to mandatory compulsory force
    recommend = should shouldn't ought recommend recommendation | better advise advisable best
        shall suppose suggest must why_not
    contrast = but whereas however while yet contrast though although | instead rather still
        whilst nevertheless otherwise other_hand only unlike conversely except other_than and
        even ; ,
    cause = because since therefore thus hence due cause consequently thanks_to owing_to why so |
        as for from make result reason lead by with of then that how_come through give out_of at
        thereby accordingly account bring drive leave over after to and , : ;
    or = or nor either | /
    instead-of = instead rather in_place | not than
    regardless = regardless no_matter irrespective whatever whether whichever however whoever
        anyway wherever whenever | even any despite
    rate-entity = per every each daily weekly monthly yearly hourly annual annually apiece / | a an
        whenever nightly quarterly by on in at when
    request-confirmation = ? | right
    amr-unknown = what who whom whose which where when why how whether if
    amr-choice = or which
    truth-value = whether if |
    between value-interval date-interval = between | to - – through until till from among and since
    :condition = if unless provided providing as_long_as so_long_as in_case condition suppose
        in_the_event assuming | when whenever once should had were with without under in upon
        otherwise or else then where given after for on at above below from depend
        consider
    :concession = although though despite in_spite even but yet however nevertheless nonetheless
        notwithstanding albeit | still while anyway whilst regardless the_same whatever as
        no_matter whereas
""")
RELATIONS |= {
    "have-condition": RELATIONS[":condition"],
    "have-concession": RELATIONS[":concession"],
}

PREPOSITIONS = wording_table("""
    :prep-toward = towards
    :prep-among = amongst
    :prep-amid = amidst
    :prep-on = upon
    :prep-along-with = alongside together_with
    :prep-on-behalf-of = behalf
    :prep-in-addition-to = besides as_well_as
""")

# How the value of a role is asked for.
QUESTIONS = wording_table("""
    :age = how_old age
    :location :destination :direction :path = where whereabouts | which what how
    :time = when | what which how
    :manner :degree = how | what which
    :quant :extent = how_many how_much | how what which
    :duration = how_long | how what
    :frequency = how_often how_many how_frequently | what when
    :purpose = why | what which
    :poss = whose | who which what
""")

# For a relation between two clauses: the phrases that open its dependent, and then its head.
OPENINGS = {
    ":condition": (phrases("if unless provided as_long_as"), ()),
    ":concession": (phrases("although despite in_spite even_though even_if"), ()),
    "cause": (
        phrases("because since due_to thanks_to caused_by"),
        phrases("therefore ,_so hence caused"),
    ),
    "instead-of": (phrases("instead_of rather_than"), ()),
}

SHARING_OPENINGS = {":condition": ("truth-value", "even-if")}

PERCENT = phrases("% percent per_cent percentage pct percentile")

# These reverse what follows them, so each needs a negation or a node of its own in the graph.
REVERSING = phrases("fail refuse avoid stop cease prevent deny hardly scarcely barely far_from")
# These too may say a negation of the graph, if they stand just before what it negates.
WEAK_NEGATORS = REVERSING + phrases("""
    lack seldom rarely free_of free_from absent absence except out_of different instead rather nor
    neither unless loss yet_to lest
""")
# A negative word in one of these negates nothing.
EMPTY_NEGATORS = phrases("""
    not_only not_just no_matter or_not no_doubt nothing_but none_the_less why_not no_sooner
    without_doubt not_to_mention no_wonder out_of_nowhere or_no no_more_than no_later_than
    or_without
""")
