"""When, where, how and for how much. Here a phrase's graph starts with its role."""

from everyday_grammar import nouns, words
from everyday_grammar.phrases import Draw, Phrase, counted, indefinite
from fairseq_amr.english.inflection import adverb_of
from fairseq_amr.english.numbers import MONTHS


def adjunct(draw: Draw) -> Phrase:
    return draw.one_of(
        {_where: 5, _date: 4, _clock: 1.2, _relative_time: 3, _duration: 1.5, _frequency: 1.2}
        | {_manner: 2, _company: 1.2, _beneficiary: 1.2, _instrument: 1, _reason: 1}
    )


def money(draw: Draw) -> Phrase:
    return quantity(draw, "monetary-quantity", words.CURRENCIES, 900)


def quantity(draw: Draw, kind: str, units: str, most: int) -> Phrase:
    unit, number = draw.pick(units), draw.chance.randint(1, draw.chance.choice([10, most]))
    edges = f":quant {number}", f":unit {draw.leaf(unit)}"
    amount = draw.node(kind, *edges, text=counted(number, unit))
    if draw.maybe(0.85):
        return amount
    bound = draw.pick("about more-than less-than at-least almost")
    return draw.node(bound, f":op1 {amount.graph}", text=f"{bound.replace('-', ' ')} {amount.text}")


def _attach(role: str, phrase: Phrase, preposition: str = "") -> Phrase:
    return Phrase(f"{role} {phrase.graph}", f"{preposition} {nouns.as_object(phrase)}".strip())


def _where(draw: Draw) -> Phrase:
    return _attach(":location", nouns.location(draw))


def _date(draw: Draw) -> Phrase:
    year, month, day = (draw.chance.randint(*span) for span in ((1850, 2030), (1, 12), (1, 28)))
    name, weekday = MONTHS[month - 1].title(), draw.pick(words.WEEKDAYS)
    period, season = draw.pick("morning afternoon evening"), draw.pick("spring summer winter")
    edges, text = draw.chance.choice(
        [
            (f":year {year}", f"in {year}"),
            (f":month {month}", f"in {name}"),
            (f":year {year} :month {month}", f"in {name} {year}"),
            (f":month {month} :day {day}", f"on {name} {day}"),
            *[(f":year {year} :month {month} :day {day}", f"on {name} {day}, {year}")] * 2,
            (f":weekday {draw.leaf(weekday)}", f"on {weekday.title()}"),
            (f":dayperiod {draw.leaf(period)}", f"in the {period}"),
            (f":season {draw.leaf(season)}", f"in the {season}"),
        ]
    )
    return _attach(":time", draw.node("date-entity", edges, text=text))


def _clock(draw: Draw) -> Phrase:
    time = f"{draw.chance.randint(1, 23)}:{draw.pick('00 00 15 30 45')}"
    return _attach(":time", draw.node("date-entity", f':time "{time}"', text=time), "at")


def _relative_time(draw: Draw) -> Phrase:
    if draw.maybe(0.3):
        word = draw.pick("yesterday today")
        return _attach(":time", draw.node(word, text=word))
    if draw.maybe(0.25):
        unit = draw.pick("week month year")
        return _attach(":time", draw.node(unit, f":mod {draw.leaf('last')}", text=f"last {unit}"))
    if draw.maybe(0.4):
        span = quantity(draw, "temporal-quantity", words.SPANS, 40)
        edges = f":op1 {draw.leaf('now')}", f":quant {span.graph}"
        return _attach(":time", draw.node("before", *edges, text=f"{span.text} ago"))
    order, event = draw.pick("before after"), nouns.the(draw, words.HAPPENINGS)
    return _attach(":time", draw.node(order, f":op1 {event.graph}", text=f"{order} {event.text}"))


def _duration(draw: Draw) -> Phrase:
    return _attach(":duration", quantity(draw, "temporal-quantity", words.SPANS, 40), "for")


def _frequency(draw: Draw) -> Phrase:
    if draw.maybe(0.3):
        return _attach(":mod", draw.node("again", text="again"))
    number = draw.chance.randint(2, 12)
    return Phrase(f":frequency {number}", "twice" if number == 2 else counted(number, "time"))


def _manner(draw: Draw) -> Phrase:
    word = draw.pick(words.MANNERS)
    return _attach(":manner", draw.node(nouns.framed(draw, word), text=adverb_of(word)))


def _company(draw: Draw) -> Phrase:
    return _attach(":accompanier", nouns.simple_being(draw), "with")


def _beneficiary(draw: Draw) -> Phrase:
    return _attach(":beneficiary", nouns.simple_being(draw), "for")


def _instrument(draw: Draw) -> Phrase:
    tool, negated = draw.pick(words.TOOLS), draw.maybe(0.2)
    phrase = draw.node(tool, *[":polarity -"] * negated, text=indefinite(tool))
    return _attach(":instrument", phrase, "without" if negated else "with")


def _reason(draw: Draw) -> Phrase:
    reason = nouns.the(draw, words.HAPPENINGS)
    if draw.maybe(0.3):
        return _attach(":concession", reason, "despite")
    cause = draw.node("cause-01", f":ARG0 {reason.graph}", text=reason.text)
    return _attach(":ARG1-of", cause, "because of")
