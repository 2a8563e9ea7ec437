"""One tiny model, trained once by the stock commands, for all the tests in this folder."""

from types import SimpleNamespace

import pytest
from demo import write_corpus
from support.commands import TINY, binarize, field, generate, run, train

BY_BLEU = [
    *("--eval-bleu", "--eval-bleu-args", '{"beam": 3}', "--label-smoothing", 0.1, "--dropout", 0.1),
    *("--best-checkpoint-metric", "bleu", "--maximize-best-checkpoint-metric"),
]


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    work = tmp_path_factory.mktemp("trained")
    corpus, saved = work / "corpus", work / "checkpoints"
    write_corpus(corpus, {"train": 480, "valid": 16, "test": 16})
    data = binarize(corpus, work, preprocess=["--workers", 2])
    first = train(data, saved, *TINY, *BY_BLEU, "--max-epoch", 5)
    resumed = train(data, saved, *TINY, *BY_BLEU, "--max-epoch", 8)
    best = saved / "checkpoint_best.pt"
    generated = generate(data, best)
    run("fairseq-amr", "export", best, "--out", work / "model", "--beam", 3)
    return SimpleNamespace(
        work=work,
        corpus=corpus,
        test=corpus / "test" / "demo.amr",
        data=data,
        saved=saved,
        best=best,
        model=work / "model",
        runs=(first, resumed),
        generated=generated,
        sentences=field(generated, "D"),
    )
