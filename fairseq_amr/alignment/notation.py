"""ISI's and JAMR's ways of writing links down.

Both give a node's address as the branches that lead to it. ISI counts from 1, counts every branch,
and also marks the graph itself. JAMR counts from 0, skips re-entrancies, and links a span of words
to a set of nodes.

>>> written = Written("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :manner (f / fast)))")
>>> links = [Link(0, 1), Link(3, 4)]
>>> written.isi_field(links), written.jamr_field(links)
('1-1 4-1.2.2', '1-2|0 4-5|0.1.0')
>>> written.read_field("1-2|0 4-5|0.1.0") == links
True
>>> written.marked(links)
'(w / want-01~e.1 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :manner (f / fast~e.4)))'

The aligner gives a word to the one node that says it. ISI and JAMR also link the structure around
that node, each in its own way, and the functions `as_...` convert between these conventions.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( city :name ( name :op1 Oslo ) )".split())
>>> as_jamr(graph, ["Oslo"], [Link(2, 0)])
[Link(node=0, word=0), Link(node=1, word=0), Link(node=2, word=0)]
>>> as_said(graph, ["Oslo"], _)
[Link(node=2, word=0)]
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from fairseq_amr.alignment.links import MAX_ALIGNED_WORDS, Link, words_by_node
from fairseq_amr.english.negation import negated_base
from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.lexer import without_markers
from fairseq_amr.graph.parser import mentions
from fairseq_amr.grounding import rules
from fairseq_amr.grounding.concepts import Concept, Kind, concepts_of

_NUMBER = "[0-9]{1,9}"
_ADDRESS = rf"{_NUMBER}(?:\.{_NUMBER})*"
_ISI = re.compile(rf"({_NUMBER})-({_ADDRESS})(\.r)?")
_JAMR = re.compile(rf"\*?({_NUMBER})-({_NUMBER})\|({_ADDRESS}(?:\+{_ADDRESS})*)")
_NOMINAL = re.compile(r":ARG[0-9]-of")
_Words = dict[int, list[int]]  # of each linked node


class Written:
    """A graph as PENMAN text, with the addresses of its nodes."""

    def __init__(self, penman: str) -> None:
        self.bare = without_markers(penman)
        self.is_marked = self.bare != penman
        self._mentions = mentions(penman)
        self._definitions = [each for each in self._mentions if not each.is_reference]
        self._isi_nodes = {_isi_address(each.path): each.node for each in self._mentions}
        self._isi = {each.node: _isi_address(each.path) for each in self._definitions}
        by_path: dict[tuple[int, ...], str] = {(): "0"}
        children: Counter[tuple[int, ...]] = Counter()
        parents = {each.path[:-1] for each in self._mentions}  # `(g :mod b)` is one too
        for each in self._mentions[1:]:
            if each.is_reference and each.path not in parents:
                continue
            parent = each.path[:-1]
            by_path[each.path] = f"{by_path[parent]}.{children[parent]}"
            children[parent] += 1
        self._jamr = {each.node: by_path[each.path] for each in self._definitions}
        self._jamr_nodes = {address: node for node, address in self._jamr.items()}

    def read_markers(self) -> list[Link]:
        """The `~e.N` marks of concepts, constants and variables. Those of roles are passed over."""
        links = set()
        for mention in self._mentions:
            for word in re.findall("[0-9]+", mention.marker):
                if not re.fullmatch(_NUMBER, word):
                    raise InputError(f"{mention.marker[:40]!r} is not the number of a word")
                links.add(Link(mention.node, int(word)))
        return sorted(links)

    def read_field(self, field: str) -> list[Link]:
        """The value of an `::alignments` field, in either notation."""
        links: set[Link] = set()
        for item in field.split():
            if isi := _ISI.fullmatch(item):
                if not isi[3]:
                    links.add(Link(_node(self._isi_nodes, isi[2], item), int(isi[1])))
            elif jamr := _JAMR.fullmatch(item):
                span = range(int(jamr[1]), int(jamr[2]))
                if not 0 < len(span) <= MAX_ALIGNED_WORDS:
                    raise InputError(f"the alignment {item[:40]!r} spans {len(span):,} words")
                nodes = [_node(self._jamr_nodes, each, item) for each in jamr[3].split("+")]
                links.update(Link(node, word) for node in nodes for word in span)
            else:
                raise InputError(
                    f"the alignment {item[:40]!r} is neither ISI's (3-1.2) nor JAMR's (3-4|0.1)"
                )
        return sorted(links)

    def marked(self, links: Iterable[Link]) -> str:
        """The text with these links as its only `~e.N` marks."""
        words, lines = words_by_node(links), self.bare.split("\n")
        for each in reversed(mentions(self.bare) if self.is_marked else self._mentions):
            if each.node in words and not each.is_reference:
                line, marker = lines[each.line], "~e." + ",".join(map(str, words[each.node]))
                rest = line[each.end :]
                gap = " " * bool(re.match(r"[^\s():]", rest))  # a comment may touch a string
                lines[each.line] = line[: each.end] + marker + gap + rest
        return "\n".join(lines)

    def isi_field(self, links: Iterable[Link]) -> str:
        ordered = sorted(links, key=lambda link: (link.word, link.node))
        return " ".join(f"{word}-{self._isi[node]}" for node, word in ordered)

    def jamr_field(self, links: Iterable[Link]) -> str:
        """A node whose words are not adjacent appears in several spans."""
        spans = defaultdict(list)
        for node, words in words_by_node(links).items():
            for span in runs(words):
                spans[span.start, span.stop].append(self._jamr[node])
        return " ".join(f"{a}-{b}|{'+'.join(nodes)}" for (a, b), nodes in sorted(spans.items()))


def runs(words: list[int]) -> Iterator[range]:
    """Sorted numbers as stretches without gaps."""
    start = 0
    for place, word in enumerate(words, 1):
        if place == len(words) or words[place] != word + 1:
            yield range(words[start], word + 1)
            start = place


def _isi_address(path: tuple[int, ...]) -> str:
    return ".".join(str(branch + 1) for branch in (0, *path))


def _node(nodes: dict[str, int], address: str, item: str) -> int:
    if address not in nodes:
        raise InputError(f"the alignment {item[:40]!r} names a node that the graph does not have")
    return nodes[address]


def as_said(graph: Graph, words: Sequence[str], links: Iterable[Link]) -> list[Link]:
    """Of the nodes that share a word, keep the one that says it."""
    concepts = concepts_of(graph)
    evidence: dict[tuple[int, int], float] = defaultdict(float)
    for node, start, end, strength in rules.matches(concepts, words):
        for word in range(start, end):
            evidence[node, word] = max(evidence[node, word], strength)
    claims = defaultdict(list)
    for node, word in links:
        kind = concepts[node].kind
        if kind is not Kind.SILENT or evidence[node, word]:
            # Failing all else the later node, which is the verb of `person :ARG0-of teach-01`.
            claims[word].append((evidence[node, word], kind is not Kind.TYPE, node))
    return sorted(Link(max(rivals)[-1], word) for word, rivals in claims.items())


def as_isi(graph: Graph, words: Sequence[str], links: Iterable[Link]) -> list[Link]:
    """Add the fragments that one word says, a pronoun's further mentions, and elided repeats."""
    concepts, said = concepts_of(graph), words_by_node(links)
    _share_within_fragments(graph, concepts, words, said)
    taken = {word for each in said.values() for word in each}
    speakers = {(concepts[node].text, word) for node in said for word in said[node]}
    for node, start, end, strength in rules.matches(concepts, words):
        text, span = concepts[node].text, list(range(start, end))
        if text in PRONOUNS:
            if node in said and start not in taken:
                said[node].append(start)
                taken.add(start)
        elif node not in said and strength > rules.LIKELY and (text, start) in speakers:
            said[node] = span  # "Figures 1 and 2" has two `figure` nodes
    for node, each in said.items():  # not the hyphen of `RT @-@ PCR`
        said[node] = [word for word in each if pieces(plain(words[word]))] or each
    return _links(said)


def as_jamr(graph: Graph, words: Sequence[str], links: Iterable[Link]) -> list[Link]:
    """One span a node, and one span for the whole of a name, a date or another fragment."""
    concepts = concepts_of(graph)
    said = {node: list(next(runs(each))) for node, each in words_by_node(links).items()}
    _share_within_fragments(graph, concepts, words, said)
    for node, concept in enumerate(concepts):
        if concept.kind is Kind.SILENT and concept.text in ("name", "date-entity"):
            parts = [n for n in said if concepts[n].parent == node and concepts[n].constant]
            covered = sorted(word for part in parts for word in said[part])
            span = range(covered[0], covered[-1] + 1) if covered else range(0)
            if span and all(w in covered or not pieces(words[w]) for w in span):
                owner = [concept.parent] if concept.role == ":name" else []
                said.update({each: list(span) for each in (node, *parts, *owner)})
    return _links(said)


def _share_within_fragments(
    graph: Graph, concepts: Sequence[Concept], words: Sequence[str], said: _Words
) -> None:
    for source, role, target in graph.edges:
        head, child = concepts[source], concepts[target]
        if source in said and target not in said:
            is_affix = (role, child.text) == (":polarity", "-") and negated_base(
                plain(words[said[source][0]])
            )
            if is_affix or (role == ":degree" and child.text in ("more", "most")):
                said[target] = said[source][:1]
        elif target in said and head.text in ("person", "thing") and _NOMINAL.fullmatch(role):
            said.setdefault(source, list(said[target]))


def _links(said: _Words) -> list[Link]:
    return sorted(Link(node, word) for node, words in said.items() for word in words)
