"""Prints a checksum of a string and of the contents of files and folders: SETTINGS PATH..."""

import hashlib
import sys
from pathlib import Path


def fingerprint(settings: str, paths: list[Path]) -> str:
    digest = hashlib.sha256(settings.encode())
    for path in paths:
        if not path.exists():
            sys.exit(f"{path} is missing; run the earlier stages first")
        for file in filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path]):
            digest.update(f"{file.relative_to(path.parent)} {file.stat().st_size}".encode())
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest()


if __name__ == "__main__":
    print(fingerprint(sys.argv[1], [Path(name) for name in sys.argv[2:]]))
