"""A self-contained model: a manifest, and the files that it lists with their checksums."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import ModelError
from fairseq_amr.formats import MODEL_FOLDER

MANIFEST = "manifest.json"
BUILT_IN = ("default", "best")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    system: str
    options: dict[str, Any]  # what the system needs to rebuild the model
    search: dict[str, Any]  # its default search
    files: dict[str, str]  # name and sha256

    def read(self, folder: Path, name: str) -> bytes:
        try:
            content = (folder / name).read_bytes()
        except OSError as error:
            raise ModelError(f"{folder}: damaged model: {name}: {error.strerror}") from None
        if hashlib.sha256(content).hexdigest() != self.files.get(name):
            raise ModelError(f"{folder}: damaged model: {name} does not match its checksum")
        return content


def locate_model(name: str | os.PathLike[str] | None) -> Path:
    """The string `default` or `best` is always the built-in model, and None is `default`.

    Any other string, such as `./default`, is a path, and so is every path object. pathlib drops a
    leading `./`, so what a user typed has to get here as a string.
    """
    name = BUILT_IN[0] if name is None else name
    if isinstance(name, str) and name in BUILT_IN:
        return Path(__file__).with_name("builtin") / name
    if (path := Path(name).expanduser()).exists():
        return path
    shown = os.fspath(name)
    if shown in BUILT_IN:
        hint = f"the built-in model is named by the string {shown!r}, not by a path"
    else:
        hint = f"the built-in models are {' and '.join(BUILT_IN)}"
    raise ModelError(f"{shown}: no such model folder or checkpoint; {hint}")


def locate_parser(name: str | os.PathLike[str] | None) -> Path:
    """None is the built-in parser. It has no name, so a folder called `parser` is the user's."""
    if name is None:
        return Path(__file__).with_name("builtin") / "parser"
    if not (name in BUILT_IN or Path(name).expanduser().exists()):
        cause = "no such model folder or checkpoint; name none to get the built-in parser"
        raise ModelError(f"{os.fspath(name)}: {cause}")
    return locate_model(name)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(
            f"{folder}: not a fairseq-amr model folder, since it has no {MANIFEST}; "
            "`fairseq-amr export` makes one from a checkpoint"
        )
    try:
        stored = json.loads(path.read_bytes())
        MODEL_FOLDER.check(stored, folder)
        tables = {key: dict(stored[key]) for key in ("options", "search", "files")}
        return Manifest(system=str(stored["system"]), **tables)
    except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
        raise ModelError(f"{folder}: damaged model: {MANIFEST}: {error!r}") from None


def write_folder(
    folder: Path,
    *,
    system: str,
    options: dict[str, Any],
    search: dict[str, Any],
    files: Mapping[str, bytes],
) -> None:
    """Write a model whole or not at all."""
    check_replaceable(folder)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = Manifest(system=system, options=options, search=search, files=checksums)
    text = json.dumps(MODEL_FOLDER.stamp() | asdict(manifest), indent=2) + "\n"
    with staged(folder) as draft:
        draft.mkdir()
        for name, content in {**files, MANIFEST: text.encode()}.items():
            (draft / name).write_bytes(content)


def check_replaceable(folder: Path) -> None:
    """Nothing but an earlier model is ever replaced."""
    if folder.exists() and not (folder.is_dir() and _holds_only_a_model(folder)):
        raise ModelError(f"{folder}: exists and holds something other than a model; not replaced")


def _holds_only_a_model(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()}
    try:
        return not names or names <= {MANIFEST, *read_manifest(folder).files}
    except ModelError:
        return False
