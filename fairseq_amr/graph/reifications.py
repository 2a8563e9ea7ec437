"""Writes each relation in one way: as a role where it can be, with the main clause on top.

A reification stays if something else hangs on it: a third argument, a modifier, a negation, or a
second edge that leads to it. It also stays where it is the only verb that a clause has, as in
"I know that the cat is on the mat", which is not "I know the cat on the mat".

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> draft = Draft(decode_line("( have-condition-91 :ARG2 ( rain-01 ) :ARG1 ( stay-01 ) )".split()))
>>> dereify(draft)
>>> print(*encode_line(draft.finish().graph))
( stay-01 :condition ( rain-01 ) )
"""

from collections.abc import Iterator

from fairseq_amr.english.words import word_set
from fairseq_amr.graph import inventory
from fairseq_amr.graph.draft import Branch, Draft, Vertex
from fairseq_amr.graph.inventory import Reification
from fairseq_amr.graph.roles import NUMBERED_ROLE, inverted, uninverted

_OF_CLAUSES = word_set(":polarity :condition :concession :mode :polite :li :modal-strength")
# Said of a thing, these are the verb of their clause: "is on", "is from", "has" and so on.
_COPULAS = frozenset({":location", ":source"})
_VERBS = {
    ":part": ("have-03", ":ARG0", ":ARG1"),
    ":name": ("name-01", ":ARG1", ":ARG2"),
    ":destination": ("head-02", ":ARG0", ":ARG1"),
}
_OVER_TWO_CLAUSES = ("have-condition", "have-concession", "instead-of")
_CONJUNCTIONS = frozenset({"and", "or", inventory.SENTENCES})
_REPORTS = word_set(
    "announce argue believe claim explain know likely possible report say state tell think warn "
    "write"
)


def dereify(draft: Draft) -> None:
    for frame in reversed(draft.vertices()):  # inner ones first
        if frame.constant or len(frame.arrivals) != 1:
            continue
        (arrival,) = frame.arrivals
        if reification := inventory.reification_of(frame.lemma):
            if uninverted(arrival.role):
                _from_modifier(arrival, reification)
            else:
                _from_head(arrival, reification, is_root=frame is draft.root)
        elif (verb := inventory.VERB_REIFICATIONS.get(frame.label)) and _is_aside(arrival, verb):
            _from_modifier(arrival, verb)


def _is_aside(arrival: Branch, verb: Reification) -> bool:
    """Tell "the boat that I own" from "the farmer who owns a boat" and "what I have"."""
    return uninverted(arrival.role) == verb.source and arrival.source.label != "thing"


def _from_modifier(arrival: Branch, reification: Reification) -> None:
    """Rewrite `(x :ARG1-of (frame :ARG2 y))`, or the same from y's end."""
    frame = arrival.target
    if len(frame.branches) != 1:
        return
    (other,) = frame.branches
    ends = uninverted(arrival.role), other.role
    if ends == (reification.source, reification.target):
        arrival.role = reification.role
    elif ends == (reification.target, reification.source) and not other.target.constant:
        arrival.role = inverted(reification.role)
    else:
        return
    other.cut()
    arrival.point_at(other.target)


def _from_head(arrival: Branch, reification: Reification, *, is_root: bool) -> None:
    """Rewrite `(frame :ARG1 x :ARG2 y)`, and put x or y in the frame's place."""
    frame, role = arrival.target, reification.role
    source, target = frame.one(reification.source), frame.one(reification.target)
    if not (source and target) or source.target.constant:
        return
    others = [branch for branch in frame.branches if branch not in (source, target)]
    subject, value = source.target, target.target
    if role == ":mod" and not (subject.has_arguments or value.constant):
        head, role, value = value, ":domain", subject
    elif role in _VERBS and not _is_clause(subject):
        frame.label, source.role, target.role = _VERBS[role]
        return
    # In AMR, a time or a cause of a negated event is already that of its not happening.
    elif others and (role != ":polarity" or frame.one(":polarity")):
        return
    elif _is_clause(subject) or role in _OF_CLAUSES or (is_root and role not in _COPULAS):
        head = subject
    else:
        return
    if head is value or len(head.arrivals) > 1:  # what is said here would hold there too
        return
    source.cut()
    target.cut()
    arrival.point_at(head)
    head.link(role, value)
    for branch in others:
        branch.move_to(head)


def _is_clause(vertex: Vertex) -> bool:
    if vertex.label in _CONJUNCTIONS:
        return any(each.target.is_predicate for each in vertex.branches)
    return vertex.is_predicate


def spell_out_frames(draft: Draft) -> None:
    """Write `:cause`, which is a shortcut in AMR and a role in UMR, with `cause-01`, and so on."""
    for vertex in draft.vertices():
        for branch in list(vertex.branches):
            forward = uninverted(branch.role)
            if (forward or branch.role) in inventory.FRAMED_ROLES:
                label, *roles = inventory.FRAMED_ROLES[forward or branch.role]
                own, other = roles[::-1] if forward else roles
                frame = Vertex(label, (vertex if forward else branch.target).origin)
                frame.link(other, branch.target)
                branch.role = inverted(own)
                branch.point_at(frame)


def raise_main_clauses(draft: Draft) -> None:
    """Turn `(x :condition-of y)` into `(y :condition x)`, and likewise a concession or a cause."""
    for slot in _statements(draft):
        turned = {slot.target}
        while _is_clause(slot.target) and _turn(slot, turned):
            turned.add(slot.target)


def _turn(slot: Branch, turned: set[Vertex]) -> bool:
    clause = slot.target
    for branch in clause.branches:
        main = branch.target
        if main.constant or main in turned or len(main.arrivals) > 1:
            continue
        if branch.role in (":condition-of", ":concession-of"):
            role = inverted(branch.role)
        elif (branch.role, main.label) == (":ARG0-of", "cause-01") and main.one(":ARG1"):
            role = ":ARG0"
        elif branch.role == ":ARG2-of" and main.lemma in _OVER_TWO_CLAUSES and main.one(":ARG1"):
            role = ":ARG2"
        else:
            continue
        branch.cut()
        slot.point_at(main)
        main.link(role, clause)
        return True
    return False


def _statements(draft: Draft) -> Iterator[Branch]:
    """Find the branches to what is stated, hedged or reported. Only there is a turn safe."""
    slots, seen = list(draft.top.branches), set()
    for slot in slots:
        yield slot
        if (vertex := slot.target) in seen:
            continue
        seen.add(vertex)
        if vertex.label in _CONJUNCTIONS:
            slots += (each for each in vertex.branches if NUMBERED_ROLE.fullmatch(each.role))
        elif vertex.lemma in _REPORTS:
            slots += vertex.under(":ARG1")
        elif vertex.label == "contrast-01":
            slots += vertex.under(":ARG1", ":ARG2")
