"""Finds the entries of a PENMAN or UMR file without parsing them.

Blank lines prove nothing: files leave them out between entries and put them inside graphs. An entry
ends where the next one's `::id` or sentence stands, or at a `(` that follows no role. Those marks
do not depend on balanced brackets, so a broken graph never swallows its neighbours.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from fairseq_amr import limits
from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.files import encoding_fault
from fairseq_amr.errors import InputError
from fairseq_amr.graph.lexer import OPAQUE

_FENCE = re.compile(r"(```+|~~~+)\s*[\w-]*")
_ENDS_IN_ROLE = re.compile(r":[^\s():\"]+\s*$")
_FIELD = re.compile(r"(?<![^\s#])::([A-Za-z][\w-]*)(?!\S)")
_USUAL_FIELDS = {"id", "date", "save-date", "file", "annotator", "amr-annotator", "preferred"}
_UMR_SENTENCE = re.compile(r"#\s*::\s+snt\s*[0-9]+\s*(.*)")
_UMR_GRAPH = re.compile(r"#\s*sentence.level graph", re.IGNORECASE)
_UMR_OTHER_LAYER = re.compile(r"#\s*(alignments?|document.level annotation)\s*:?", re.IGNORECASE)
_UMR_TIER = re.compile(r"([A-Z][\w ()-]*):(.*)")
# UMR's other layers have no node but the `(s1s0 / sentence` of the document level.
_SENTENCE_LEVEL_NODE = re.compile(r"\(\s*[^\s()/]+\s*/(?!\s*sentence\b)")
_DEFINITION = re.compile(r"\(\s*([^\s()/]+)\s*/\s*[^\s()]+")
_AUTHOR_MODALITY = re.compile(
    r"\(\s*auth(?:or)?\s+:((?:full|partial|prt|neutral|neut)-?(?:aff|neg)\w*)\s+([^\s()]+)\s*\)",
    re.IGNORECASE,
)


def penman_entries(
    lines: Iterable[str], source: str, is_paused: Callable[[], bool] | None = None
) -> Iterator[RawEntry]:
    """`is_paused` tells whether a pipe's writer is waiting. A whole graph then ends at once."""
    splitter = _Splitter(source)
    # Joined files have several byte-order marks.
    cleaned = _Lookahead(line.lstrip("\ufeff").rstrip() for line in lines)
    for number, line in enumerate(cleaned, 1):
        splitter.read(number, line, cleaned.peek)
        if is_paused and splitter.has_whole_graph() and is_paused():
            splitter.end_at_pause()
        yield from splitter.finished
        splitter.finished.clear()
    splitter.end_entry()
    yield from splitter.finished


def single_entry(text: str, source: str) -> RawEntry:
    """The entry of a string that must hold exactly one."""
    entries = list(penman_entries(io.StringIO(text, newline=None), source))
    if len(entries) != 1:
        for entry in entries:
            entry.parse()  # a fault says more than a count
        raise InputError(f"expected one graph, found {len(entries)}", source)
    return entries[0]


class _Lookahead:
    """Lines, of which the next is read early only if it is needed, since a pipe may lack it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._ahead: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            yield line
            while self._ahead:
                yield self._ahead.pop()

    def peek(self) -> str:
        self._ahead = self._ahead or list(islice(self._lines, 1))
        return "".join(self._ahead)


class _Draft:
    """The entry that is being read."""

    def __init__(self, source: str) -> None:
        self.entry = RawEntry(source=source)
        self.fields: dict[str, list[str]] = {}
        self.field_lines: dict[str, int] = {}  # where each last stood
        self.depth = 0
        self.awaits_value = False
        self.size = 0
        self.modal_strengths: dict[str, str] = {}  # by variable, from UMR's document level


class _Splitter:
    def __init__(self, source: str) -> None:
        self.finished: list[RawEntry] = []
        self._source = source
        self._draft = _Draft(source)
        self._comments: list[str] = []  # not yet known to be inside a graph or above the next one
        self._after_blank = False
        self._has_metadata = False  # whether any entry so far had some
        self._umr_part: str | None = None  # "header", "graph" or "other"
        self._after_pause = False  # the last entry ended at a pause

    def read(self, number: int, line: str, following: Callable[[], str]) -> None:
        text = line.lstrip()
        if not text or _FENCE.fullmatch(text):
            self._after_blank = True
            self._comments.clear()
            return
        if text.startswith("#"):
            self._read_comment(number, text)
        elif self._umr_part == "header" and (tier := _UMR_TIER.fullmatch(text)):
            if tier[1] == "Words":
                self._draft.fields["snt"] = [" ".join(tier[2].split())]
        elif self._umr_part != "other" or _SENTENCE_LEVEL_NODE.search(text):
            self._umr_part = None if self._umr_part == "other" else self._umr_part
            for part in _split_between_graphs(line):
                self._read_body(number, part, following)
        else:
            self._draft.modal_strengths.update(_author_modality(text))
        self._after_blank = False
        self._draft.size += len(line)
        if self._draft.size > limits.MAX_ENTRY_CHARACTERS:
            cause = f"the entry is over the limit of {limits.MAX_ENTRY_CHARACTERS:,} characters"
            raise InputError(cause, self._source, self._draft.entry.line or number)
        entry = self._draft.entry
        entry.fault = entry.fault or encoding_fault(line, self._source, number)

    def has_whole_graph(self) -> bool:
        """UMR's later layers may still change a graph whose brackets have closed."""
        return bool(self._draft.entry.body) and self._draft.depth <= 0 and not self._umr_part

    def end_at_pause(self) -> None:
        self.end_entry()
        self._after_pause = True

    def end_entry(self) -> None:
        entry, fields = self._draft.entry, self._draft.fields
        if fields or entry.body or entry.fault:
            entry.body = _with_modal_strengths(entry.body, self._draft.modal_strengths)
            entry.id = fields.get("id", [""])[0] or None
            entry.sentences = fields.get("snt") or fields.get("tok", [])
            # Among bare graphs, a line such as "FAILED" may well stand for one.
            starts = entry.body[0][1].lstrip()[0] if entry.body else ""
            entry.is_plain_text = not fields and starts not in ("(", ":")
            entry.holds_a_place = not (entry.is_plain_text and self._has_metadata)
            if self._after_pause and not fields and starts in (":", ")"):
                entry.holds_a_place = False  # the rest of a graph that closed too soon
            self._after_pause = False
            self.finished.append(entry)
        self._draft = _Draft(self._source)

    def _read_comment(self, number: int, text: str) -> None:
        if umr := _UMR_SENTENCE.fullmatch(text):
            self._umr_part = "header"
            self._add_fields(number, [("umr", ""), *([("tok", umr[1])] if umr[1] else [])])
        elif _UMR_GRAPH.match(text) and self._umr_part:
            self._umr_part = "graph"
        elif _UMR_OTHER_LAYER.fullmatch(text) and self._umr_part:
            self._umr_part = "other"
        elif fields := metadata_fields(text):
            self._umr_part = self._umr_part if self._umr_part == "header" else None
            self._add_fields(number, fields)
        self._comments.append(text)
        if self._draft.fields and not self._draft.entry.body:
            self._keep_comments()

    def _add_fields(self, number: int, fields: list[tuple[str, str]]) -> None:
        self._has_metadata = True
        if self._draft.entry.body or any(self._belongs_to_next(key, number) for key, _ in fields):
            self.end_entry()
        self._draft.entry.line = self._draft.entry.line or number
        for key, value in fields:
            self._draft.fields.setdefault(key, []).append(value)
            self._draft.field_lines[key] = number

    def _belongs_to_next(self, key: str, number: int) -> bool:
        """Whether a field shows that the metadata before it has no graph."""
        lines = self._draft.field_lines
        if key in ("snt", "tok"):  # on adjacent lines, these are several references for one graph
            return lines.get(key, number) < number - 1
        return key in lines or (self._after_blank and bool(lines.keys() & {"snt", "tok"}))

    def _read_body(self, number: int, line: str, following: Callable[[], str]) -> None:
        structure = OPAQUE.sub(lambda found: "" if found[0].startswith("#") else '""', line)
        opened = structure.count("(") - structure.count(")")
        if self._draft.entry.body and self._starts_entry(line, opened, following):
            self.end_entry()
        draft = self._draft
        if not draft.entry.body:
            self._keep_comments()
        self._comments.clear()
        draft.entry.line = draft.entry.line or number
        draft.entry.body.append((number, line))
        draft.depth += opened
        draft.awaits_value = bool(_ENDS_IN_ROLE.search(structure[-200:]))

    def _starts_entry(self, line: str, opened: int, following: Callable[[], str]) -> bool:
        """`opened` is how many more brackets the line opens than it closes."""
        draft, text = self._draft, line.lstrip()
        if not text.startswith("("):
            return draft.depth <= 0 and not text.startswith((":", ")"))
        if draft.depth > 0:
            indented = line.index("(") > draft.entry.body[0][1].find("(")
            if opened < 0 or (indented and not self._after_blank):
                return False
            if opened == 0 and following().lstrip().startswith((":", ")")):
                return False
            if draft.awaits_value:  # the role's value, unless the graph was cut off there
                return not indented and (self._after_blank or (opened == 0 and not draft.fields))
        # Straight after a graph with metadata, another one is a fault of the same entry.
        return self._after_blank or bool(self._comments) or not draft.fields

    def _keep_comments(self) -> None:
        self._draft.entry.comments += self._comments
        self._comments.clear()


def _author_modality(line: str) -> Iterator[tuple[str, str]]:
    """Yield each event that the author denies or doubts, with its modal strength."""
    for strength, variable in _AUTHOR_MODALITY.findall(line):
        if strength.lower() not in ("full-affirmative", "fullaff"):
            yield variable, strength


def _with_modal_strengths(
    body: list[tuple[int, str]], strengths: dict[str, str]
) -> list[tuple[int, str]]:
    """Write document-level strengths into a graph, unless it has its own."""
    if not strengths or any(re.search(":mod(al-strength|str)", line) for _, line in body):
        return body

    def marked(node: re.Match[str]) -> str:
        return (
            f"{node[0]} :modal-strength {strengths[node[1]]}" if node[1] in strengths else node[0]
        )

    return [(number, _DEFINITION.sub(marked, line)) for number, line in body]


def metadata_fields(comment: str) -> list[tuple[str, str]]:
    """The `::id`, `::snt` and `::tok` fields of a comment line.

    A sentence may hold `::`. So one that opens its line runs to the end of it, unless all that
    follows is usual fields of at most one word each.

    >>> metadata_fields("# ::snt Use ::id or the ::file field.")
    [('snt', 'Use ::id or the ::file field.')]
    >>> metadata_fields("# ::snt Hello. ::id 3 ::preferred")
    [('snt', 'Hello.'), ('id', '3')]
    """
    before, *parts = _FIELD.split(comment)
    if before.strip("# \t\xa0") or not parts:
        return []
    fields = [(key, value.strip()) for key, value in zip(parts[::2], parts[1::2], strict=True)]
    (first, _), *others = fields
    usual = all(key in _USUAL_FIELDS and len(value.split()) < 2 for key, value in others)
    if first in ("snt", "tok") and not usual:
        return [(first, comment.partition(f"::{first}")[2].strip())]
    return [field for field in fields if field[0] in ("id", "snt", "tok")]


def metadata_lines(entry: Entry | RawEntry) -> list[str]:
    """The entry's comments, and the id and sentences that JSON or UMR keeps elsewhere."""
    keys = {key for line in entry.comments for key, _ in metadata_fields(line)}
    added = [("id", entry.id)] if entry.id and "id" not in keys else []
    if not keys & {"snt", "tok"}:
        added += [("snt", sentence) for sentence in entry.sentences]
    return [*entry.comments, *(f"# ::{key} {' '.join(value.split())}" for key, value in added)]


def _split_between_graphs(line: str) -> Iterator[str]:
    """Cut a line wherever one whole graph is followed by another."""
    start = depth = 0
    if re.search(r"\)\s*\(", line) and line.lstrip().startswith("("):
        for found in re.finditer(rf"{OPAQUE.pattern}|(\()|(\)\s*)", line):
            depth += bool(found[1]) - bool(found[2])
            if found[2] and depth == 0 and line.startswith("(", found.end()):
                yield line[start : found.end()].rstrip()
                start = found.end()
    yield line[start:]
