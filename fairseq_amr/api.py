"""The package's entry points: opening a generator of any system, parsing and verifying."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr._startup import share_cores
from fairseq_amr.corpus.python_entries import Graphs, entries_of
from fairseq_amr.english.paragraphs import sentences_of
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.faithful.system import System
from fairseq_amr.faithful.verified import Verifier
from fairseq_amr.grounding.report import Report
from fairseq_amr.limits import MAX_SENTENCE_CHARACTERS
from fairseq_amr.model import Model
from fairseq_amr.model_folder import MANIFEST, locate_model, locate_parser, read_manifest
from fairseq_amr.streaming.origin import Origin
from fairseq_amr.systems.table import NEURAL, STATISTICAL

if TYPE_CHECKING:
    from fairseq_amr.systems.parser.parsing import StoredParser


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    device: str | None = None,
    verify: bool | None = None,
) -> Model:
    """Load a built-in model, a model folder or a fairseq checkpoint. No stored code is ever run.

    The folder may also be that of one of amrlib's generators.

    Args:
        model: a path, or the name of a built-in model: "default", which None stands for too, or
            "best", which fetches its base model from the Hugging Face hub on first use. A folder
            of such a name is "./default", or `Path("default")`: a path object is always a path.
        device: a torch device such as "cpu" or "cuda:1". By default a GPU, if there is one.
            The statistical and grammar-based systems always run on the CPU.
        verify: also check who does what to whom, with the built-in parser, and rank by that.
            By default only "best" does, since it needs the `pretrained` extra and a download.

    Raises:
        ModelError: the model is missing, damaged, foreign, or from a newer release.
    """
    path = locate_model(model)
    verify = model == "best" if verify is None else verify
    is_foreign = (path / "config.json").is_file() and not (path / MANIFEST).exists()
    name = read_manifest(path).system if path.is_dir() and not is_foreign else None
    if name and name not in (*NEURAL, *STATISTICAL):
        raise ModelError(f"{path}: unknown system {name!r}; a newer fairseq-amr may have it")
    device = "cpu" if name in STATISTICAL else device
    origin = Origin.of(partial(load, verify=verify), path, device)
    system: System
    if name in STATISTICAL:
        from fairseq_amr.systems.statistical.model import StatisticalSystem

        system = StatisticalSystem(path)
    else:
        system = _neural_system(path, device, is_foreign=is_foreign)
    return Model(system, origin, _verifier(device) if verify else None)


def _neural_system(path: Path, device: str | None, *, is_foreign: bool) -> System:
    share_cores()
    with _collector_paused():
        if is_foreign:
            from fairseq_amr.systems.pretrained.amrlib_folder import load_amrlib

            return load_amrlib(path, device)
        from fairseq_amr.systems.neural.system import NeuralSystem

        return NeuralSystem.load(path, device)


def _verifier(device: str | None) -> Verifier:
    parser = load_parser(device=device)
    from fairseq_amr.verification.proposals import verified
    from fairseq_amr.verification.relations import RelationCheck

    return partial(verified, RelationCheck(parser))


def parse(
    texts: Iterable[str],
    *,
    model: str | os.PathLike[str] | None = None,
    split: bool = True,
    device: str | None = None,
) -> list[str]:
    """Give an AMR graph for each sentence of English, in PENMAN under a `# ::snt` line.

    Args:
        texts: sentences or paragraphs.
        model: the path of a parser of your own. The built-in one needs the `pretrained` extra, and
            fetches its base model from the Hugging Face hub on first use.
        split: if False, each text gets exactly one graph, however many sentences it has.
        device: a torch device such as "cpu" or "cuda:1". By default a GPU, if there is one.

    Raises:
        InputError: a text is blank, or over the limit on its length.
        ModelError: the parser is damaged, or its base model cannot be fetched.
    """
    sentences = []
    for index, text in enumerate(_checked(texts, "texts")):
        if not text.strip():
            raise InputError("there is nothing to parse", f"texts[{index}]")
        sentences += sentences_of(text) if split else [text]
    return [each.penman().rstrip() for each in load_parser(model, device=device).parse(sentences)]


def verify(
    graphs: Graphs,
    sentences: Iterable[str],
    *,
    parser: str | os.PathLike[str] | None = None,
    device: str | None = None,
) -> list[Report]:
    """Judge whether each sentence says its graph. A report's `faithful` has the verdict.

    Args:
        graphs: PENMAN strings, each of one graph with or without metadata, or penman graphs.
        sentences: one for each graph, by any writer.
        parser: the path of a `biaffine_parser` of your own, in place of the built-in one.
        device: as for `parse`.

    Raises:
        InputError: a graph is broken, or the graphs and the sentences differ in number.
        ModelError: as for `parse`.
    """
    read = [raw.parse().graph for raw in entries_of(graphs)]
    texts = _checked(sentences, "sentences")
    if len(read) != len(texts):
        raise InputError(f"there are {len(read):,} graphs but {len(texts):,} sentences")
    stored = load_parser(parser, device=device)
    from fairseq_amr.verification.relations import RelationCheck
    from fairseq_amr.verification.reports import reports_on

    return reports_on(read, texts, RelationCheck(stored))


def load_parser(
    model: str | os.PathLike[str] | None = None,
    *,
    beam: int | None = None,
    device: str | None = None,
) -> StoredParser:
    """Open a parser, by default the built-in one. The latest two stay open until they change."""
    path = locate_parser(model).resolve()
    stamped = path / MANIFEST if (path / MANIFEST).is_file() else path
    return _opened_parser(path, stamped.stat().st_mtime_ns, beam, device)


@lru_cache(maxsize=2)
def _opened_parser(path: Path, written: int, beam: int | None, device: str | None) -> StoredParser:
    from fairseq_amr.systems.parser.parsing import StoredParser

    share_cores()
    with _collector_paused():
        return StoredParser(path, beam=beam, device=device)


def _checked(texts: Iterable[str], name: str) -> list[str]:
    if isinstance(texts, str):
        raise TypeError(f"{name} must be a list of strings; put a single one in brackets")
    listed = list(texts)
    for index, text in enumerate(listed):
        if not isinstance(text, str):
            raise TypeError(f"{name}[{index}] must be a str, not {type(text).__name__}")
        if len(text) > MAX_SENTENCE_CHARACTERS:
            cause = f"is over the limit of {MAX_SENTENCE_CHARACTERS:,} characters"
            raise InputError(cause, f"{name}[{index}]")
    return listed


@contextmanager
def _collector_paused() -> Iterator[None]:
    """torch makes a million objects and no garbage, which the collector would walk many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this counts them all as old, without a walk
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()
