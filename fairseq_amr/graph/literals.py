"""The parts of a graph that rules can write: numbers, dates, times, sums, measures and addresses.

Models respell such values wrongly, so rules write them and a model only copies the words. A literal
stands for a node's label and for some of the edges at it and below it.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( cost :ARG2 ( monetary-quantity :quant 7500000000 :unit ( dollar ) :mod ( only ) ) )"
>>> ((node, literal),) = literals(decode_line(line.split())).items()
>>> node, literal.wordings[0], sorted(edge.role for edge in literal.edges)
(1, '$7.5 billion', [':quant', ':unit'])
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fairseq_amr.english import amounts, dates, units
from fairseq_amr.english.amounts import BETWEEN, RANGE, Amount, Wordings
from fairseq_amr.english.nationalities import adjective_of
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.inventory import FEATURE_ROLES, HINTS

_RANGES = {"value-interval": RANGE, "date-interval": RANGE, "between": BETWEEN}
_NEAR = {
    "about": ("about {}", "around {}", "some {}"),
    "more-than": ("more than {}", "over {}"),
    "less-than": ("less than {}", "fewer than {}", "under {}"),
    "at-most": ("at most {}", "no more than {}"),
    **{
        concept: (concept.replace("-", " ") + " {}",)
        for concept in ("almost", "approximately", "around", "nearly", "at-least", "up-to")
    },
}
# Each of these makes a plural of one unit: "a few days".
_MULTIPLES = {
    "multiple": ("{}",),
    "few": ("a few {}", "few {}"),
    "several": ("several {}",),
    "many": ("many {}",),
    "couple": ("a couple of {}", "couple of {}"),
}
_FROM_NOW = {"before": ("{} ago",), "after": ("in {}", "{} from now")}
_VERBATIM = ("url-entity", "phone-number-entity", "email-address-entity", "string-entity")
_AROUND_A_COUNT = frozenset({*_RANGES, *_NEAR, "and", "or", "over", "under", "roughly"})
# The numbers that the training sentences mostly write out before a unit.
_SPELLED = {
    "temporal-quantity": amounts.UP_TO_TWENTY_AND_TENS,
    **{f"{kind}-quantity": amounts.UP_TO_TEN for kind in ("distance", "mass", "volume", "area")},
}
_WITH_COMMAS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_ITEM = re.compile(":op[0-9]+")


class Literal(NamedTuple):
    wordings: tuple[str, ...]  # the first is the one to generate; the others are as right
    edges: frozenset[Edge]  # every edge, at the node or below it, that a wording says

    def written_in(self, sentence: str) -> str | None:
        """Return the first wording that a sentence has as whole words, in any case."""
        lowered = sentence.lower()
        for wording in self.wordings:
            if wording.lower() in lowered:
                whole = rf"(?<!\w)(?<![0-9][.,:]){re.escape(wording.lower())}(?!\w|[.,:][0-9])"
                if re.search(whole, lowered):
                    return wording
        return None


def literals(graph: Graph) -> dict[int, Literal]:
    """Find the outermost literals of a graph, by node.

    Below its own node, a literal takes only nodes that it says in full and that nothing else
    refers to. A value that the rules do not understand gives no literal.
    """
    reader = _Reader(graph)
    found: dict[int, Literal] = {}
    said: set[int] = set()
    for node in range(len(graph.nodes)):
        if node not in said and (literal := reader.literal(node)):
            found[node] = literal
            said.update(edge.target for edge in literal.edges)
    return found


def nationality(graph: Graph, node: int) -> str | None:
    """Return the adjective for a country that has only a name, and is only ever a `:mod`."""
    if graph.nodes[node].label != "country":
        return None
    reader = _Reader(graph)
    name = reader.branches(node).get(":name")
    if name is None or {edge.role for edge in reader.incoming[node]} != {":mod"}:
        return None
    if any(edge.role not in FEATURE_ROLES and edge != name for edge in reader.outgoing[node]):
        return None
    words = [graph.nodes[edge.target].label for edge in reader.items(name.target)]
    return adjective_of(" ".join(words))


class _Measure(NamedTuple):
    """An amount, with the concept that holds it and its unit or scale."""

    amount: Amount
    concept: str = ""
    role: str = ""
    unit: str = ""


class _Reader:
    """Each method that reads a value adds the edges that it has read to `taken`."""

    def __init__(self, graph: Graph) -> None:
        self._nodes, self.outgoing = graph.nodes, graph.outgoing()
        self.incoming: list[list[Edge]] = [[] for _ in graph.nodes]
        for edge in graph.edges:
            self.incoming[edge.target].append(edge)
        self._taken: set[Edge] = set()

    def literal(self, node: int) -> Literal | None:
        self._taken = set()
        wordings = self._constant(node) if self._nodes[node].constant else self._concept(node)
        below = {edge.target for edge in self._taken}
        hints = {edge for each in below for edge in self.outgoing[each] if edge.role in HINTS}
        edges = frozenset(self._taken | hints)
        is_whole = all(
            each not in (0, node) and edges.issuperset(self.outgoing[each] + self.incoming[each])
            for each in below
        )
        return Literal(wordings, edges) if wordings and is_whole else None

    def branches(self, node: int) -> dict[str, Edge]:
        """Give the edge of each role that a node has exactly once."""
        found: dict[str, list[Edge]] = {}
        for edge in self.outgoing[node]:
            found.setdefault(edge.role, []).append(edge)
        return {role: edges[0] for role, edges in found.items() if len(edges) == 1}

    def items(self, node: int) -> list[Edge]:
        """List a node's `:op` edges in order, or none if their numbers have a gap or a double."""
        count = sum(bool(_ITEM.fullmatch(edge.role)) for edge in self.outgoing[node])
        branches = self.branches(node)
        edges = [branches[role] for n in range(count) if (role := f":op{n + 1}") in branches]
        return edges if len(edges) == count else []

    def _label(self, node: int) -> str:
        label = self._nodes[node].label
        return label.replace(",", "") if _WITH_COMMAS.fullmatch(label) else label

    def _take(self, edges: Iterable[Edge | None]) -> list[int]:
        present = [edge for edge in edges if edge]
        self._taken.update(present)
        return [edge.target for edge in present]

    def _value(self, node: int, role: str) -> str:
        return "".join(map(self._label, self._take([self.branches(node).get(role)])))

    def _constant(self, node: int) -> Wordings:
        number = self._label(node)
        holders = [self._label(edge.source) for edge in self.incoming[node]]
        if any(each in ("name", "date-entity", "ordinal-entity", *_VERBATIM) for each in holders):
            return ()
        role = self._role(node)
        if role in (":li", *FEATURE_ROLES):
            return ()
        is_small_item = _ITEM.fullmatch(role) and re.fullmatch("[1-9]|10", number)
        is_millions = role != ":mod" and re.fullmatch("[1-9][0-9]{1,9}00000", number)
        if role in (":quant", ":frequency") or is_small_item or is_millions:
            return self._bare(Amount((number,)), node)
        others = amounts.labels(number)
        return others and amounts.distinct([self._nodes[node].label, *others])

    def _role(self, node: int) -> str:
        """Give the role of a number, or that of the range or the "about" that holds it."""
        edge = next(iter(self.incoming[node]), None)
        if edge is None:
            return ""
        is_held = _ITEM.fullmatch(edge.role) and self._label(edge.source) in _AROUND_A_COUNT
        above = self.incoming[edge.source]
        return above[0].role if is_held and above else edge.role

    def _bare(self, amount: Amount, node: int) -> Wordings:
        if any(edge.role == ":frequency" for edge in self.incoming[node]):
            return amounts.times(amount)
        return amounts.counts(amount)

    def _concept(self, node: int) -> Wordings:
        concept = self._label(node)
        if concept == "date-entity":
            return dates.dates(self._date(node))
        if concept == "ordinal-entity":
            return amounts.ranks(self._value(node, ":value"))
        if concept == "score-entity":
            return amounts.scores([self._label(each) for each in self._take(self.items(node))])
        if concept in _MULTIPLES:
            return self._multiple(node)
        if concept in _VERBATIM:
            return self._verbatim(node)
        if concept in _RANGES:
            return self._range(node)
        if concept in _FROM_NOW:
            return self._from_now(node)
        measure = self._measure(node)
        return _worded(measure) if measure else ()

    def _from_now(self, node: int) -> Wordings:
        ends, spans = self._take(self.items(node)), self._take([self.branches(node).get(":quant")])
        is_a_time = [edge.role for edge in self.incoming[node]] == [":time"]
        if not (is_a_time and spans and list(map(self._label, ends)) == ["now"]):
            return ()
        measure = self._measure(spans[0])
        lengths = _worded(measure) if measure and measure.concept == "temporal-quantity" else ()
        return tuple(
            frame.format(each) for frame in _FROM_NOW[self._label(node)] for each in lengths
        )

    def _verbatim(self, node: int) -> Wordings:
        edge = self.branches(node).get(":value")
        if edge is None or not self._nodes[edge.target].constant:
            return ()
        (text,) = (self._nodes[each].label for each in self._take([edge]))
        if not text.strip():
            return ()
        is_quoted = self._label(node) == "string-entity" and '"' not in text
        return (f'"{text}"', text) if is_quoted else (text,)

    def _date(self, node: int) -> dict[str, str]:
        """Read a date's fields. A role that comes twice has the empty value, which is not legal."""
        roles = (edge.role for edge in self.outgoing[node] if edge.role[1:] in dates.FIELDS)
        return {role[1:]: self._value(node, role) for role in roles}

    def _multiple(self, node: int) -> Wordings:
        items = self._take(self.items(node))
        if len(items) != 1:
            return ()
        concept, measure = self._label(node), self._measure(items[0])
        if measure is None:
            return amounts.multiples(self._label(items[0])) * (concept == "multiple")
        many = units.plural(measure.unit) if measure.role == ":unit" else None
        if many is None or measure.amount != Amount(measure.amount.numbers[:1]):
            return ()
        (number,) = measure.amount.numbers
        if number == "1":
            return tuple(frame.format(many) for frame in _MULTIPLES[concept])
        scales = amounts.multiples(number) * (concept == "multiple")
        return tuple(f"{each} of {many}" for each in scales)

    def _range(self, node: int) -> Wordings:
        frames, ends = _RANGES[self._label(node)], self._take(self.items(node))
        if len(ends) != 2:
            return ()
        if all(self._label(end) == "date-entity" for end in ends):
            return dates.periods(self._date(ends[0]), self._date(ends[1]), frames)
        if all(self._nodes[end].constant for end in ends):
            amount = Amount(tuple(map(self._label, ends)), frames)
            if any(edge.role in (":quant", ":frequency") for edge in self.incoming[node]):
                return self._bare(amount, node)
            if frames == RANGE and not any(each.startswith("-") for each in amount.numbers):
                frames = (*frames[1:], frames[0])  # "pages 45-52"
            labels = zip(*map(amounts.labels, amount.numbers), strict=False)
            return amounts.distinct(frame.format(*pair) for pair in labels for frame in frames)
        low, high = map(self._measure, ends)
        if not (low and high and low.amount.frames == high.amount.frames == ("{}",)):
            return ()
        if low[1:] == high[1:]:
            numbers = low.amount.numbers + high.amount.numbers
            return _worded(low._replace(amount=Amount(numbers, frames)))
        pairs = zip(_worded(low), _worded(high), strict=False)
        return amounts.distinct(frames[0].format(*pair) for pair in pairs)

    def _measure(self, node: int) -> _Measure | None:
        concept = self._label(node)
        if not concept.endswith(("-quantity", "-entity")):
            return None
        branches = self.branches(node)
        if concept == "percentage-entity":
            amount = self._amount(branches.get(":value"))
            return amount and _Measure(amount, concept)
        roles = [edge.role for edge in self.outgoing[node] if edge.role in (":unit", ":scale")]
        if not concept.endswith("-quantity") or not roles:
            return None
        role = ":scale" if ":scale" in roles else ":unit"
        if len(roles) > 1 and self._value(node, ":unit") != "degree":
            return None
        amount = self._amount(branches.get(":quant"))
        return amount and _Measure(amount, concept, role, self._value(node, role))

    def _amount(self, edge: Edge | None) -> Amount | None:
        if edge is None:
            return None
        (node,) = self._take([edge])
        if self._nodes[node].constant:
            return Amount((self._label(node),))
        frames = _RANGES.get(self._label(node)) or _NEAR.get(self._label(node))
        numbers = tuple(map(self._label, self._take(self.items(node))))
        return Amount(numbers, frames) if frames and frames[0].count("{}") == len(numbers) else None


def _worded(measure: _Measure) -> Wordings:
    amount, concept, role, unit = measure
    if concept == "percentage-entity":
        return units.percentages(amount)
    if role == ":scale":
        return units.on_scale(amount, unit)
    if concept == "monetary-quantity":
        return units.money(amount, unit)
    return units.measures(amount, unit, _SPELLED.get(concept, ()))
