"""The alignments of a corpus's entries: reading their own, and writing an entry with new ones."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from fairseq_amr.alignment.links import Link, check_size
from fairseq_amr.alignment.notation import Written
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.penman_entries import metadata_fields, metadata_lines
from fairseq_amr.english.words import surface_words
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman

Notation = Literal["isi", "jamr"]

_FIELD = re.compile(r"(?<![^\s#])::alignments(?!\S)(.*?)(?=\s::|$)")
# ISI's Bio files count a tag such as <xref ref-type="fig" rid="F1"> as one token.
_TOKEN = re.compile(r'@?<\w+(?: [\w-]+="[^"<>]*")* ?/?>@?(?!\S)|\S+')
# JAMR's tables would contradict new alignments, and UMR's headings the plain PENMAN below them.
_OUTDATED = re.compile(r"#\s*(::(node|root|edge)\s|::\s+snt\s*[0-9]|sentence.level graph)", re.I)


class AlignedEntry:
    """An entry with the words that alignments count. Errors name its file and line."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        fields = [field for line in entry.comments for field in metadata_fields(line)]
        self._tokens = next((value for key, value in fields if key == "tok"), None)
        self._field = next(filter(None, map(_alignments_field, entry.comments)), None)

    @cached_property
    def _written(self) -> Written:
        return Written(self.entry.penman or to_penman(self.entry.graph))

    @property
    def has_links(self) -> bool:
        """An empty `::alignments` field counts: it says that nothing was found."""
        return bool(self._field) or ("~" in (self.entry.penman or "") and self._written.is_marked)

    @property
    def notation(self) -> Notation | None:
        """Of its own alignments, if they show it."""
        if self._field and self._field[1].strip():
            return "jamr" if "|" in self._field[1] else "isi"
        return "isi" if self.has_links and self._written.is_marked else None

    @cached_property
    def words(self) -> list[str]:
        """`::tok`, or else the first sentence, tokenised unless alignments count it as it is."""
        sentence = self.entry.sentences[0] if self.entry.sentences else ""
        if self._tokens is not None:
            words = _TOKEN.findall(self._tokens)
        else:
            words = sentence.split() if self.notation else surface_words(sentence)
        with self.entry.blamed():
            check_size(self.entry.graph, words)
        return words

    def own_links(self) -> list[Link]:
        with self.entry.blamed():
            if not self.has_links:
                raise InputError("the entry has no alignments: no ~e.N marks and no ::alignments")
            if self._field and self._field[1].strip():
                links = self._written.read_field(self._field[1])
            else:
                links = self._written.read_markers()
            last = max((link.word for link in links), default=-1)
            if last >= len(self.words):
                raise InputError(
                    f"an alignment names word {last}, counting from 0, "
                    f"but the sentence has {len(self.words)} words"
                )
        return links

    def text(self, links: Sequence[Link], notation: Notation) -> str:
        """The entry with these links in place of its own, without a final newline."""
        with self.entry.blamed():
            written = self._written
        lines = []
        for line in metadata_lines(self.entry):
            if field := _alignments_field(line):
                # JAMR signs its line with ::annotator and ::date, which go with the field.
                line = line[: field.start()].rstrip()
                line += field.string[field.end() :] * bool(line.strip("#"))
                lines += [line] * bool(line.strip("#"))
            elif notation == "jamr" and re.match(r"#+\s*::tok\s", line):
                # To JAMR every space ends a token.
                lines.append(_TOKEN.sub(lambda found: found[0].replace(" ", "_"), line))
            elif not _OUTDATED.match(line):
                lines.append(line)
        if self._tokens is None and self.words:
            lines.append(f"# ::tok {' '.join(self.words)}")
        value = written.isi_field(links) if notation == "isi" else written.jamr_field(links)
        lines.append(f"# ::alignments {value}".rstrip())
        return "\n".join([*lines, written.marked(links) if notation == "isi" else written.bare])


def _alignments_field(comment: str) -> re.Match[str] | None:
    is_metadata = re.match(r"#+\s*::(?!(snt|tok)\s)", comment)
    return _FIELD.search(comment) if is_metadata else None
