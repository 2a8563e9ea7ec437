"""Writes the open corpora, split as docs/recipes.md says, to OUT/{train,valid,test}/NAME.amr."""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from sources import SOURCES, fetch

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.files import staged
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import AmrError

Files = Callable[[str], list[Path]]  # from a key of SOURCES
Corpus = Iterator[tuple[str, RawEntry]]  # split and entry

_MARKUP = re.compile(r"</?[a-z][a-z-]*( [^<>]*)?/?>")
_SPEAKER = re.compile(r"<(Architect|Builder)> ")
_UMR_ROLE = re.compile(r":(temporal|place|possessor|affectee)(?=(-of)?\s)")
_AMR_ROLES = {
    "temporal": ":time",
    "place": ":location",
    "possessor": ":poss",
    "affectee": ":beneficiary",
}
# Two training graphs use a variable that they never define. It is kept, as a constant.
_UNDEFINED_VARIABLES = {
    "Which would you rather do, go dancing or go to a play?": "c1",
    "move up bewteen the red and purple with your back to the blocks": "c",
}


def official_split(name: str, files: Files) -> Corpus:
    for split in ("train", "valid", "test"):
        if f"{name}/{split}" in SOURCES:
            yield from ((split, entry) for entry in raw_entries(files(f"{name}/{split}")))


def bio(files: Files) -> Corpus:
    for split, entry in official_split("bio", files):
        entry.sentences = [" ".join(_MARKUP.sub("", each).split()) for each in entry.sentences]
        yield split, entry


def wiser(files: Files) -> Corpus:
    for number, entry in enumerate(raw_entries(files("wiser"))):
        yield "train" if number < 800 else "valid" if number < 900 else "test", entry


def minecraft(files: Files) -> Corpus:
    seen = set()
    for number, file in enumerate(files("minecraft")):
        for entry in raw_entries([file]):
            # Lines with no speaker are templates, such as "[Builder puts down ...]".
            speaker = _SPEAKER.match("".join(entry.sentences))
            if not speaker or any("umr-empty" in line for _, line in entry.body):
                continue
            sentence = entry.sentences[0][speaker.end() :]
            if sentence.lower() not in seen:
                seen.add(sentence.lower())
                entry.id, entry.sentences = f"{file.stem}.{entry.line}", [sentence]
                entry.body = [(place, _as_amr(line)) for place, line in entry.body]
                yield {0: "test", 1: "valid"}.get(number % 20, "train"), entry


CORPORA: dict[str, Callable[[Files], Corpus]] = {
    "little_prince": partial(official_split, "little_prince"),
    "bio": bio,
    "qald9": partial(official_split, "qald9"),
    "wiser": wiser,
    "minecraft": minecraft,
}


def _as_amr(line: str) -> str:
    line = _UMR_ROLE.sub(lambda found: _AMR_ROLES[found[1]], line)
    return line.replace("umr-unknown", "amr-unknown")


def _text(entry: RawEntry) -> str:
    graph = "\n".join(line for _, line in entry.body)
    if variable := _UNDEFINED_VARIABLES.get("".join(entry.sentences)):
        graph = re.sub(rf"(:ARG\d) {variable}\b", rf'\1 "{variable}"', graph)
    fields = [f"# ::id {entry.id}"] if entry.id else []
    return "\n".join([*fields, *(f"# ::snt {each}" for each in entry.sentences), graph]) + "\n\n"


def write_corpora(names: list[str], out: Path, downloads: Path) -> None:
    with staged(out) as draft:
        for name in names:
            splits = defaultdict(list)
            for split, entry in CORPORA[name](lambda key: fetch(SOURCES[key], downloads)):
                if entry.fault:
                    raise entry.fault
                splits[split].append(_text(entry))
            for split, entries in splits.items():
                (draft / split).mkdir(parents=True, exist_ok=True)
                (draft / split / f"{name}.amr").write_text("".join(entries), encoding="utf-8")
                print(f"{name} {split}: {len(entries):,} graphs", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CORPORA, help="one corpus in place of all five")
    parser.add_argument("out", type=Path, help="downloads are kept beside this folder")
    args = parser.parse_args()
    try:
        names = [args.only] if args.only else list(CORPORA)
        write_corpora(names, args.out, args.out.parent / "downloads")
    except AmrError as error:
        sys.exit(str(error))
