"""amrlib's way of calling a generator and a parser, so that its users change one import.

    from fairseq_amr import amrlib

    graphs = amrlib.load_stog_model().parse_sents(["The boys wanted to go."])
    sents, clips = amrlib.load_gtos_model().generate(graphs, use_tense=True)

The names, keywords and results are those of amrlib 0.8. As there, one bad input never stops a call.
"""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import penman

from fairseq_amr.api import load, load_parser, parse
from fairseq_amr.corpus.amrlib_entries import with_hints_for_tags, with_hints_from_sentence
from fairseq_amr.errors import ModelError
from fairseq_amr.limits import MAX_SENTENCE_CHARACTERS
from fairseq_amr.model import Model

__all__ = [
    "GtosModel",
    "StogModel",
    "load_gtos_model",
    "load_stog_model",
    "setup_spacy_extension",
]

_Folder = str | os.PathLike[str] | None
_Answer = TypeVar("_Answer")
_PARSED_AT_ONCE = 64  # between two steps of the progress bar


@dataclass
class GtosModel:
    """What `load_gtos_model` returns. Its settings may be changed between calls."""

    _model: Model
    batch_size: int | None = None
    num_beams: int | None = None
    num_ret_seq: int = 1
    disable_progress: bool = True

    def generate(
        self,
        graphs: Iterable[str | penman.Graph],
        disable_progress: bool | None = None,
        use_tense: bool = False,
        reannotate: bool = False,
        *,
        force_annotate: bool = False,
    ) -> tuple[list[str], list[bool]]:
        """Return a flat list of `num_ret_seq` sentences for each graph, and a flag for each graph.

        Graphs are never clipped. The flag says that a sentence reached the length limit, or that
        the graph is broken, in which case there is a warning and its sentences are empty.

        Args:
            graphs: PENMAN strings, with or without metadata, or penman graphs.
            disable_progress: by default, as the model was loaded.
            use_tense: take tense and number from each graph's own `::snt` sentence.
            reannotate: the same as `use_tense`, since no annotation is ever reused.
            force_annotate: amrlib 0.7's name for `reannotate`.
        """
        if isinstance(graphs, str | penman.Graph):
            raise TypeError("graphs must be a list of graphs; put a single one in brackets")
        graphs = [with_hints_for_tags(each) if isinstance(each, str) else each for each in graphs]
        if use_tense or reannotate or force_annotate:
            graphs = _with_own_tense(graphs)
        is_quiet = self.disable_progress if disable_progress is None else disable_progress
        results = self._model.generate_scored(
            graphs,
            nbest=self.num_ret_seq,
            beam=self.num_beams,
            batch_size=self.batch_size,
            progress=not is_quiet,
            keep_going=True,
        )
        sents = []
        for found in results:
            texts = [each.sentence for each in found] or [""]
            # Callers find a graph's sentences by position, so a short list repeats its last one.
            sents += texts + texts[-1:] * (self.num_ret_seq - len(texts))
        return sents, [not found or any(each.reached_limit for each in found) for found in results]

    def get_ans_group(self, answers: Sequence[_Answer], group_num: int) -> Sequence[_Answer]:
        """Pick the sentences of one graph out of the flat list."""
        start = group_num * self.num_ret_seq
        return answers[start : start + self.num_ret_seq]


@dataclass
class StogModel:
    """What `load_stog_model` returns."""

    _folder: _Folder = None
    _device: str | None = None
    disable_progress: bool = True

    def parse_sents(
        self, sents: Iterable[str], add_metadata: bool = True, disable_progress: bool | None = None
    ) -> list[str | None]:
        """Return one PENMAN graph for each string, or None for one that is blank or too long.

        With `add_metadata`, each graph stands under its `# ::snt` line.
        """
        from tqdm import tqdm

        if isinstance(sents, str):
            raise TypeError("sents must be a list of strings; put a single one in brackets")
        sents = list(sents)
        usable = [n for n, s in enumerate(sents) if s.strip() and len(s) <= MAX_SENTENCE_CHARACTERS]
        if skipped := len(sents) - len(usable):
            message = f"{skipped:,} of {len(sents):,} sentences are blank or too long, and get None"
            warnings.warn(message, stacklevel=2)
        graphs: list[str | None] = [None] * len(sents)
        is_quiet = self.disable_progress if disable_progress is None else disable_progress
        with tqdm(total=len(usable), unit="sentence", disable=is_quiet) as bar:
            for start in range(0, len(usable), _PARSED_AT_ONCE):
                places = usable[start : start + _PARSED_AT_ONCE]
                texts = [sents[place] for place in places]
                entries = parse(texts, model=self._folder, split=False, device=self._device)
                for place, entry in zip(places, entries, strict=True):
                    graphs[place] = entry if add_metadata else entry.partition("\n")[2]
                bar.update(len(places))
        return graphs

    def parse_spans(self, spans: Iterable[Any], add_metadata: bool = True) -> list[str | None]:
        """Parse spaCy's spans, such as `doc.sents`."""
        return self.parse_sents([span.text.strip() for span in spans], add_metadata)


def load_gtos_model(
    model_dir: _Folder = None,
    model_fn: str | None = None,
    *,
    device: object = None,
    batch_size: int | None = None,
    num_beams: int | None = None,
    num_ret_seq: int = 1,
    disable_progress: bool = True,
    **others: object,
) -> GtosModel:
    """Load a generator: a built-in one, one of fairseq-amr's, or a folder of amrlib's T5.

    `num_beams` defaults to the beam that is stored with the model. `model_fn` matters only if it
    names a fairseq checkpoint in `model_dir`. Any other keyword gets a warning.
    """
    _warn_of(others)
    model = load(_model_path(model_dir, model_fn), device=_device_name(device))
    return GtosModel(model, batch_size, num_beams, num_ret_seq, disable_progress)


def load_stog_model(
    model_dir: _Folder = None,
    model_fn: str | None = None,
    *,
    device: object = None,
    batch_size: int | None = None,
    num_beams: int | None = None,
    disable_progress: bool = True,
    **others: object,
) -> StogModel:
    """Load a parser: the built-in one, or one of fairseq-amr's. amrlib's own are refused.

    A parser chooses its own batches and search, so `batch_size` and `num_beams` have no effect.
    """
    _warn_of(others)
    if model_dir is not None and Path(model_dir, "amrlib_meta.json").is_file():
        advice = "call load_stog_model() with no folder to use the built-in parser"
        raise ModelError(f"{os.fspath(model_dir)}: amrlib's parsers cannot be run here; {advice}")
    path, name = _model_path(model_dir, model_fn), _device_name(device)
    load_parser(path, device=name)  # a bad folder fails here, and a good one stays open
    return StogModel(path, name, disable_progress)


def setup_spacy_extension() -> None:
    """Give spaCy's documents and spans `._.to_amr()`, which uses the built-in parser."""
    from spacy.tokens import Doc, Span  # type: ignore[import-not-found, unused-ignore]

    parser = StogModel()
    Doc.set_extension("to_amr", method=lambda doc: parser.parse_spans(doc.sents), force=True)
    Span.set_extension("to_amr", method=lambda span: parser.parse_spans([span]), force=True)


def _with_own_tense(graphs: Sequence[str | penman.Graph]) -> list[str | penman.Graph]:
    hinted = [with_hints_from_sentence(each) for each in graphs]
    if lacking := hinted.count(None):
        count = f"{lacking:,} of {len(graphs):,} graphs"
        warnings.warn(f"use_tense: {count} have no ::snt to take a tense from", stacklevel=3)
    return [new or old for new, old in zip(hinted, graphs, strict=True)]


def _model_path(model_dir: _Folder, model_fn: str | None) -> _Folder:
    if model_dir is not None and model_fn is not None and model_fn.endswith(".pt"):
        return Path(model_dir, model_fn)
    return model_dir


def _device_name(device: object) -> str | None:
    """amrlib takes whatever torch does: a name, a `torch.device` or the number of a GPU."""
    return None if device is None else f"cuda:{device}" if isinstance(device, int) else str(device)


def _warn_of(keywords: Mapping[str, object]) -> None:
    """amrlib ignores the keywords that it does not know, so they cannot be an error here."""
    if keywords:
        warnings.warn(f"these keywords have no effect: {', '.join(keywords)}", stacklevel=3)
