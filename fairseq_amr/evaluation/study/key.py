"""The sample of a study, and its key: which systems wrote the sentence in each row of the sheet.

The sentences are shuffled so that the rater cannot tell the systems apart.
The order comes from hashes of the seed, which no release of Python changes, so a lost key can be
made again. Which graphs are drawn depends only on the seed and on how many there are.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr.corpus.files import read_lines, source_name
from fairseq_amr.errors import InputError
from fairseq_amr.formats import RATING_KEY

_CONSONANTS = "bcdfghjkmnpqrstvwxz"  # no spreadsheet takes five of them for a month or a number


class Row(NamedTuple):
    id: str
    number: int  # the line of the systems' files
    sentence: str
    systems: list[str]  # several, if they wrote the same


@dataclass(frozen=True, kw_only=True)
class Key:
    seed: int
    systems: list[str]
    rows: list[Row]

    @property
    def graphs(self) -> int:
        return len({row.number for row in self.rows})

    def to_json(self) -> dict[str, object]:
        rows = [row._asdict() for row in self.rows]
        return {**RATING_KEY.stamp(), "seed": self.seed, "systems": self.systems, "rows": rows}

    @classmethod
    def read(cls, path: str) -> "Key":
        source = source_name(path)
        text = "\n".join(read_lines(path))
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not a {RATING_KEY.name}, which is JSON ({error})", source) from None
        RATING_KEY.check(stored, source)
        try:
            rows = [Row(*(row[field] for field in Row._fields)) for row in stored["rows"]]
            key = cls(seed=stored["seed"], systems=stored["systems"], rows=rows)
            if key._is_sound():
                return key
        except (KeyError, TypeError):
            pass
        cause = "the key is damaged; `analyze sheet` with the same input and seed makes it again"
        raise InputError(cause, source)

    def _is_sound(self) -> bool:
        """Whether ids are distinct, and each system has one sentence for each graph."""
        ids = [row.id for row in self.rows]
        texts = [*ids, *self.systems, *(row.sentence for row in self.rows)]
        found = Counter((row.number, name) for row in self.rows for name in row.systems)
        numbers = {row.number for row in self.rows}
        return (
            bool(found)
            and all(isinstance(text, str) for text in texts)
            and len(set(ids)) == len(ids)
            and found == Counter((number, name) for number in numbers for name in self.systems)
        )


def draw_sample(systems: Mapping[str, Sequence[str]], *, graphs: int, seed: int) -> Key:
    """Draw the graphs and shuffle each one's sentences. Equal sentences share a row."""
    outputs = list(zip(*systems.values(), strict=True))
    numbers = sorted(range(1, len(outputs) + 1), key=lambda number: _hash(seed, number))[:graphs]
    rows = []
    for number in numbers:
        writers = defaultdict(list)
        for name, sentence in zip(systems, outputs[number - 1], strict=True):
            writers[" ".join(sentence.split())].append(name)
        for sentence in sorted(writers, key=lambda sentence: _hash(seed, number, sentence)):
            rows.append((number, sentence, writers[sentence]))
    # Every id names its study, so that a sheet cannot be tallied with another's key.
    digest = _hash([(number, sentence, sorted(names)) for number, sentence, names in rows])
    study = "".join(_CONSONANTS[byte % len(_CONSONANTS)] for byte in digest[:5])
    width = len(str(len(rows)))
    named = [Row(f"{study}-{place:0{width}}", *row) for place, row in enumerate(rows, 1)]
    return Key(seed=seed, systems=list(systems), rows=named)


def _hash(*values: object) -> bytes:
    return hashlib.sha256(json.dumps(values).encode()).digest()
