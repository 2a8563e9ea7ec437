"""Rewrites UMR (Van Gysel et al. 2021) and docAMR (Naseem et al. 2022) as plain AMR.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( go-02 :ARG0 ( person :refer-person 1st ) :aspect state :modstr FullNeg )"
>>> draft = Draft(decode_line(line.split()))
>>> rename_umr(draft)
>>> rewrite_umr(draft)
>>> print(*encode_line(draft.finish().graph))
( go-02 :ARG0 ( i ) :polarity - )
"""

from fairseq_amr.graph import inventory
from fairseq_amr.graph.draft import Branch, Draft, Vertex, replace
from fairseq_amr.graph.roles import inverted, uninverted
from fairseq_amr.graph.values import modal_strength

_DEGREES = {"intensifier": "very", "downtoner": "somewhat"}
_NUMBERS = {"+": "plural", "-": "singular"}  # of `:pl`
_POINTERS = (":quote", ":modal-predicate", ":modpred")  # each repeats an edge, backwards
_UNMARKED = (":aspect", ":refer-definiteness", ":ref-definiteness")
_DEFAULTS = ((":polarity", "+"), (":polite", "-"))
_UNASSERTED = (":purpose", ":condition")
_THIRD_PERSONS = frozenset({"he", "she", "it", "they"})


def rename_umr(draft: Draft) -> None:
    """Give UMR's roles and concepts their names in AMR, and drop what English does not mark."""
    vertices = draft.vertices()
    for vertex in vertices:
        _rename_roles(vertex)
    for vertex in vertices:
        _rename_concept(vertex)
        _drop_what_english_does_not_mark(vertex)


def rewrite_umr(draft: Draft) -> None:
    """Say UMR's participants, persons and modal strengths as AMR does."""
    for vertex in draft.vertices():
        if not vertex.constant:
            _number_participants(vertex)
            _say_person_and_number(vertex)
            _say_modality(vertex)


def rewrite_document(draft: Draft) -> None:
    root = draft.root
    if root.label == "document" and any(each.role == ":snt1" for each in root.branches):
        root.label = inventory.SENTENCES
    for vertex in draft.vertices():
        if vertex.label == "coref-entity" and (mentions := vertex.under(":ref")):
            named = (each for each in mentions if each.target.one(":name"))
            replace(vertex, next(named, mentions[0]).target)
    for vertex in draft.vertices():
        for branch in vertex.under(":same-as"):
            other = branch.target
            is_entity = other.label == "coref-entity"  # a hub that only joins its mentions
            branch.cut()
            if vertex.label in _THIRD_PERSONS and not (vertex.branches or is_entity):
                if not other.constant:
                    replace(vertex, other)
            elif not (other.arrivals or other.constant or is_entity):  # it is defined only here
                vertex.link(":mod", other)


def _rename_roles(vertex: Vertex) -> None:
    for branch in list(vertex.branches):
        if branch.role in inventory.UMR_ROLES:
            branch.role = inventory.UMR_ROLES[branch.role]
        elif (forward := uninverted(branch.role)) in inventory.UMR_ROLES:
            branch.role = inverted(inventory.UMR_ROLES[forward])
        elif branch.role == ":pl" and branch.target.constant and branch.target.label in _NUMBERS:
            branch.role, branch.target.label = ":refer-number", _NUMBERS[branch.target.label]
        elif branch.role == ":apprehensive" and not branch.target.constant:  # "lest"
            branch.role = ":purpose"
            branch.target.link(":polarity", Vertex("-", branch.target.origin, constant=True))
        value = branch.target
        if branch.role in (":degree", ":ARG2") and value.label.lower() in _DEGREES:
            if value.constant or branch.role == ":degree":
                value.label, value.constant = _DEGREES[value.label.lower()], False
        elif branch.role == ":polarity" and value.label not in ("-", "+"):
            value.constant = False  # `:polarity amr-unknown`, with no variable


def _rename_concept(vertex: Vertex) -> None:
    if vertex.constant or vertex.label not in inventory.UMR_CONCEPTS:
        return
    vertex.label, roles = inventory.UMR_CONCEPTS[vertex.label]
    for branch in vertex.branches:
        branch.role = roles.get(branch.role, branch.role)
    for branch in vertex.arrivals:
        if (forward := uninverted(branch.role)) in roles:
            branch.role = inverted(roles[forward])


def _number_participants(vertex: Vertex) -> None:
    """Give each of `:actor`, `:theme` and their kin the first of its arguments that is free."""
    arguments = {branch: branch.role for branch in vertex.branches}
    arguments |= {branch: role for branch in vertex.arrivals if (role := uninverted(branch.role))}
    taken = set(arguments.values())
    table = inventory.UMR_PARTICIPANTS
    if vertex.lemma in inventory.STIMULUS_FIRST:
        table = table | {":experiencer": (":ARG1", ":ARG2"), ":stimulus": (":ARG0", ":ARG2")}
    for role in (each for each in table if each in taken):
        choices = table[role]
        choice = next((each for each in choices if each not in taken), choices[-1])
        taken = taken | {choice}
        for branch in (each for each in arguments if arguments[each] == role):
            branch.role = choice if branch.role == role else inverted(choice)


def _say_person_and_number(vertex: Vertex) -> None:
    persons = [_taken_value(branch) for branch in vertex.under(":refer-person")]
    numbers = vertex.under(":refer-number")
    is_many = any(branch.target.label.lower() in inventory.UMR_PLURALS for branch in numbers)
    if persons and vertex.label in ("person", "thing") and not vertex.one(":name"):
        vertex.label = _pronoun(vertex.label, persons[0], is_many)
    for branch in numbers:
        value = "plural" if is_many else branch.target.label.lower()
        branch.cut()
        if value in inventory.HINTS[branch.role] and vertex.label not in inventory.PRONOUNS:
            vertex.link(branch.role, Vertex(value, branch.target.origin, constant=True))


def _pronoun(concept: str, person: str, is_many: bool) -> str:
    if person.startswith(("1", "non-3")):
        return "we" if is_many or "incl" in person or "excl" in person else "i"
    if person.startswith("2"):
        return "you"
    # UMR has no gender, so one person stays "the person".
    return "they" if is_many else "it" if concept == "thing" else concept


def _say_modality(vertex: Vertex) -> None:
    for branch in vertex.under(":modal-strength"):
        origin = branch.target.origin
        certainty, negative = modal_strength(_taken_value(branch))
        if negative and not _is_negated(vertex):
            vertex.link(":polarity", Vertex("-", origin, constant=True))
        if certainty == "full" or _asserts_nothing(vertex):
            continue
        if certainty == "partial":
            vertex.link(":mod", Vertex("probable", origin))
        elif any(uninverted(each.role) for each in vertex.arrivals):  # a relative clause
            vertex.link(":ARG1-of", Vertex("possible-01", origin))
        else:
            modal = Vertex("possible-01", origin)
            next(iter(vertex.arrivals)).point_at(modal)
            modal.link(":ARG1", vertex)


def _is_negated(vertex: Vertex) -> bool:
    """UMR marks one "not" twice: with a polarity, and with a negative modal strength."""
    frames = (each.source for each in vertex.arrivals if each.role == ":ARG1")
    return vertex.has(":polarity", "-") or any(f.lemma == "have-polarity" for f in frames)


def _asserts_nothing(vertex: Vertex) -> bool:
    """UMR gives commands, questions, purposes and conditions a weak strength that no word says."""
    return (
        not vertex.arrivals
        or bool(vertex.one(":mode"))
        or vertex.has(":polarity", inventory.QUESTION)
        or any(each.role in _UNASSERTED for each in vertex.arrivals)
    )


def _drop_what_english_does_not_mark(vertex: Vertex) -> None:
    for branch in list(vertex.branches):
        is_repeat = branch.role in _POINTERS and len(branch.target.arrivals) > 1
        if is_repeat or branch.role in _UNMARKED or (branch.role, branch.target.label) in _DEFAULTS:
            branch.cut()


def _taken_value(branch: Branch) -> str:
    branch.cut()
    return branch.target.label.lower()
