"""Where a model came from, so that another process or a later run can tell that it has the same."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.corpus.files import blocks_of
from fairseq_amr.errors import ModelError
from fairseq_amr.model_folder import MANIFEST


@dataclass(frozen=True)
class Origin:
    load: Callable[..., Any]  # takes a path and `device`
    path: Path
    device: str | None  # None stands for every GPU, or else the CPU
    checksum: str

    @classmethod
    def of(cls, load: Callable[..., Any], path: Path, device: str | None) -> "Origin":
        """Note a model that is about to be loaded."""
        return cls(load, path.resolve(), device, _checksum(path))

    def reopen(self, device: str) -> Any:
        """Load the model again. Raises ModelError if it has changed, as checkpoints do."""
        model = self.load(self.path, device=device)
        if _checksum(self.path) != self.checksum:
            raise ModelError(f"{self.path}: has changed since it was loaded")
        return model


def _checksum(path: Path) -> str:
    """A folder's manifest has the checksums of its other files. amrlib's folders have none."""
    files = [path]
    if path.is_dir():
        manifest = path / MANIFEST
        files = [manifest] if manifest.exists() else sorted(filter(Path.is_file, path.iterdir()))
    checksum = hashlib.sha256()
    try:
        for file in files:
            for block in blocks_of(file):
                checksum.update(block)
    except OSError as error:
        raise ModelError(f"{path}: cannot be read: {error.strerror}") from None
    return checksum.hexdigest()
