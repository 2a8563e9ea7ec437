"""The rows of CSV or TSV, read so that a broken row takes no other with it.

A quotation mark that is never closed makes a CSV reader run on into the next rows. So the lines of
each row are kept until it proves whole. If it does not, all but its first are read again, and
those that cannot start a row are passed over as the rest of the broken one.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_amr import limits
from fairseq_amr.graph.lexer import OPAQUE

PENMAN_LINE = re.compile(r"[\s\ufeff]*(#\s*::|\(\s*[^\s()/]+\s*/)")
_BAD_QUOTES = (
    "a quoted cell is not closed, or has a quotation mark inside it that is not doubled "
    '(write ""Omar"" for "Omar")'
)
_UNQUOTED = "the graph goes on in the next line, but a cell with line breaks needs double quotes"


class Layout(NamedTuple):
    delimiter: str
    is_spaced: bool  # a space follows each delimiter

    def rows(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        """Read lines that have their line ends."""
        # csv has one limit for the whole process, and it is lower than that of an entry.
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_ENTRY_CHARACTERS))
        options = {"skipinitialspace": self.is_spaced, "strict": strict}
        return csv.reader(lines, delimiter=self.delimiter, **options)  # type: ignore[arg-type]


class Row(NamedTuple):
    line: int
    lines: int  # how many it takes
    cells: list[str]
    fault: str | None = None


class Rows:
    """The rows of numbered lines, for a table of `width` columns with graphs in column `graph`."""

    def __init__(
        self, lines: Iterator[tuple[int, str]], layout: Layout, width: int, graph: int
    ) -> None:
        self._lines, self._layout, self._width, self._graph = lines, layout, width, graph
        self._again: deque[tuple[int, str]] = deque()
        self._taken: list[tuple[int, str]] = []
        self._lacks_quoting = False  # a row has had a quote that no CSV writer would leave

    def __iter__(self) -> Iterator[Row]:
        while (line := self._peek()) is not None:
            if line.strip() == "```":  # the end of a table that was pasted from Markdown
                self._again.popleft()
            else:
                yield self._row()

    def _row(self) -> Row:
        self._taken.clear()
        try:
            cells = next(self._layout.rows(self._take(), strict=True))
        except csv.Error:
            cells = None
        (number, first), *others = self._taken
        is_bare_tsv = self._layout.delimiter == "\t" and self._is_bare_row(first)
        if cells is None or (others and self._has_swallowed(cells)):
            self._again.extendleft(reversed(others))
            if not is_bare_tsv:
                return self._broken(number, first, _BAD_QUOTES)
            cells, others = first.split("\t"), []  # TSV without quoting, where speech has quotes
            self._lacks_quoting = True
        elif is_bare_tsv and not others and self._has_only_text_quotes(first):
            cells = first.split("\t")
        if not others and self._runs_on(cells):
            return self._broken(number, first, _UNQUOTED)
        return Row(number, 1 + len(others), cells, self._misfit(cells))

    def _broken(self, number: int, first: str, fault: str) -> Row:
        """Gather the rest of a row whose end its quotes do not show."""
        lines, size = [first], len(first)
        while (line := self._peek()) is not None and self._is_inside_a_row(line):
            self._again.popleft()
            size += len(line) + 1
            lines += [line] * (size <= limits.MAX_ENTRY_CHARACTERS)
        rows = self._layout.rows(f"{line}\n" for line in lines)
        return Row(number, len(lines), next(rows), fault)

    def _peek(self) -> str | None:
        if not self._again and (line := next(self._lines, None)):
            self._again.append(line)
        return self._again[0][1] if self._again else None

    def _take(self) -> Iterator[str]:
        size = 0
        while size <= limits.MAX_ENTRY_CHARACTERS and (line := self._peek()) is not None:
            self._taken.append(self._again.popleft())
            size += len(line) + 1
            yield line + "\n"

    def _misfit(self, cells: list[str]) -> str | None:
        """Spreadsheets add and drop empty cells at the end of a row, which does no harm."""
        counted = f"the row has {len(cells)} cell{'s' * (len(cells) != 1)}"
        counted += f", but the header has {self._width}"
        if any(map(str.strip, cells[self._width :])):
            return f"{counted}; a cell that holds {self._layout.delimiter!r} needs double quotes"
        return counted if len(cells) <= self._graph and any(map(str.strip, cells)) else None

    def _has_swallowed(self, cells: list[str]) -> bool:
        """Tell whether a stray quote was closed by another in a later row, as in a long speech."""
        first, *others = (line for _, line in self._taken)
        if not (self._misfit(cells) or self._is_bare_row(first)):
            return False
        later = (line.split(self._layout.delimiter)[self._graph :] for line in others)
        return any(rest and PENMAN_LINE.match(rest[0].lstrip('"')) for rest in later)

    def _is_bare_row(self, line: str) -> bool:
        cells = line.split(self._layout.delimiter)
        return len(cells) == self._width and not cells[self._graph].lstrip().startswith('"')

    def _has_only_text_quotes(self, line: str) -> bool:
        """Writers quote a cell of TSV only for a reason: a quote in it or, in Excel, a comma."""
        cells = [cell.strip() for cell in line.split("\t") if '"' in cell]
        quoted = [cell for cell in cells if cell.startswith('"')]
        self._lacks_quoting |= len(quoted) < len(cells)
        return not any('""' in cell or ("," in cell and not self._lacks_quoting) for cell in quoted)

    def _runs_on(self, cells: list[str]) -> bool:
        graph = OPAQUE.sub("", "".join(cells[self._graph : self._graph + 1]))
        is_open = graph.count("(") > graph.count(")")
        return is_open and (self._peek() or "").lstrip().startswith(":")

    def _is_inside_a_row(self, line: str) -> bool:
        delimiter = self._layout.delimiter
        if re.match(rf'\s*(:[A-Za-z]|\))|"(\s*$|{re.escape(delimiter)})', line):
            return True
        if self._graph:  # a row has a delimiter before its graph
            is_penman = PENMAN_LINE.match(line) and not line.startswith(delimiter)
            return bool(is_penman) or (delimiter not in line and not line.startswith('"'))
        return not line.lstrip().startswith(('"', "(", delimiter)) and delimiter not in line
