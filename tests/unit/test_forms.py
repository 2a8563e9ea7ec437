"""A word as a label and the marks of its form."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import parse

from fairseq_amr.english.escape import escape
from fairseq_amr.tokens.forms import apply_forms, mark_forms
from fairseq_amr.tokens.settings import Settings

INFLECT = Settings(inflect=True)


@pytest.mark.parametrize(
    ("label", "text", "marked"),
    [
        ("eat", "it ate", r"it eat \+ed"),
        ("eat", "has eaten", r"has eat \+en"),
        ("kick", "she kicked", r"she kick \+ed"),
        ("kick", "was not kicked", r"was not kick \+en"),
        ("mouse", "mice", r"mouse \+s"),
        ("zorb", "zorbing", r"zorb \+ing"),
        ("good", "better", r"good \+more"),
        ("possible", "impossible", r"possible \+un"),
        ("label", "unlabeled", r"label \+en \+un"),
        ("cell-line", "cell lines", r"cell-line \+apart \+s"),
        ("pick-up", "picks up", r"pick-up \+apart \+s"),
        ("pick-up", "picks it up", r"pick-up \+head \+s it up"),
        ("3", "third", r"3 \+th"),
        ("1500", "1,500", r"1500 \+commas"),
        ("i", "it is", "it is"),
        ("Ada", "Adas", "Adas"),
    ],
)
def test_a_form_of_a_label_is_marked(label, text, marked):
    assert mark_forms(text.split(), {label}) == marked.split()


def test_a_word_that_is_a_label_itself_stays():
    assert mark_forms(["building"], {"build", "building"}) == ["building"]


WORDS = ["go", "went", "goes", "give", "gave", "up", "give-up", "2", "two", "dna", "DNA", r"\+ed"]
words = st.one_of(st.sampled_from(WORDS), st.text("aeiy-0s \\+", max_size=5))


@given(st.lists(words, max_size=8), st.sets(words, max_size=5))
def test_marks_lose_nothing(sentence, labels):
    tokens = list(map(escape, sentence))
    assert apply_forms(mark_forms(tokens, labels)) == tokens


def test_a_mark_never_alters_a_name_or_a_number():
    tokens = r"\+ed Oslo \+ed 2024 \+word 13 \+month 007 \+commas ￭, \+s Anne-Marie \+apart \+ly"
    assert INFLECT.finish(tokens.split()) == "Oslo 2024 13 007, Anne-Marie"


def test_a_sentence_survives_with_its_capitals():
    sentence = "Wolves devoured two figs in May."
    graph = parse("(d / devour-01 :ARG0 (w / wolf) :ARG1 (f / fig :quant 2) :month 5)")
    tokens = INFLECT.sentence_tokens(sentence, graph)
    assert " ".join(tokens) == r"⇧ wolf \+s devour \+ed 2 \+word fig \+s in ⇧ 5 \+month ￭."
    assert INFLECT.finish(tokens) == sentence
