"""The versions of everything that users store. All that a release wrote must go on opening."""

from pathlib import Path
from typing import Any, NamedTuple

from fairseq_amr.errors import ModelError


class Format(NamedTuple):
    name: str
    version: int

    def stamp(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def check(self, stored: Any, source: str | Path) -> None:
        """Refuse a mapping that lacks this format's stamp or has a later one."""
        ours = isinstance(stored, dict) and stored.get("format") == self.name
        if not ours or not isinstance(stored.get("version"), int):
            raise ModelError(f"{source}: not a {self.name}")
        if stored["version"] > self.version:
            raise ModelError(
                f"{source}: this {self.name} has the newer format version {stored['version']}, "
                f"and this release reads up to {self.version}; upgrade fairseq-amr"
            )


# Release 0.1.0 wrote version 3 of these two, whose graphs are never canonical.
PREPARED_TEXT = Format("fairseq-amr prepared corpus", 4)
DICTIONARY = Format("fairseq-amr dictionary", 4)  # also stands for the data binarized with it
# An option that one of these lacks takes its default, unless `IF_NOT_STORED` has it.
CHECKPOINT = Format("fairseq-amr checkpoint", 4)
MODEL_FOLDER = Format("fairseq-amr model", 4)
GRAMMAR = Format("fairseq-amr grammar", 2)  # of a statistical system; version 1 is never canonical
RATING_KEY = Format("fairseq-amr rating key", 1)  # also stands for the sheet made with it
