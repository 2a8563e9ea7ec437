import json
import unicodedata

import pytest
import sacrebleu
from sacremoses import MosesTokenizer
from support.graphs import parse

from fairseq_amr.grounding.matcher import Matcher

REFERENCES = ["The old otter naps in the sun.", "(Ada) didn't sell 3 kettles, I hear.", "It snows."]
HYPOTHESES = ["the old otter sleeps in the sun.", "Ada didn't sell kettles, I hear.", ""]
GRAPHS = [
    "(n / nap-01 :ARG0 (o / otter :mod (o2 / old)) :location (s / sun))",
    '(s / sell-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ada")) '
    ":ARG1 (k / kettle :quant 3))",
    "(s / snow-01)",
]
AMR = "".join(f"# ::snt {s}\n{g}\n\n" for s, g in zip(REFERENCES, GRAPHS, strict=True))


def text(lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture
def score(cli, write):
    def call(references, hypotheses, *flags):
        paths = [write(f"ref{i}", content) for i, content in enumerate(references)]
        hyp = write("hyp", text(hypotheses))
        return json.loads(cli("score", "--ref", *paths, "--hyp", hyp, "--json", *flags).out)

    return call


def test_scores_equal_the_libraries_own(score):
    scores = score([AMR], HYPOTHESES)
    moses = MosesTokenizer("en")
    hypotheses, references = (
        [moses.tokenize(line.lower(), escape=False, return_str=True) for line in side]
        for side in (HYPOTHESES, REFERENCES)
    )
    expected = {
        "bleu": sacrebleu.corpus_bleu(hypotheses, [references], tokenize="none").score,
        "sacrebleu": sacrebleu.corpus_bleu(HYPOTHESES, [REFERENCES]).score,
        "chrf++": sacrebleu.corpus_chrf(HYPOTHESES, [REFERENCES], word_order=2).score,
        "ter": sacrebleu.corpus_ter(HYPOTHESES, [REFERENCES]).score,
        "coverage": 7 / 10,  # nap, 3 and snow are missing
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-3)
    assert all(low < scores[name] < high for name, (low, high) in scores["intervals"].items())
    assert scores["intervals"]["coverage"][1] <= 1
    assert "case:lc|eff:no|tok:moses" in scores["signatures"]["bleu"]
    assert "case:mixed|eff:no|tok:13a" in scores["signatures"]["sacrebleu"]


def test_plain_lines_and_json_score_as_penman_does(score):
    expected = score([AMR], HYPOTHESES)
    plain = score([text(REFERENCES)], HYPOTHESES)
    assert (plain["bleu"], plain["coverage"]) == (expected["bleu"], None)
    records = [{"amr": g, "sent": s} for s, g in zip(REFERENCES, GRAPHS, strict=True)]
    assert score([json.dumps(records, indent=1)], HYPOTHESES) == expected


def test_several_references_from_files_or_from_repeated_lines(score):
    hypotheses = [HYPOTHESES[0], *REFERENCES[1:]]
    assert score([AMR], hypotheses)["bleu"] < 90
    assert score([text(hypotheses), AMR], hypotheses)["bleu"] == 100
    scores = score([f"# ::snt {HYPOTHESES[0]}\n{AMR}"], hypotheses)
    assert scores["bleu"] == 100
    assert "nrefs:var" in scores["signatures"]["bleu"]


def test_the_paired_test_tells_a_difference_from_a_tie(score, write):
    worse = write("worse", text(HYPOTHESES * 20))
    better = score([AMR * 20], REFERENCES * 20, "--baseline", worse)
    assert better["baseline"]["bleu"] < better["bleu"] == 100
    assert max(better["p_values"].values()) < 0.01
    assert set(score([AMR * 20], HYPOTHESES * 20, "--baseline", worse)["p_values"].values()) == {1}


def test_meteor_names_its_implementation(score):
    scores = score(["otters nap daily\n"], ["otter naps"], "--meteor")
    precision, recall, fragmentation = 1, 2 / 3, 1 / 2
    f_mean = precision * recall / (0.9 * precision + 0.1 * recall)
    assert scores["meteor"] == pytest.approx(100 * f_mean * (1 - 0.5 * fragmentation**3), abs=1e-3)
    assert "impl:nltk" in scores["signatures"]["meteor"]


@pytest.mark.parametrize("graphs", ["(A / boy :mod (B / big))", "(a / boy) (b / girl)"])
def test_graphs_without_sentences_are_not_taken_for_text(graphs, cli, write):
    result = cli("score", "--ref", write("ref", graphs), "--hyp", write("hyp", "a\n"), status=1)
    assert "no ::snt" in result.err


def test_blank_lines_after_plain_references_are_no_references(score):
    assert score([text(REFERENCES) + "\n \n"], [*HYPOTHESES, ""]) == score(
        [text(REFERENCES)], HYPOTHESES
    )
    short = text([*HYPOTHESES, ""])  # its third line is empty, and the graphs need it
    assert score([short, AMR], REFERENCES)["sentences"] == 3


@pytest.mark.parametrize("decomposed", ["graph", "reference", "hypothesis"])
def test_composed_and_decomposed_accents_score_the_same(score, cli, write, decomposed):
    texts = dict.fromkeys(("reference", "hypothesis"), "Zoë met René in the café.")
    texts["graph"] = (
        '(m / meet-03 :ARG0 (p / person :name (n / name :op1 "Zoë")) :location (c / café))'
    )

    def results():
        amr = "# ::snt {reference}\n{graph}\n".format(**texts)
        files = ["--ref", write("ref", amr), "--hyp", write("hyp", texts["hypothesis"])]
        faults = json.loads(cli("analyze", "concepts", *files, "--json").out)["cases"]
        return score([amr], [texts["hypothesis"]], "--meteor") | {"faults": faults}

    expected = results()
    texts[decomposed] = unicodedata.normalize("NFD", texts[decomposed])
    found = results()
    assert "unicode" not in str(expected.pop("signatures"))
    changed = "coverage" if decomposed == "graph" else "sacrebleu"
    assert "|unicode:nfc|" in found.pop("signatures")[changed]
    assert found == expected
    assert [found[key] for key in ("bleu", "chrf++", "ter", "coverage")] == [100, 100, 0, 1]


def test_differing_line_counts_give_both(cli, write):
    result = cli("score", "--ref", write("ref", AMR), "--hyp", write("hyp", "a\nb\n"), status=1)
    assert "has 2 lines" in result.err
    assert "has 3 graphs" in result.err


@pytest.mark.parametrize(
    ("graph", "sentence", "missing"),
    [
        ("(g / go-02 :ARG0 (m / mouse))", "The mice went.", []),
        ("(d / decide-01 :manner (q / quick-02))", "A decision came quickly.", []),
        ("(c / cat :mod (a / art))", "A catalogue of articles.", ["cat", "art"]),
        ("(g / give-up-07 :ARG0 (i / i))", "I gave it up.", []),
        ('(c / city :wiki "X" :name (n / name :op1 "New" :op2 "York"))', "York", ["New York"]),
        ('(c / country :name (n / name :op1 "Italy"))', "Italian", []),
        ('(c / person :name (n / name :op1 "Ann"))', "Annual", ["Ann"]),
        ("(a / and :op1 26 :op2 1500 :op3 2000000)", "twenty-six, 1,500 and 2 million", []),
        ("(a / and :op1 2 :op2 5 :op3 -7)", "25, 2.5 and 7", ["2", "5", "-7"]),
        ("(d / date-entity :month 3 :day 2)", "March 2nd", []),
        ("(h / happy-01 :polarity -)", "Unhappy.", []),
        ("(h / happy-01 :polarity -)", "Happy inside.", ["happy"]),
        (
            "(k / know-01 :polarity - :ARG1 (s / sing-01 :polarity -))",
            "I don't know he sings.",
            ["sing"],
        ),
    ],
)
def test_what_is_left_unsaid(graph, sentence, missing):
    assert [item.text for item in Matcher(parse(graph)).match(sentence).unsaid()] == missing
