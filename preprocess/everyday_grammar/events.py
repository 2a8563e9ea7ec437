"""A verb with its arguments, before it has a tense or a polarity."""

from collections.abc import Callable
from typing import NamedTuple

from everyday_grammar import adjuncts, nouns, words
from everyday_grammar.nouns import as_object
from everyday_grammar.phrases import Draw, Phrase, form, indefinite, lemma
from fairseq_amr.english.inflection import inflections


class Event(NamedTuple):
    concept: str
    edges: tuple[str, ...]
    subject: Phrase
    verb: str
    rest: str = ""
    past: bool = True  # a graph has no tense, so happenings are past and states present

    def plus(self, adjunct: Phrase) -> "Event":
        return self._replace(edges=(*self.edges, adjunct.graph), rest=f"{self.rest} {adjunct.text}")

    def phrase(self, draw: Draw, text: str, negated: bool = False) -> Phrase:
        edges = list(self.edges)
        if negated:
            edges.insert(0 if draw.maybe(0.7) else len(edges), ":polarity -")
        return draw.node(self.concept, *edges, text=f"{text} {self.rest}".strip())

    def auxiliary(self) -> str:
        if self.verb == "be":
            return nouns.be(self.subject, past=self.past)
        return "did" if self.past else nouns.present(self.subject, "do")

    def finite(self, negated: bool) -> str:
        if self.verb == "be":
            return self.auxiliary() + " not" * negated
        if negated:
            return f"{self.auxiliary()} not {self.verb}"
        return form(self.verb, "VBD") if self.past else nouns.present(self.subject, self.verb)


def event(draw: Draw) -> Event:
    return draw.one_of(
        {_action: 20, _feeling: 2.5, _mishap: 1, _passive: 1, _quality: 2.5, _comparison: 2.5}
        | {_whereabouts: 1.8, _possession: 1, _identity: 0.8, _measure: 0.8}
    )


def short_event(draw: Draw) -> Event:
    """For one clause of several."""
    return draw.one_of(
        {lambda draw: short_action(draw, nouns.simple_being(draw)): 8, _mishap: 1, _quality: 1.2}
    )


def short_action(draw: Draw, subject: Phrase) -> Event:
    if draw.maybe(0.5):
        return _intransitive(draw, subject)
    if draw.maybe(0.85):
        return transitive(draw, subject, simple=True)
    return _journey(draw, subject)


def transitive(draw: Draw, subject: Phrase, *, simple: bool = False) -> Event:
    if draw.maybe(0.5):
        concept = draw.pick(words.ON_BEINGS)
        target = nouns.simple_being(draw) if simple else nouns.being(draw)
    else:
        concept = draw.pick(words.ON_THINGS)
        target = nouns.the(draw, words.THINGS) if simple else nouns.thing(draw)
    return verbal(concept, subject, as_object(target), f":ARG1 {target.graph}")


def verbal(concept: str, subject: Phrase, rest: str, *edges: str, role: str = "ARG0") -> Event:
    return Event(concept, (f":{role} {subject.graph}", *edges), subject, lemma(concept), rest)


def _action(draw: Draw) -> Event:
    rules: list[Callable[[Draw, Phrase], Event]]
    rules = [transitive, _intransitive, _transfer, _journey, _moving, _talk, _payment]
    (rule,) = draw.chance.choices(rules, [7, 3, 4, 3, 2, 0.6, 0.7])
    action = rule(draw, nouns.being(draw))
    first = adjuncts.adjunct(draw)
    if draw.maybe(0.9 if rule is _intransitive else 0.3) and not nouns.has_clause(action.rest):
        action, second = action.plus(first), adjuncts.adjunct(draw)
        if second.graph.startswith(":time") and first.graph[:5] != ":time" and draw.maybe(0.7):
            action = action.plus(second)
    return action


def _intransitive(draw: Draw, subject: Phrase) -> Event:
    if draw.maybe(0.25):
        return verbal(draw.pick(words.UNDERGOINGS), subject, "", role="ARG1")
    return verbal(draw.pick(words.ACTS), subject, "")


def _transfer(draw: Draw, subject: Phrase) -> Event:
    concept, preposition = draw.pick(words.TRANSFERS).split("/")
    thing, other = nouns.thing(draw), nouns.simple_being(draw)
    role = ":source" if preposition == "from" and draw.maybe(0.2) else ":ARG2"
    rest = f"{thing.text} {preposition} {as_object(other)}"
    return verbal(concept, subject, rest, f":ARG1 {thing.graph}", f"{role} {other.graph}")


def _route(draw: Draw, start: str, end: str) -> Phrase:
    ends = [(start, "from", nouns.place(draw)), (end, "to", nouns.place(draw))]
    ends = draw.chance.choice([ends, ends, ends[:1], ends[1:], ends[1:]])
    edges = [f":{role} {place.graph}" for role, _, place in ends]
    draw.chance.shuffle(edges)
    return Phrase(" ".join(edges), " ".join(f"{word} {place.text}" for _, word, place in ends))


def _journey(draw: Draw, subject: Phrase) -> Event:
    concept, mover, start, end = draw.pick(words.JOURNEYS).split("/")
    return verbal(concept, subject, "", role=mover).plus(_route(draw, start, end))


def _moving(draw: Draw, subject: Phrase) -> Event:
    thing = nouns.thing(draw)
    if draw.maybe(0.5):
        concept, goal = draw.pick(words.MOVINGS), _route(draw, "source", "destination")
    else:
        concept, where = draw.pick(words.PUTTINGS), nouns.location(draw)
        goal = Phrase(f":ARG2 {where.graph}", where.text)
    return verbal(concept, subject, thing.text, f":ARG1 {thing.graph}").plus(goal)


def _talk(draw: Draw, subject: Phrase) -> Event:
    topic, hearer = draw.pick(words.TOPICS), nouns.simple_being(draw)
    if draw.maybe(0.5):
        work = draw.pick("book story article poem report")
        edge = f":ARG1 {draw.leaf(work, f':topic {draw.leaf(topic)}')}"
        rest = f"{indefinite(work)} about {topic}"
        return verbal(draw.pick("write-01 read-01 publish-01"), subject, rest, edge)
    edges = f":ARG1 {draw.leaf(topic)}", f":ARG2 {hearer.graph}"
    rest = f"to {as_object(hearer)} about {topic}"
    return verbal(draw.pick("talk-01 speak-01 complain-01"), subject, rest, *edges)


def _payment(draw: Draw, subject: Phrase) -> Event:
    price, thing = adjuncts.money(draw), nouns.the(draw, words.THINGS)
    if draw.maybe(0.4):
        edges = f":ARG1 {price.graph}", f":ARG3 {thing.graph}"
        return verbal("pay-01", subject, f"{price.text} for {thing.text}", *edges)
    edges = f":ARG1 {thing.graph}", f":ARG3 {price.graph}"
    return verbal(draw.pick("buy-01 sell-01"), subject, f"{thing.text} for {price.text}", *edges)


def _feeling(draw: Draw) -> Event:
    subject, target = nouns.being(draw), draw.one_of({nouns.being: 3, nouns.thing: 1})
    feeling = verbal(draw.pick(words.FEELINGS), subject, as_object(target), f":ARG1 {target.graph}")
    return feeling._replace(past=False)


def _mishap(draw: Draw) -> Event:
    subject = nouns.the(draw, f"{words.THINGS} {words.FIXTURES}")
    return verbal(draw.pick(words.MISHAPS), subject, "", role="ARG1")


def _passive(draw: Draw) -> Event:
    animate = draw.maybe(0.5)
    concept = draw.pick(words.ON_BEINGS if animate else words.ON_THINGS)
    subject = nouns.being(draw) if animate else nouns.thing(draw)
    passive = Event(
        concept, (f":ARG1 {subject.graph}",), subject, "be", form(lemma(concept), "VBN")
    )
    return passive.plus(adjuncts.adjunct(draw)) if draw.maybe(0.6) else passive


def _state(concept: str, subject: Phrase, rest: str, *edges: str, role: str = "ARG1") -> Event:
    return verbal(concept, subject, rest, *edges, role=role)._replace(verb="be", past=False)


def _bearer(draw: Draw, animate: bool) -> Phrase:
    return (
        nouns.simple_being(draw) if animate else nouns.the(draw, f"{words.THINGS} {words.PLACES}")
    )


def _quality(draw: Draw) -> Event:
    subject = _bearer(draw, animate := draw.maybe(0.6))
    word = draw.pick(words.TRAITS if animate else words.QUALITIES)
    concept, degree = nouns.framed(draw, word), ["very"] * draw.maybe(0.15)
    edges = (f":degree {draw.leaf(each)}" for each in degree)
    role = "domain" if concept == word else "ARG1"
    return _state(concept, subject, " ".join([*degree, word]), *edges, role=role)


def _comparison(draw: Draw) -> Event:
    subject = _bearer(draw, animate := draw.maybe(0.6))
    other, word = _bearer(draw, animate), draw.pick(words.TRAITS if animate else words.QUALITIES)
    (degree,) = draw.chance.choices(["more", "less", "equal", "most", "too"], [7, 1, 1, 1, 0.7])
    forms, concept = inflections(word) if len(word) < 7 else {}, nouns.framed(draw, word)
    rest = {
        "more": f"{forms.get('JJR', f'more {word}')} than {as_object(other)}",
        "less": f"less {word} than {as_object(other)}",
        "equal": f"as {word} as {as_object(other)}",
        "most": f"the {forms.get('JJS', f'most {word}')}",
        "too": f"too {word}",
    }[degree]
    compared = [other.graph] * (degree not in ("most", "too"))
    if draw.maybe(0.25):  # as releases before AMR 3.0 write it
        edges = [f":degree {draw.leaf(degree)}", *(f":compared-to {each}" for each in compared)]
        return _state(concept, subject, rest, *edges, role="domain" if concept == word else "ARG1")
    quality = draw.leaf(concept, *[f":ARG1 {subject.variable}"] * (concept != word))
    edges = [f":ARG2 {quality}", f":ARG3 {draw.leaf(degree)}", *(f":ARG4 {x}" for x in compared)]
    return _state("have-degree-91", subject, rest, *edges)


def _whereabouts(draw: Draw) -> Event:
    subject = draw.one_of({nouns.simple_being: 1, nouns.thing: 1})
    if draw.maybe(0.15):
        origin = nouns.named_place(draw)
        return _state("be-from-91", subject, f"from {origin.text}", f":ARG2 {origin.graph}")
    where = nouns.location(draw)
    if draw.maybe(0.2):
        subject, edge = nouns.being(draw), f":location {where.graph}"
        return verbal("live-01", subject, where.text, edge)._replace(past=False)
    return _state("be-located-at-91", subject, where.text, f":ARG2 {where.graph}")


def _possession(draw: Draw) -> Event:
    owner, noun = nouns.being(draw), draw.pick(f"{words.THINGS} {words.ANIMALS}")
    if draw.maybe(0.3):
        thing = nouns.the(draw, words.THINGS)
        belonging = verbal("belong-01", thing, f"to {as_object(owner)}", f":ARG1 {owner.graph}")
        return belonging._replace(past=False)
    having = verbal(
        draw.pick("have-03 own-01"), owner, indefinite(noun), f":ARG1 {draw.leaf(noun)}"
    )
    return having._replace(past=False)


def _identity(draw: Draw) -> Event:
    subject, noun = nouns.simple_being(draw), draw.pick(words.PEOPLE)
    rest = form(noun, "NNS") if subject.text in ("we", "they") else indefinite(noun)
    return _state(noun, subject, rest, role="domain")


def _measure(draw: Draw) -> Event:
    if draw.maybe(0.35):
        price, thing = adjuncts.money(draw), nouns.thing(draw)
        cost = verbal("cost-01", thing, price.text, f":ARG2 {price.graph}", role="ARG1")
        return cost._replace(past=False)
    if draw.maybe(0.45):
        age = adjuncts.quantity(draw, "temporal-quantity", "year", 90)
        return _state("age-01", nouns.simple_being(draw), f"{age.text} old", f":ARG2 {age.graph}")
    if draw.maybe(0.5):
        way = adjuncts.quantity(draw, "distance-quantity", words.LENGTHS, 500)
        concept = draw.pick("walk-01 run-02 swim-01 drive-01 travel-01")
        return verbal(concept, nouns.simple_being(draw), way.text, f":extent {way.graph}")
    subject, share = (
        nouns.the(draw, "price cost rent population salary"),
        draw.chance.randint(1, 99),
    )
    edge = f":ARG2 {draw.leaf('percentage-entity', f':value {share}')}"
    concept = draw.pick("rise-01 fall-01 increase-01 drop-01 grow-01")
    return verbal(concept, subject, f"by {share} percent", edge, role="ARG1")
