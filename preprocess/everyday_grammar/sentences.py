"""Clauses, and the ways to nest and join them. Each clause is negated, or not, on its own."""

from everyday_grammar import events, nouns, words
from everyday_grammar.events import Event
from everyday_grammar.phrases import Draw, Phrase

# For each frame: the event's role, and the words if nothing is negated, the modal, or the event.
# "do" and "be" agree with the subject.
_MODALS = {
    "possible-01": (":ARG1", "can", "cannot", "might not"),
    "obligate-01": (":ARG2", "must", "do not have to", "must not"),
    "recommend-01": (":ARG1", "should", "should not", "should not"),
    "permit-01": (":ARG1", "be allowed to", "be not allowed to", "be allowed not to"),
    "likely-01": (":ARG1", "be likely to", "be not likely to", "be likely not to"),
}
_NEGATIONS = [(False, False)] * 3 + [(True, False), (False, True)] * 2  # of two places


def sentence(draw: Draw) -> Phrase:
    phrase = draw.one_of(
        {_simple: 36, _modal: 8, _control: 8, _request: 2.5, _report: 4.5, _joined: 7}
        | {_cause: 6, _condition: 4.5, _subordinate: 7, _purpose: 1.5, _question: 5, _command: 1.5}
    )
    text = " ".join(phrase.text.split()).replace(" ,", ",")
    return phrase._replace(text=text[0].upper() + text[1:] + "." * (not text.endswith("?")))


def _clause(draw: Draw, event: Event, negated: bool, *, subject: bool = True) -> Phrase:
    return event.phrase(draw, f"{event.subject.text * subject} {event.finite(negated)}", negated)


def _two_clauses(draw: Draw) -> list[Phrase]:
    negations = draw.chance.choice([(False, False)] * 6 + _NEGATIONS)
    return [_clause(draw, events.short_event(draw)._replace(past=True), each) for each in negations]


def _infinitive(draw: Draw, subject: Phrase, negated: bool) -> Phrase:
    action = events.short_action(draw, subject)
    return action.phrase(draw, f"{'not ' * negated}to {action.verb}", negated)


def _simple(draw: Draw) -> Phrase:
    event = events.event(draw)
    if event.verb != "be" and draw.maybe(0.04):  # "never" is a negation and `ever`
        ever = event._replace(edges=(*event.edges, f":time {draw.leaf('ever')}"))
        return ever.phrase(draw, f"{event.subject.text} never {event.finite(False)}", True)
    return _clause(draw, event, draw.maybe(0.2))


def _modal(draw: Draw) -> Phrase:
    (concept,) = draw.chance.choices(list(_MODALS), [4, 4, 1.5, 1, 1])
    (role, *wordings), (outer, inner) = _MODALS[concept], draw.chance.choice(_NEGATIONS)
    subject = nouns.simple_being(draw)
    first, _, others = wordings[outer + 2 * inner].partition(" ")
    first = {"be": nouns.be(subject), "do": nouns.present(subject, "do")}.get(first, first)
    action = events.short_action(draw, subject)
    said = action.phrase(draw, f"{subject.text} {first} {others} {action.verb}", inner)
    return draw.node(concept, *[":polarity -"] * outer, f"{role} {said.graph}", text=said.text)


def _control(draw: Draw) -> Phrase:
    subject, (outer, inner) = nouns.simple_being(draw), draw.chance.choice(_NEGATIONS)
    past = draw.maybe(0.5)
    concept = draw.pick(words.DECISIONS if past else words.WISHES)
    if concept in ("want-01", "expect-01", "need-01") and draw.maybe(0.5):
        other = nouns.simple_being(draw)
        action = _infinitive(draw, other, inner)
        action = action._replace(text=f"{nouns.as_object(other)} {action.text}")
    else:
        action = _infinitive(draw, subject.mention(), inner)
    event = events.verbal(concept, subject, action.text, f":ARG1 {action.graph}")
    return _clause(draw, event._replace(past=past), outer)


def _request(draw: Draw) -> Phrase:
    concept, of_hearer, of_action = draw.pick(words.REQUESTS).split("/")
    speaker, hearer = nouns.simple_being(draw), nouns.simple_being(draw)
    outer, inner = draw.chance.choice(_NEGATIONS)
    action = _infinitive(draw, hearer.mention(), inner)
    edges = f":{of_hearer} {hearer.graph}", f":{of_action} {action.graph}"
    rest = f"{nouns.as_object(hearer)} {action.text}"
    return _clause(draw, events.verbal(concept, speaker, rest, *edges), outer)


def _report(draw: Draw) -> Phrase:
    (outer, inner), past = draw.chance.choice(_NEGATIONS), draw.maybe(0.5)
    speaker, content = nouns.simple_being(draw), _clause(draw, events.short_event(draw), inner)
    concept = draw.pick(words.REPORTS if past else words.BELIEFS)
    event = events.verbal(concept, speaker, f"that {content.text}", f":ARG1 {content.graph}")
    return _clause(draw, event._replace(past=past), outer)


def _joined(draw: Draw) -> Phrase:
    negations, shared = draw.chance.choice(_NEGATIONS), draw.maybe(0.4)
    subject, joint = nouns.simple_being(draw), draw.pick("and and and and and but but but or")
    # "Did not sing and read" would deny both.
    elided = shared and not negations[0]
    other = subject.mention() if shared else nouns.simple_being(draw)
    first = _clause(draw, events.short_action(draw, subject), negations[0])
    second = _clause(draw, events.short_action(draw, other), negations[1], subject=not elided)
    if joint == "but":
        edges = f":ARG1 {first.graph}", f":ARG2 {second.graph}"
        return draw.node("contrast-01", *edges, text=f"{first.text}, but {second.text}")
    edges = f":op1 {first.graph}", f":op2 {second.graph}"
    return draw.node(joint, *edges, text=f"{first.text} {joint} {second.text}")


def _cause(draw: Draw) -> Phrase:
    if draw.maybe(0.2):
        cause, effect = nouns.the(draw, words.HAPPENINGS), nouns.the(draw, words.HAPPENINGS)
        event = events.verbal("cause-01", cause, effect.text, f":ARG1 {effect.graph}")
        return _clause(draw, event, draw.maybe(0.15))
    effect, cause = _two_clauses(draw)
    text = f"{effect.text} because {cause.text}"
    if draw.maybe(0.45):
        return draw.node("cause-01", f":ARG0 {cause.graph}", f":ARG1 {effect.graph}", text=text)
    if draw.maybe(0.25):
        return effect.having(f":cause {cause.graph}", text=text)
    if draw.maybe(0.25):
        edge = f":ARG0-of {draw.leaf('cause-01', f':ARG1 {effect.graph}')}"
        return cause.having(edge, text=f"{cause.text}, so {effect.text}")
    return effect.having(f":ARG1-of {draw.leaf('cause-01', f':ARG0 {cause.graph}')}", text=text)


def _condition(draw: Draw) -> Phrase:
    outer, inner = draw.chance.choice([(False, False)] * 4 + _NEGATIONS)
    condition = _clause(draw, events.short_event(draw)._replace(past=False), inner)
    event = events.short_event(draw)
    result = event.phrase(draw, f"{event.subject.text} will {'not ' * outer}{event.verb}", outer)
    text = f"if {condition.text}, {result.text}"
    if draw.maybe(0.15):
        edges = f":ARG1 {result.graph}", f":ARG2 {condition.graph}"
        return draw.node("have-condition-91", *edges, text=text)
    return result.having(f":condition {condition.graph}", text=text)


def _subordinate(draw: Draw) -> Phrase:
    main, other = _two_clauses(draw)
    word = draw.pick("before before after after until when although")
    edge = {"when": f":time {other.graph}", "although": f":concession {other.graph}"}.get(word)
    role = ":duration" if word == "until" and draw.maybe(0.5) else ":time"
    edge = edge or f"{role} {draw.leaf(word, f':op1 {other.graph}')}"
    return main.having(edge, text=f"{main.text} {word} {other.text}")


def _purpose(draw: Draw) -> Phrase:
    subject = nouns.simple_being(draw)
    main = _clause(draw, events.short_action(draw, subject), False)
    aim = _infinitive(draw, subject.mention(), draw.maybe(0.15))
    return main.having(f":purpose {aim.graph}", text=f"{main.text} in order {aim.text}")


def _question(draw: Draw) -> Phrase:
    unknown = draw.node("amr-unknown", text="who")
    if draw.maybe(0.2):
        clause = _clause(draw, events.transitive(draw, unknown), False)
        return clause._replace(text=f"{clause.text}?")
    if draw.maybe(0.25):
        word, verbs = ("who", words.ON_BEINGS) if draw.maybe(0.4) else ("what", words.ON_THINGS)
        event = events.verbal(draw.pick(verbs), nouns.being(draw), "", f":ARG1 {unknown.graph}")
    else:
        asked = {
            "where": f":location {unknown.graph}",
            "when": f":time {unknown.graph}",
            "how": f":manner {unknown.graph}",
            "why": f":ARG1-of {draw.leaf('cause-01', f':ARG0 {unknown.graph}')}",
        }
        event = events.short_event(draw)
        word = draw.pick(" ".join(asked)) if draw.maybe(0.55) and event.verb != "be" else ""
        yes_or_no = f":polarity {unknown.graph}" if draw.maybe(0.7) else ":mode interrogative"
        event = event._replace(edges=(*event.edges, asked.get(word, yes_or_no)))
    verb = event.verb * (event.verb != "be")
    clause = event.phrase(draw, f"{word} {event.auxiliary()} {event.subject.text} {verb}")
    return clause._replace(text=f"{clause.text}?")


def _command(draw: Draw) -> Phrase:
    action = events.short_action(draw, draw.node("you", text=draw.pick("you")))
    negated, polite = draw.maybe(0.35), draw.maybe(0.3)
    edges = (":mode imperative", *[":polite +"] * polite, *action.edges)
    text = f"{'please ' * polite}{'do not ' * negated}{action.verb}"
    return action._replace(edges=edges).phrase(draw, text, negated)
