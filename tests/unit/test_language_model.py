import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import DATA

from fairseq_amr.corpus.files import read_lines
from fairseq_amr.errors import InputError
from fairseq_amr.systems.statistical.lm.arpa import arpa_lines, read_arpa
from fairseq_amr.systems.statistical.lm.kneser_ney import estimate
from fairseq_amr.systems.statistical.lm.model import END, START, UNKNOWN
from fairseq_amr.systems.statistical.plain_text import read_sentences

KENLM = DATA / "kenlm"

sentences = st.lists(st.sampled_from("abcde"), max_size=7)
texts = st.lists(sentences, min_size=1, max_size=30)


def split(path):
    return [line.split() for line in read_lines(path)]


@given(texts, st.integers(1, 4), st.lists(st.sampled_from("abcdez"), max_size=4))
def test_the_next_words_probabilities_sum_to_one(text, order, prefix):
    model = estimate(text, order)
    _, context = model.extend((START,), tuple(prefix))
    words = {word for sentence in text for word in sentence} | {END, UNKNOWN}
    assert sum(math.exp(model.extend(context, (word,))[0]) for word in words) == pytest.approx(1)


@given(texts, st.integers(1, 4), sentences)
def test_arpa_keeps_the_model(text, order, sentence):
    model = estimate(text, order)
    again = read_arpa(arpa_lines(model), "test")
    assert again.sentence(sentence) == pytest.approx(model.sentence(sentence), abs=1e-3)


def test_every_probability_and_the_perplexity_are_kenlms():
    ours = estimate(split(KENLM / "train.txt"), order=3)
    theirs = read_arpa(read_lines(KENLM / "lmplz.arpa"), "lmplz.arpa")
    for model in (ours, theirs):
        del model.probabilities[START,]  # never predicted, so each tool has its own custom
    assert ours.probabilities == pytest.approx(theirs.probabilities, abs=1e-4)
    assert ours.backoffs == pytest.approx(theirs.backoffs, abs=1e-4)
    reported = float((KENLM / "query.txt").read_text().split("\n")[0].split()[-1])
    assert ours.perplexity(split(KENLM / "test.txt")) == pytest.approx(reported, rel=1e-5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ngram 2=3", "ngram 2=4", "has 3 2-grams, but its header says 4"),
        ("\ta b", "\ta b c d", r"lm:\d+: not an ARPA entry for a 2-gram"),
        ("ngram ", "", "not a language model in ARPA format"),
    ],
)
def test_a_broken_arpa_file_is_refused(old, new, message):
    text = "\n".join(arpa_lines(estimate([["a", "b"]], 2)))
    with pytest.raises(InputError, match=message):
        read_arpa(text.replace(old, new).split("\n"), "lm")


@pytest.mark.parametrize(
    "text",
    [
        "The otter naps.\nIt is wet.\n",
        "\ufeffThe otter naps.\r\nIt is wet.\r\n\r\n",
        "The otter naps.\n\nIt is wet.\n",
        "<s> the otter naps . </s>\n<s> it is wet . </s>\n",
        "The otter\nnaps.\n\nIt is\nwet.\n",
        "Terms\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\nThe otter naps.\n\n"
        "It is\nwet.\n\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nMore terms",
    ],
)
def test_plain_text_gives_the_same_sentences_however_it_is_laid_out(write, text):
    found = [" ".join(words) for words in read_sentences(write("book.txt", text))]
    assert found == ["the otter naps .", "it is wet ."]
