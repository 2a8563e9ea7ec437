"""An entry of a corpus, first as found in its file and then parsed.

Finding entries is cheap and sequential; parsing them is slow and can be spread over processes.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from fairseq_amr import limits
from fairseq_amr.corpus.fields import listing
from fairseq_amr.corpus.files import blamed
from fairseq_amr.errors import InputError, locate
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.parser import Remark, parse_lines
from fairseq_amr.graph.simplified import parse_simplified


@dataclass(frozen=True, kw_only=True)
class Entry:
    source: str
    line: int  # where the graph starts
    id: str | None
    sentences: tuple[str, ...]
    graph: Graph
    comments: tuple[str, ...]  # the comment lines above the graph, metadata included
    penman: str | None  # the graph as written, if it was written in PENMAN
    warnings: tuple[str, ...]
    # Its row of a table or its JSON object, whole and in order. The values are those of JSON.
    columns: Mapping[str, object] = field(default_factory=dict, hash=False)

    def blamed(self) -> AbstractContextManager[None]:
        return blamed(self.source, self.line)


@dataclass(kw_only=True)
class RawEntry:
    source: str
    line: int = 0  # where the entry starts
    id: str | None = None
    sentences: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    body: list[tuple[int, str]] = field(default_factory=list)  # numbered lines
    simplified: bool = False  # the body has no variables, as in Song et al.'s (2018) data
    fault: InputError | None = None  # found while reading
    is_plain_text: bool = False  # neither a graph nor metadata, so an error
    holds_a_place: bool = True  # if broken, it still counts when outputs are lined up with inputs
    columns: Mapping[str, object] = field(default_factory=dict)  # as in `Entry`
    columns_vary: bool = False  # the next entry of the file may have others, as in JSON
    row: int | None = None  # of a table, as a spreadsheet counts: a row may take many lines

    def parse(self) -> Entry:
        """Raises InputError, with file and line, if the entry is broken."""
        try:
            return self._parse()
        except InputError as error:
            if self.row in (None, error.line):
                raise
            raise InputError(f"row {self.row}: {error.cause}", error.source, error.line) from None

    def _parse(self) -> Entry:
        if self.fault is not None:
            raise self.fault
        if not self.body:
            raise InputError("this entry has metadata but no graph", self.source, self.line)
        most = limits.MAX_SENTENCE_CHARACTERS
        if any(len(sentence) > most for sentence in self.sentences):
            cause = f"the sentence is over the limit of {most:,} characters"
            raise InputError(cause, self.source, self.line)
        start, text = self.body[0][0], "\n".join(line for _, line in self.body)
        remarks: list[Remark] = []
        with blamed(self.source, start):
            if self.simplified:
                graph = parse_simplified(text)
                if not graph.edges and not (text.strip().isalpha() and text.islower()):
                    remarks.append(Remark(start, f"{text[:40]!r} is read as a graph of one node"))
            else:
                graph, remarks = parse_lines(self.body)
        return Entry(
            source=self.source,
            line=start,
            id=self.id,
            sentences=tuple(self.sentences),
            graph=graph,
            comments=tuple(self.comments),
            penman=None if self.simplified else text,
            warnings=tuple(locate(message, self.source, line) for line, message in remarks),
            columns=self.columns,
        )


def missing_sentence(entry: Entry, purpose: str) -> str:
    """Say that an entry has no sentence, in the terms of its own format."""
    if not entry.columns:
        return f"the graph has no ::snt sentence {purpose}"
    advice = f"if it is under another name, give --sentence-field. {listing(entry.columns, 'name')}"
    return f"the graph has no sentence {purpose}; {advice}"
