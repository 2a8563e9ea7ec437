"""The versions of everything that users store. Every earlier version must go on opening."""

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


# From version 2 these two can be anonymised, from version 3 they can hold marks of word forms, and
# from version 4 their graphs can be canonical.
PREPARED_TEXT = Format("fairseq-amr prepared corpus", 4)
DICTIONARY = Format("fairseq-amr dictionary", 4)  # also stands for the data binarized with it
# Each version of these has more systems and options. One that a file lacks takes its default,
# unless `models.config.IF_NOT_STORED` has it.
CHECKPOINT = Format("fairseq-amr checkpoint", 4)
MODEL_FOLDER = Format("fairseq-amr model", 4)  # from version 3, it can hold an ensemble
# In the model folder of a statistical system. From version 2 it can be of canonical graphs.
GRAMMAR = Format("fairseq-amr grammar", 2)
RATING_KEY = Format("fairseq-amr rating key", 1)  # also stands for the sheet made with it
