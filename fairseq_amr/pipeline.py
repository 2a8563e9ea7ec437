"""A folder of steps, each done once for given settings and inputs, and the commands they run."""

import hashlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from fairseq_amr import __version__
from fairseq_amr.corpus.files import blocks_of, write_text
from fairseq_amr.errors import AmrError, InputError

PLUGIN = ("--user-dir", str(Path(__file__).parent), "--task", "amr_graph")
_SUMMARY = re.compile(r"\| (train|valid) \||done training")
_WARNING = re.compile(r"(?:^warning: |\| WARNING \| fairseq_amr\S* \| )(.*)")
TRAIN_FLAGS = (
    "--criterion copy_generator --adam-betas (0.9,0.98) --required-batch-size-multiple 1 "
    "--num-workers 0 --no-epoch-checkpoints"
)


class Steps:
    version = __version__  # a new one has every step redone

    def __init__(self, work: Path, launcher: Sequence[str], report: Callable[[str], None]) -> None:
        self.work, self.report, self._launcher = work, report, launcher

    def step(
        self,
        name: str,
        make: Callable[[Path], object],
        settings: object,
        inputs: Iterable[str | Path],
        *,
        resumes: bool = False,
    ) -> Path:
        """The folder `name`, which `make` fills unless it is up to date.

        A step that `resumes` keeps what it had made when it was stopped. What it made from other
        settings or inputs was dear, so that is moved aside and not deleted.
        """
        folder, stamp = self.work / name, self.work / ".steps" / name
        key = self.key(settings, inputs)
        before = stamp.read_text() if stamp.is_file() else ""
        if folder.exists():
            if not before:
                raise AmrError(f"{folder} was not made by this command; choose another --work")
            if before == f"done {key}":
                self.report(f"{name}: up to date")
                return folder
            if not resumes:
                shutil.rmtree(folder)
            elif before != f"started {key}":
                aside = Path(tempfile.mkdtemp(dir=self.work, prefix=f"{name}.stale-"))
                self.report(f"{name}: its inputs or flags have changed; the old moves to {aside}")
                folder.rename(aside / name)
        self.report(name)
        self.stamp(name, f"started {key}")
        folder.mkdir(exist_ok=True)
        make(folder)
        self.stamp(name, f"done {key}")
        return folder

    def key(self, settings: object, inputs: Iterable[str | Path]) -> str:
        digest = hashlib.sha256(f"{self.version} {settings}".encode(errors="replace"))
        for path in map(Path, inputs):
            if not path.exists():
                raise InputError("not found", str(path))
            for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
                for block in blocks_of(file):
                    digest.update(block)
                digest.update(b"\0")
        return digest.hexdigest()

    def stamp(self, name: str, state: str) -> None:
        with write_text(self.work / ".steps" / name) as out:
            out.write(state)

    def prepare(self, *flags: str | Path) -> None:
        self.run("prepare", [sys.executable, "-m", "fairseq_amr", "prepare", *flags])

    def preprocess(self, text: Path, out: Path, *flags: str | Path) -> None:
        """Every split in `text`, with any alignments."""
        command: list[str | Path] = [sys.executable, "-m", "fairseq_cli.preprocess", *PLUGIN]
        command += ["-s", "graph", "-t", "text", "--joined-dictionary", "--destdir", out]
        for split in ("train", "valid", "test"):
            if (text / f"{split}.graph").exists():
                command += [f"--{split}pref", text / split]
        if (text / "train.align").exists():
            command += ["--align-suffix", "align"]
        self.run("preprocess", [*command, *flags])
        (out / "preprocess.log").unlink()  # it holds paths, which must not make the data look new

    def train(
        self,
        name: str,
        turns: Sequence[Path],
        flags: Sequence[str],
        *after: Path,
        watch: Callable[[str], None] | None = None,
    ) -> Path:
        """Train, and return the best checkpoint, or the last if there was no validation.

        The folders of binarized data take turns by epoch. `after` are any further inputs. `watch`
        gets each line of the log; without it, each epoch's summary is reported.
        """

        def make(folder: Path) -> None:
            data = ":".join(map(str, turns))
            command = [sys.executable, "-m", "fairseq_cli.train", data, *PLUGIN]
            self.run(name, [*self._launcher, *command, "--save-dir", folder, *flags], watch)

        learned_from = [
            path for each in turns for path in sorted(each.iterdir()) if path.name[:5] != "test."
        ]
        saved = self.step(name, make, flags, [*learned_from, *after], resumes=True)
        best = saved / "checkpoint_best.pt"
        return best if best.exists() else saved / "checkpoint_last.pt"

    def run(
        self, name: str, command: Sequence[str | Path], watch: Callable[[str], None] | None = None
    ) -> None:
        log = self.work / "logs" / f"{name}.log"
        log.parent.mkdir(exist_ok=True)
        last: deque[str] = deque(maxlen=8)
        with (
            log.open("a", encoding="utf-8", buffering=1) as out,
            subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            ) as process,
        ):
            out.write(f"$ {shlex.join(map(str, command))}\n")
            for line in process.stdout or ():
                out.write(line)
                last.append(line[:300].rstrip())
                if warning := _WARNING.search(line):
                    self.report(f"warning: {warning[1]}")
                elif watch:
                    watch(line)
                elif _SUMMARY.search(line):
                    self.report(line.rstrip())
        if process.returncode:
            raise AmrError("\n".join([f"{name} failed; the whole log is {log}", *last]))
