"""The text that a pretrained model reads. Stored models depend on its exact wording."""

import pytest
from support.graphs import parse
from word_tables import role_name

from fairseq_amr.systems.pretrained.linearization import as_penman
from fairseq_amr.systems.pretrained.outline import outline


def written(graph, sentence=""):
    return " ".join(each.text for each in outline(parse(graph), sentence))


def country(name):
    return f'(c / country :name (n / name :op1 "{name}"))'


def from_now(way, start="now"):
    span = "(t / temporal-quantity :quant 2 :unit (d / day))"
    return f"(p / pay-01 :time (w / {way} :op1 (n / {start}) :quant {span}))"


@pytest.mark.parametrize(
    ("graph", "text"),
    [
        ("(s / sleep-01 :ARG0 (i / i) :polarity - :tense past)", "past not sleep ( agent: I)"),
        ("(w / wait-01 :polite + :mode imperative)", "command please wait"),
        ("(r / rain-01 :polarity (a / amr-unknown))", "question rain"),
        (f"(e / export-01 :ARG2 {country('Peru')})", "export ( to importer: country named Peru)"),
        (
            "(p / possible-01 :ARG1 (g / go-02 :ARG4 (t / town)))",
            "possible ( subject: go ( to: town))",
        ),
        ("(x / zorp-01 :ARG1 (a / ant) :ARG3 (b / bee))", "zorp ( object: ant role 3: bee)"),
        ("(p / person :ARG0-of (t / teach-01))", "person ( agent of: teach)"),
        ("(s / stay-01 :ARG1-of (c / cause-01 :ARG0 (r / rain-01)))", "stay ( because: rain)"),
        ("(r / rain-01 :ARG0-of (c / cause-01 :ARG1 (s / stay-01)))", "rain ( so: stay)"),
        (
            "(s / stay-01 :ARG1-of (c / cause-01 :polarity - :ARG0 (r / rain-01)))",
            "stay ( result of: not cause ( reason: rain))",
        ),
        ("(a / and :op2 (f / fig) :op1 (p / pear) :time (n / now))", "and ( pear; fig when: now)"),
        (f"(w / wine :mod {country('France')})", "wine ( kind: French)"),
        ("(r / rise-01 :extent (p / percentage-entity :value 2))", "rise ( extent: 2 percent)"),
        ('(d / date-entity :time "16:00" :mod (s / sharp))', "4 p.m. ( kind: sharp)"),
        (from_now("after"), "pay ( when: in two days)"),
        (from_now("before"), "pay ( when: two days ago)"),
        (from_now("before", "noon"), "pay ( when: before ( noon amount: two days))"),
        ("(w / wash-01 :ARG0 (c / cat) :ARG1 c)", "wash ( agent: cat object: same cat)"),
        (
            "(s / see-01 :ARG0 (c / cat) :ARG1 (d / cat :poss c))",
            "see ( agent: cat A object: cat ( owner: same cat A))",
        ),
    ],
)
def test_a_graph_is_outlined(graph, text):
    assert written(graph) == text


@pytest.mark.parametrize(
    ("sentence", "text"),
    [
        ("It took 5 years.", "5 years"),
        ("It took 15 years.", "five years"),
        ("a five-year plan", "five years"),
    ],
)
def test_in_training_a_literal_is_worded_as_in_the_sentence(sentence, text):
    assert written("(t / temporal-quantity :quant 5 :unit (y / year))", sentence) == text


def test_penman_has_the_variables_that_annotators_choose():
    text = '(w / want-01 :ARG0 (b / boy :name (n / name :op1 "Bo")) :ARG1 (b2 / buy-01 :ARG0 b))'
    assert [each.text for each in as_penman(parse(text))] == [text]


@pytest.mark.parametrize(
    ("tag", "note", "name"),
    [
        ("GOL", "benefactive", "for"),
        ("DIR", "seller (if known)", "from seller"),
        ("GOL", "entity given to", "entity given to"),
        ("PRD", "attribute of arg1", "as"),
        ("VSP", "the price paid, or other cost", "price paid"),
    ],
)
def test_a_role_is_named_by_the_start_of_propbanks_note(tag, note, name):
    assert role_name(tag, note) == name
