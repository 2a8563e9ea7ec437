import random
import re
import string

import pytest
from support.commands import TINY, binarize, field, generate, train

from fairseq_amr.corpus.reader import read_entries

TEMPLATES = [
    ("{text} sleeps.", "(s / sleep-01 :ARG0 {graph})"),
    ("The dog sees {text}.", "(s / see-01 :ARG0 (d / dog) :ARG1 {graph})"),
    ("{text} does not see the cat.", "(s / see-01 :polarity - :ARG0 {graph} :ARG1 (c / cat))"),
    ("I like {text}'s house.", "(l / like-01 :ARG0 (i / i) :ARG1 (h / house :poss {graph}))"),
    ("{text} wants to go.", "(w / want-01 :ARG0 {graph} :ARG1 (g / go-02 :ARG0 p))"),
]
AWKWARD = [
    "Søren Đặng",
    "林小舟",
    "O'Dwyer",
    "MDA-MB-231",
    "iPhone",
    "3,5",
    "</s>",
    "ab@@",
    "A.(B)",
]


def entry(name, chance):
    text, graph = chance.choice(TEMPLATES)
    parts = " ".join(f':op{i} "{part}"' for i, part in enumerate(name.split(), 1))
    person = f"(p / person :name (n / name {parts}))"
    return f"# ::snt {text.format(text=name)}\n{graph.format(graph=person)}\n\n"


def invented(chance):
    words = (
        "".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(chance.randint(1, 2))
    )
    return " ".join(words).title()


@pytest.mark.parametrize(
    ("vocabulary", "architecture"),
    [([], "graph_transformer"), (["--sentencepiece", 400], "graph_transformer_small")],
    ids=["whole words", "pieces"],
)
def test_unseen_names_are_copied_exactly(vocabulary, architecture, write, tmp_path):
    chance = random.Random(0)
    sizes = {"train": 1500, "valid": 20, "test": 200}
    names = {split: [invented(chance) for _ in range(size)] for split, size in sizes.items()}
    names["test"] += AWKWARD
    for split in sizes:
        write(f"corpus/{split}/names.amr", "".join(entry(name, chance) for name in names[split]))

    data = binarize(tmp_path / "corpus", tmp_path, *vocabulary)
    # Without --copy-feedback, a narrower model cannot fit even the training sentences.
    flags = ["--arch", architecture, "--encoder-embed-dim", 64, "--model-dim", 64]
    flags += ["--decoder-layers", 2, "--dropout", 0.1, "--lr", 1e-3, "--max-epoch", 10]
    train(data, tmp_path, *TINY, *flags)
    sentences = field(generate(data, tmp_path / "checkpoint_best.pt", "--beam", 6), "D")

    copied = [
        len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", sentence)) == 1
        for name, sentence in zip(names["test"], sentences, strict=True)
    ]
    assert sum(copied) >= 0.96 * len(copied)
    assert all(copied[-len(AWKWARD) :])
    # The model is confident, so junk that ends early must not crowd the long sentences out.
    references = [each.sentences[0] for each in read_entries(tmp_path / "corpus" / "test")]
    assert sum(map(str.__eq__, sentences, references)) >= 0.96 * len(references)
