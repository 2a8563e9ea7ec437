"""Pairs in which two participants, or two events, change places.

X and Y are the participants, V and W the verbs, T a thing, A an adjective and O its opposite.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import TypeVar

from faithfulness_bench.contrast import words
from faithfulness_bench.contrast.pair import Pair, Version
from faithfulness_bench.contrast.words import Event, Verb, Word, concepts, couples, events, keys_of

_T = TypeVar("_T")

_TRANSITIVE = concepts(
    "chase-01/pursue help-01/assist/aid see-01 follow-02 call-02/phone love-01 visit-01 push-01 "
    "find-01 invite-01 attack-01 kiss-01"
)
_TRANSFERS = concepts("give-01/hand send-01/mail sell-01 show-01 lend-01/loan bring-01 offer-01")
_RECEIVING = Word("", ("receive", "get", "buy", "borrow"))
_MOTIONS = [
    Verb(concepts("go-02/travel")[0]),
    Verb(concepts("come-01")[0], ":ARG1"),
    *map(Verb, concepts("walk-01 travel-01/go/journey run-02")),
]
_LEAVING = Word("", ("leave",))
_RELATIONS = concepts("friend neighbor/neighbour doctor guest boss partner cousin lawyer enemy")
_QUALITIES = concepts("tall old fast/quick rich/wealthy strong happy heavy careful")
_OPPOSITES = concepts("short young slow poor weak sad light careless")
_SIDES = (("behind", "behind", "ahead"), ("under", "below", "above"), ("above", "above", "below"))

_FIRST = "(X ['s|to] V|V of X)"
_SECOND = "(Y ['s|to] W|W of Y)"


def agent(verb: Word, x: Word, y: Word) -> Version:
    wordings = (
        "X [that] V [after] Y",
        "Y [that] V~ by X",
        "Y that X V",
        "that X V Y",
        "that V Y X",
        "by X [that] Y V~",
        "X 's V of Y",
        "V of Y by X",
    )
    graph = verb.node("v", f":ARG0 {x.node('x')} :ARG1 {y.node('y')}")
    return Version(graph, keys_of(V=verb, X=x, Y=y), wordings)


def recipient(verb: Word, thing: Word, x: Word, y: Word) -> Version:
    wordings = (
        "X [that] V (T to Y|[to] Y T)",
        "T [that] V~ (to Y by X|by X to Y)",
        "T that X V [to] Y",
        "Y [that] V~ T by X",
        "to Y [that] X V T",
        "Y R T from X",
    )
    graph = verb.node("v", f":ARG0 {x.node('x')} :ARG1 {thing.node('t')} :ARG2 {y.node('y')}")
    return Version(graph, keys_of(V=verb, T=thing, X=x, Y=y, R=_RECEIVING), wordings)


def source(verb: Verb, traveller: Word, x: Word, y: Word) -> Version:
    start, end = "from [T of] X [T]", "to [T of] Y [T]"
    wordings = (
        f"P V ({start} {end}|{end} {start})",
        f"{start} (P V {end}|{end} P V)",
        f"{end} P V {start}",
        "P L X (for|[and|to] V to) Y",
    )
    # go-02 and come-01 number these roles.
    origin, goal = (":ARG3", ":ARG4") if verb in _MOTIONS[:2] else (":source", ":destination")
    graph = verb.clause("v", traveller.node("p"), f"{origin} {x.node('x')} {goal} {y.node('y')}")
    keys = keys_of(V=verb.word, P=traveller, X=x, Y=y, L=_LEAVING, T=Word("", ("city",)))
    return Version(graph, keys, wordings)


def possessor(verb: Verb, x: Word, y: Word) -> Version:
    owned = "(X 's Y|Y of X ['s]|Y [that] belong to X)"
    graph = verb.clause("v", y.node("y", f":poss {x.node('x')}"))
    return Version(graph, keys_of(V=verb.word, X=x, Y=y), (f"{owned} [that] V", f"V of {owned}"))


def comparison(quality: Word, opposite: Word, as_frame: bool, x: Word, y: Word) -> Version:
    wordings = (
        "X [that] more A than Y",
        "than Y X more A",
        "Y (less A|more O) than X",
        "Y not (as|so) A as X",
    )
    if as_frame:  # AMR 3.0; the other is the form of earlier releases
        roles = f":ARG1 {x.node('x')} :ARG2 {quality.node('a')} :ARG3 (m / more)"
        graph = f"(h / have-degree-91 {roles} :ARG4 {y.node('y')})"
    else:
        roles = f":domain {x.node('x')} :degree (m / more) :compared-to {y.node('y')}"
        graph = quality.node("a", roles)
    return Version(graph, keys_of(A=quality, O=opposite, X=x, Y=y), wordings)


def location(side: tuple[str, str, str], x: Word, y: Word) -> Version:
    concept, word, converse = side
    wordings = (f"X [V|V~] [that] {word} Y", f"{word} Y [V] X", f"Y [V|V~] {converse} X")
    graph = f"(b / be-located-at-91 :ARG1 {x.node('x')} :ARG2 (s / {concept} :op1 {y.node('y')}))"
    being = Word("", ("locate", "lie", "sit", "stand", "situate"))
    return Version(graph, keys_of(V=being, X=x, Y=y), wordings)


def cause(first: Event, second: Event) -> Version:
    wordings = (
        f"{_SECOND} (because|as|for|cause by) {_FIRST}",
        f"(because|as) {_FIRST} [so|that] {_SECOND}",
        f"{_FIRST} [and] (so|[that] cause) {_SECOND}",
        f"{_FIRST} and Y so W",
    )
    graph = f"(c / cause-01 :ARG0 {_clause(first, 'x')} :ARG1 {_clause(second, 'y')})"
    return Version(graph, _keys(first, second), wordings)


def order(first: Event, second: Event) -> Version:
    wordings = (
        f"{_FIRST} (before|[and] then) {_SECOND}",
        f"{_SECOND} after {_FIRST}",
        f"before {_SECOND} {_FIRST}",
        f"after {_FIRST} [then] {_SECOND}",
    )
    graph = _clause(second, "y", f":time (a / after :op1 {_clause(first, 'x')})")
    return Version(graph, _keys(first, second), wordings)


def condition(first: Event, second: Event) -> Version:
    wordings = (f"{_SECOND} (if|when) {_FIRST}", f"(if|when|should) {_FIRST} [then] {_SECOND}")
    graph = _clause(second, "y", f":condition {_clause(first, 'x')}")
    return Version(graph, _keys(first, second), wordings)


def _clause(event: Event, variable: str, roles: str = "") -> str:
    subject, verb = event
    return verb.clause(variable + "v", subject.node(variable), roles)


def _keys(first: Event, second: Event) -> dict[str, str]:
    return keys_of(X=first[0], V=first[1].word, Y=second[0], W=second[1].word)


def _swapped(
    kind: str,
    number: int,
    templates: Iterable[Callable[[_T, _T], Version]],
    fillers: Iterable[tuple[_T, _T]],
) -> Iterator[Pair]:
    for template, (x, y) in islice(zip(cycle(templates), fillers), number):
        yield Pair(kind, template(x, y), template(y, x))


def pairs() -> Iterator[Pair]:
    people = partial(couples, words.PEOPLE)
    yield from _swapped("agent", 24, (partial(agent, v) for v in _TRANSITIVE), people(0))
    gifts = zip(cycle(_TRANSFERS), words.THINGS + words.THINGS[::-1])
    yield from _swapped("recipient", 14, (partial(recipient, *g) for g in gifts), people(24))
    trips = (partial(source, *trip) for trip in zip(cycle(_MOTIONS), words.PEOPLE))
    yield from _swapped("source", 16, trips, couples(words.PLACES))
    owners = (partial(possessor, verb) for verb in words.ACTIONS)
    yield from _swapped("possessor", 14, owners, couples(_RELATIONS))
    scales = list(zip(_QUALITIES, _OPPOSITES, strict=True))
    comparisons = (partial(comparison, *scale, form) for form in (True, False) for scale in scales)
    yield from _swapped("comparison", 16, comparisons, people(40))
    yield from _swapped(
        "location", 12, (partial(location, s) for s in _SIDES), couples(words.OBJECTS)
    )
    yield from _swapped("cause", 14, [cause], events(0))
    yield from _swapped("order", 10, [order], events(14))
    yield from _swapped("condition", 10, [condition], events(24))
