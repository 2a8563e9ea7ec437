"""Pairs in which one negation moves.

X and Y are the participants, V and W the verbs, and A an adjective. Verbs such as "want" and
"think" are left out, because "does not want to go" is good English for either graph.
"""

from collections.abc import Iterator
from itertools import cycle, islice

from faithfulness_bench.contrast import words
from faithfulness_bench.contrast.pair import Pair, Version
from faithfulness_bench.contrast.words import Event, Verb, Word, concepts, events, keys_of

_NOT = ":polarity -"
_PLACES = ((_NOT, ""), ("", _NOT))

_REPORTING = concepts("know-01 say-01/state notice-01 admit-01 remember-01/recall")
_INTENDING = concepts("promise-01 decide-01 try-01/attempt agree-01 pretend-01")
_COMPLEMENT_ROLES = {"promise-01": ":ARG2"}
# For each modal, the wordings with the negation on it, and those with the negation under it.
_MODALS = {
    "possible-01": (
        (
            "X (can not|not able (to|of)) V",
            "not possible [for|that] X [to|can] V",
            "X can not may V",
        ),
        (
            "(X may|may X|possible [that] X [may]) not V",
            "possible for X (not to|to not) V",
            "X able (not to|to not) V",
        ),
    ),
    "obligate-01": (
        (
            "X (not obliged|obliged not) V",
            "X not obliged to V",
            "(not|no) obliged (for|that) X [to] V",
        ),
        (
            "X (must not|obliged (not to|to not)|forbidden (to|from)|not allowed to) V",
            "obliged (for|that) X (not [to]|to not) V",
        ),
    ),
    "permit-01": (
        ("X (not allowed to|forbidden (to|from)|must not) V", "not allowed (for|that) X [to] V"),
        ("X allowed (not to|to not) V", "allowed (for|that) X (not [to]|to not) V"),
    ),
}
_QUALITIES = concepts("happy kind lucky honest polite patient healthy friendly")
_OPPOSITES = concepts(
    "unhappy/sad unkind unlucky dishonest impolite/rude impatient unhealthy unfriendly"
)


def reported(verb: Word, first: Event, second: Event) -> Pair:
    (x, _), (y, action) = first, second
    keys = keys_of(X=x, V=verb, Y=y, W=action.word)
    wordings = (
        (
            "X not V [that|of|to] Y ['s] W",
            "that Y W (X not V|not V~ (by|to) X)",
            "not V~ (by|to) X that Y W",
            "Y W and X not V [that]",
        ),
        (
            "X V [that] Y not W",
            "[that] Y not W (X V|V X|V~ (by|to) X)",
            "V~ (by|to) X that Y not W",
        ),
    )
    graphs = (
        Verb(verb).clause(
            "v", x.node("x"), f"{outer} :ARG1 {action.clause('w', y.node('y'), inner)}"
        )
        for outer, inner in _PLACES
    )
    return _pair("negated complement", graphs, keys, wordings)


def intended(verb: Word, event: Event) -> Pair:
    x, action = event
    wordings = (
        ("X not V [to|that|in] W",),
        ("X V (not to|to not|[that] not|against) W",),
    )
    role = _COMPLEMENT_ROLES.get(verb.amr, ":ARG1")
    graphs = (
        Verb(verb).clause("v", x.node("x"), f"{outer} {role} {action.clause('w', 'x', inner)}")
        for outer, inner in _PLACES
    )
    return _pair("negated complement", graphs, keys_of(X=x, V=verb, W=action.word), wordings)


def conjunct(first: Event, second: Event) -> Pair:
    (x, v), (y, w) = first, second

    def either_order(one: str, other: str) -> tuple[str, ...]:
        return f"[and] {one} [and] {other}", f"[and] {other} [and] {one}"

    ones = (v.clause("v", x.node("x"), left) for left, _ in _PLACES)
    others = (w.clause("w", y.node("y"), right) for _, right in _PLACES)
    graphs = map("(a / and :op1 {} :op2 {})".format, ones, others)
    not_x = "(X not V|no X V)" if x in words.COMMON_PEOPLE else "X not V"
    not_y = "(Y not W|no Y W)" if y in words.COMMON_PEOPLE else "Y not W"
    wordings = either_order(not_x, "Y W"), either_order("X V", not_y)
    return _pair("negated conjunct", graphs, keys_of(X=x, V=v.word, Y=y, W=w.word), wordings)


def modal(concept: str, event: Event) -> Pair:
    x, verb = event
    role = ":ARG2" if concept == "obligate-01" else ":ARG1"
    graphs = (
        f"(m / {concept} {outer} {role} {verb.clause('v', x.node('x'), inner)})"
        for outer, inner in _PLACES
    )
    return _pair("negated modal", graphs, keys_of(X=x, V=verb.word), _MODALS[concept])


def modifier(quality: Word, opposite: Word, x: Word, verb: Verb) -> Pair:
    keys = keys_of(X=x, V=verb.word, A=quality) | dict.fromkeys(opposite.forms, "not A")
    wordings = (
        ("(A X|X that A) [that] not V", "no A X V"),
        ("(not A X|X that not A) [that] V", "X that V not A"),
    )
    graphs = (
        verb.clause("v", x.node("x", f":mod {quality.node('a', inner)}"), outer)
        for outer, inner in _PLACES
    )
    return _pair("negated modifier", graphs, keys, wordings)


def _pair(
    kind: str, graphs: Iterator[str], keys: dict[str, str], wordings: tuple[tuple[str, ...], ...]
) -> Pair:
    first, second = (Version(g, keys, w) for g, w in zip(graphs, wordings, strict=True))
    return Pair(kind, first, second)


def pairs() -> Iterator[Pair]:
    yield from (reported(verb, *two) for verb, two in zip(_REPORTING * 2, events(34), strict=False))
    yield from (
        intended(verb, one) for verb, (one, _) in zip(_INTENDING * 2, events(44), strict=False)
    )
    yield from (conjunct(*two) for two in islice(events(54), 16))
    yield from (
        modal(concept, one) for concept, (one, _) in zip([*_MODALS] * 6, events(70), strict=False)
    )
    fillers = zip(_QUALITIES * 2, _OPPOSITES * 2, cycle(words.COMMON_PEOPLE), cycle(words.ACTIONS))
    yield from (modifier(*each) for each in fillers)
