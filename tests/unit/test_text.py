import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import labels, parse

from fairseq_amr.english.escape import escape, unescape
from fairseq_amr.english.words import join_words, split_words
from fairseq_amr.graph.line import is_word
from fairseq_amr.tokens.settings import Settings


@given(st.one_of(labels, st.text()))
def test_an_escaped_word_is_one_plain_token(word):
    token = escape(word)
    assert token.split() == [token]
    assert is_word(token)
    assert unescape(token) == word


@given(
    st.lists(st.one_of(labels, st.sampled_from([" ", "The", "'s", "İs", "ǅa", "1,5"]))), st.data()
)
def test_splitting_into_words_is_reversible(parts, data):
    sentence = " ".join("".join(parts).split())
    protected = data.draw(st.sets(st.sampled_from(parts))) if parts else set()
    assert join_words(split_words(sentence, protected)) == sentence


@pytest.mark.parametrize(
    "label",
    ["O'Dwyer", "MDA-MB-231", "U.S.", "Salt Marsh (Live)", "06:05", "D:\\maps", "👩‍🌾", ":-("],
)
def test_a_label_stays_one_token_beside_punctuation(label):
    assert escape(label) in split_words(f'See "{label}", then.', {label})


def test_a_capital_never_changes_a_copied_name():
    assert join_words(["⇧", "iPhone", "⇧", "p53", "⇧", "otter"]) == "iPhone p53 Otter"


@pytest.mark.parametrize(
    ("settings", "graph_line", "sentence"),
    [
        (Settings(), "( nap :ARG0 ( cat :name Ada ) )", "Ada's cat didn't nap (much)."),
        (Settings(keep_senses=True), "( nap-01 :ARG0 ( cat :name Ada ) )", None),
        (
            Settings(lowercase=True),
            "( nap :ARG0 ( cat :name ada ) )",
            "ada 's cat didn 't nap ( much ) .",
        ),
    ],
)
def test_settings(settings, graph_line, sentence):
    graph = parse('(n / nap-01 :ARG0 (c / cat :wiki "Ada_(cat)" :name "Ada"))')
    assert " ".join(settings.graph_tokens(graph)) == graph_line
    for written in ("Ada's cat didn't nap (much).", "Ada 's cat did n't nap ( much ) ."):
        finished = settings.finish(settings.sentence_tokens(written, graph))
        assert finished == (sentence or "Ada's cat didn't nap (much).")
