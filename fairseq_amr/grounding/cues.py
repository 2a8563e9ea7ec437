"""Words that say a concept without sharing its spelling.

Models trained with `--track-function-words` read `SURE`, so it is part of their format. Further
words go in `synonyms`.
"""


def _table(text: str) -> dict[str, tuple[str, ...]]:
    rows = (row.split(":") for row in text.strip().splitlines())
    return {concept.strip(): tuple(words.split()) for concept, words in rows}


# Where the graph has the concept and the sentence the word, they belong together.
SURE = _table("""
    i: me my mine myself im
    you: your yours yourself yourselves u
    he: him his himself
    she: her hers herself
    it: its itself
    we: us our ours ourselves let's lets
    they: them their theirs themselves
    this: these
    that: those
    amr-unknown: what who whom whose which where when why how
    possible: can could may might able unable cannot can't cant perhaps maybe possibly
    obligate: must
    recommend: should ought
    contrast: but whereas however while
    cause: because since therefore thus hence due
    resemble: like similar similarly
    have-concession: but although though however yet nevertheless despite
    have-condition: if unless
    and: &
    percentage-entity: % percent
    good: well better best
    bad: worse worst
    person: people
    slash: /
    less-than: <
    more-than: >
    equal: =
    okay: ok k
    die: dead death
    live: life alive
    think: thought
    see: sight
    lose: loss
    grow: growth
    sing: song
    bear: born birth
    high: height
    long: length
    wide: width
    deep: depth
    strong: strength
    analyze: analysis analyses
    respond: response responses
    describe: description
    figure: fig figs
    hour: h hr hrs
    affect: effect effects
    capable: able ability
    fear: afraid
    pride: proud
    shame: ashamed
    interrogative: whether
""")

# These words often do something else, so the statistics have the last say.
LIKELY = _table("""
    cause: so as for why thanks
    contrast: yet though although instead
    obligate: have has had need needs got
    resemble: as
    and: ; both also plus
    or: either nor
    include: of among
    mean: is means
    exemplify: example instance such
    amr-unknown: ?
    truth-value: whether if
    have: 's with got
    rate-entity: per every each
    many: much
""")
