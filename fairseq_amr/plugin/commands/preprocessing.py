"""The flags of fairseq-preprocess, and whether its text, dictionary and folder go together."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from fairseq_amr.corpus.prepare import GRAPH, TEXT
from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.plugin.commands.flags import COMMON, refuse
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import SETTINGS_FILE, Settings

_VOCABULARY = {"thresholdsrc", "thresholdtgt", "nwordssrc", "nwordstgt", "padding_factor"}
_WORKING = {
    *COMMON,
    *_VOCABULARY,
    *("source_lang", "target_lang", "trainpref", "validpref", "testpref", "align_suffix"),
    *("destdir", "srcdict", "tgtdict", "joined_dictionary", "only_source", "dict_only"),
    *("dataset_impl", "workers"),
}
_FORMATS = ("mmap", "lazy", "cached")
_NOT_IN_THE_TEXT = ("min_count", "sentencepiece", "normalize_inverses")  # settings


def settle_preprocessing(args: Namespace, given: set[str]) -> None:
    refuse(given - _WORKING)
    if (args.source_lang or GRAPH, args.target_lang or TEXT) != (GRAPH, TEXT):
        raise AmrError(f"give -s {GRAPH} -t {TEXT}, for a parser too")
    args.source_lang, args.target_lang = GRAPH, TEXT
    if args.dataset_impl not in _FORMATS:
        raise AmrError(f"--dataset-impl must be one of {', '.join(_FORMATS)}")
    splits = _splits(args)
    if stored := args.srcdict or args.tgtdict:
        refuse(given & _VOCABULARY, "the dictionary is given, and does not change")
        dictionary = _read(stored)
        if args.srcdict and args.tgtdict and not _same(dictionary, _read(args.tgtdict)):
            raise AmrError("graphs and sentences share one dictionary, so give only --srcdict")
        _check_settings(splits, dictionary.settings, stored)
        # Given for both sides, it may replace its own copies in --destdir.
        args.srcdict, args.tgtdict, args.joined_dictionary = stored, stored, False
    elif args.trainpref:
        dictionary, args.joined_dictionary = None, True
        folder = Path(args.trainpref).parent
        _check_vocabulary(args, given, settings := Settings.read(folder))
        _check_settings(splits, settings, str(folder))
    else:
        raise AmrError("give --trainpref to build a dictionary from, or --srcdict")
    _make_room(Path(args.destdir), dictionary, [] if args.dict_only else list(splits))


def _splits(args: Namespace) -> dict[str, Path]:
    """Name each prefix as fairseq will: train, valid, valid1, ..."""
    splits = {"train": Path(args.trainpref)} if args.trainpref else {}
    for name, prefixes in (("valid", args.validpref), ("test", args.testpref)):
        for number, prefix in enumerate(prefixes.split(",") if prefixes else ()):
            splits[f"{name}{number or ''}"] = Path(prefix)
    sides = (GRAPH,) if args.only_source else (GRAPH, TEXT)
    for path in (f"{prefix}.{side}" for prefix in splits.values() for side in sides):
        if not Path(path).is_file():
            raise InputError("not found; write it with `fairseq-amr prepare`", path)
    return splits


def _read(path: str | Path) -> GraphDictionary:
    try:
        return GraphDictionary.load(path)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from None


def _same(one: GraphDictionary, other: GraphDictionary) -> bool:
    return (one.fingerprint, one.settings) == (other.fingerprint, other.settings)


def _check_vocabulary(args: Namespace, given: set[str], settings: Settings) -> None:
    for source, target in (("thresholdsrc", "thresholdtgt"), ("nwordssrc", "nwordstgt")):
        if getattr(args, source) != getattr(args, target):
            refuse(given & {target}, f"both sides share one dictionary; give --{source}")
    if settings.sentencepiece:
        refuse(given & {"nwordssrc"}, "`prepare --sentencepiece` has set the size")


def _check_settings(splits: dict[str, Path], wanted: Settings, whose: str) -> None:
    for folder in dict.fromkeys(prefix.parent for prefix in splits.values()):
        if not (folder / SETTINGS_FILE).exists():
            continue
        for name, value in asdict(Settings.read(folder)).items():
            if name not in _NOT_IN_THE_TEXT and value != getattr(wanted, name):
                cause = (
                    f"was prepared with {name}={value}, and {whose} with {name}={not value}; "
                    "write it again with `fairseq-amr prepare --like` that model or corpus"
                )
                raise InputError(cause, str(folder))


def _make_room(out: Path, dictionary: GraphDictionary | None, splits: list[str]) -> None:
    """Splits can be binarized again, but never so that a folder has two dictionaries' data."""
    for path in filter(Path.exists, (out / f"dict.{side}.txt" for side in (GRAPH, TEXT))):
        if dictionary is None or not _same(dictionary, _read(path)):
            cause = (
                "has a dictionary already, which its data and any checkpoints depend on; keep it "
                f"with --srcdict {path}, or else remove the folder or choose another --destdir"
            )
            raise InputError(cause, str(out))
    for split in splits:  # old sentences or alignments would pass for those of the new graphs
        for kind in ("bin", "idx"):
            for path in out.glob(f"{split}.*{GRAPH}-{TEXT}*.{kind}"):
                path.unlink()
