"""The biaffine parser through the stock commands, as `recipes/parser/run.sh` runs them."""

from support import parsers
from support.commands import binarize, train

import fairseq_amr


def test_training_goes_on_from_a_stored_parser(cli, write, tmp_path):
    network, task, pairs = parsers.new_parser(parsers.write_encoder(tmp_path / "base"))
    parsers.train(network, task, pairs, 60)
    start, model = parsers.stored(network, tmp_path / "start"), tmp_path / "model"
    gold = "".join(f"# ::snt {text}\n{graph}\n\n" for text, graph in parsers.PAIRS.items())
    for split in ("train", "valid", "test"):
        write(f"corpus/{split}/gold.amr", gold)
    flags = ["--align-suffix", "align", "--srcdict", start / "dictionary.txt"]
    data = binarize(
        tmp_path / "corpus", tmp_path, "--like", start, "--align", "auto", preprocess=flags
    )
    flags = ["--init-model", start, "--state-cache", tmp_path / "states", "--lr", 1e-5]
    train(data, tmp_path / "saved", "--arch", "biaffine_parser", "--max-update", 1, *flags)
    cli("export", tmp_path / "saved" / "checkpoint_last.pt", "--out", model)

    texts = list(parsers.PAIRS)
    assert fairseq_amr.parse(texts, model=model) == fairseq_amr.parse(texts, model=start)
    assert (tmp_path / "states").stat().st_size
    assert str(tmp_path / "states") not in (model / "manifest.json").read_text()
