import pytest
from support.graphs import parse

from fairseq_amr.english.articles import with_fitting_articles
from fairseq_amr.faithful.faults import Judge


@pytest.mark.parametrize(
    "phrase",
    [
        *("an antibiotic", "an umbrella", "an unhappy end", "an honest man", "an hour"),
        *("an American car", "a European", "a Swiss watch"),
        *("a eulogy", "a one-way street", "a user", "a hotel", "a storm", "a year"),
    ],
)
def test_either_article_becomes_the_right_one(phrase):
    for article in ("a", "an"):
        wrong = f"It is {article} {phrase.partition(' ')[2]}."
        assert with_fitting_articles(wrong) == f"It is {phrase}."


@pytest.mark.parametrize(
    "sentence",
    [
        *("We saw a unit and an unimportant one.", "It is a url, an mRNA, an x-ray or an mpeg."),
        *("Vitamin A offers much.", "Take type a and type b.", "It is Frankfurt an der Oder."),
    ],
)
def test_what_spelling_does_not_settle_is_left(sentence):
    assert with_fitting_articles(sentence) == sentence


def test_the_search_mends_an_article_at_no_cost():
    judge = Judge(parse("(s / swim-01 :ARG0 (o / otter))"))
    assert judge.mend("A otter swam.") == judge.mend("An otter swam.")
    with_a_letter = Judge(parse('(e / equal-01 :ARG1 (v / variable :name (n / name :op1 "a")))'))
    assert with_a_letter.mend("Let a equal it.")[0] == "Let a equal it."
