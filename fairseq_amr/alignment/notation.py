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
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from fairseq_amr.alignment.links import MAX_ALIGNED_WORDS, Link, words_by_node
from fairseq_amr.errors import InputError
from fairseq_amr.graph.lexer import without_markers
from fairseq_amr.graph.mentions import mentions

_NUMBER = "[0-9]{1,9}"
_ADDRESS = rf"{_NUMBER}(?:\.{_NUMBER})*"
_ISI = re.compile(rf"({_NUMBER})-({_ADDRESS})(\.r)?")
_JAMR = re.compile(rf"\*?({_NUMBER})-({_NUMBER})\|({_ADDRESS}(?:\+{_ADDRESS})*)")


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
        for each in self._definitions[1:]:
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
