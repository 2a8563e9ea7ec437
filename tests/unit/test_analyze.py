"""`analyze scores` and `analyze concepts`. The graphs and sentences are model-written."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import sacrebleu

from fairseq_amr.cli import analyze
from fairseq_amr.evaluation import plots
from fairseq_amr.evaluation.breakdown import break_down, measure
from fairseq_amr.evaluation.references import read_references
from fairseq_amr.evaluation.scores import METRICS
from fairseq_amr.graph.parser import parse_lines


def shaped(depth, edges, reentrancies):
    """A chain of `depth` edges, then leaves and back-references on the root."""
    chain = "".join(f" :mod (c{i} / link" for i in range(depth)) + ")" * depth
    leaves = "".join(f" :mod (l{i} / leaf)" for i in range(edges - depth - reentrancies))
    return f"(r / root{chain}{leaves}{' :ARG0 c0' * reentrancies})"


# Both sides of every boundary, each with the buckets of Tables 5, 6 and 7 that it falls in.
SHAPES = [
    ((0, 0, 0), (0, 0, 0)),
    ((5, 10, 0), (0, 0, 0)),
    ((6, 11, 1), (1, 1, 1)),
    ((10, 20, 3), (1, 1, 1)),
    ((11, 21, 4), (2, 2, 2)),
    ((2, 25, 2), (0, 2, 1)),
] * 4
REFERENCES = [f"the otter number {n} swam across the cold river at dawn" for n in range(24)]
GOOD = [" ".join(line.split()[: 11 - n % 5]) for n, line in enumerate(REFERENCES)]
POOR = [" ".join(line.split()[4 + n % 3 :]) for n, line in enumerate(REFERENCES)]
MEASURES = ("depth", "edges", "reentrancies")


def corpus(graphs, sentences):
    return "".join(f"# ::snt {s}\n{g}\n\n" for g, s in zip(graphs, sentences, strict=True))


def lines(sentences):
    return "".join(f"{sentence}\n" for sentence in sentences)


@pytest.fixture
def ref(write):
    return write("ref.amr", corpus([shaped(*shape) for shape, _ in SHAPES], REFERENCES))


@pytest.fixture
def scores(cli, write, ref):
    def call(*flags, status=0, names=("good", "poor")):
        files = write("good.txt", lines(GOOD)), write("poor.txt", lines(POOR))
        systems = [f"{name}={file}" for name, file in zip(names, files, strict=True)]
        inputs = ("--ref", ref, "--hyp", *systems, "--bootstrap", 40)
        return cli("analyze", "scores", *inputs, *flags, status=status)

    return call


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        ("(s / snow)", (0, 0, 0)),
        ('(c / city :wiki "Oslo" :name (n / name :op1 "Oslo"))', (2, 2, 0)),
        ("(a / a :ARG0 (b / b :ARG0 (c / c :ARG0 (d / d))) :ARG1 c)", (2, 4, 1)),  # a short cut
        ("(a / a :ARG0 (b / b :ARG0 a :ARG1 b))", (1, 3, 2)),  # a cycle and a loop
        ("(b / boy :ARG0-of (r / run-02) :ARG0-of (s / sing-01))", (1, 2, 0)),
        ("(a / and :op1 (b / box :quant 2) :op2 (c / cup :quant 2))", (2, 4, 0)),
    ],
)
def test_measures(graph, expected):
    assert tuple(measure(parse_lines([(1, graph)])[0]).values()) == expected


def test_each_bucket_scores_as_sacrebleu_scores_its_sentences(scores):
    result = json.loads(scores("--metric", "sacrebleu", "--json").out)
    for axis, name in enumerate(MEASURES):
        for number, bucket in enumerate(result[name]):
            places = [n for n, (_, buckets) in enumerate(SHAPES) if buckets[axis] == number]
            assert bucket["graphs"] == len(places)
            for system, sentences in (("good", GOOD), ("poor", POOR)):
                wanted = sacrebleu.corpus_bleu(
                    [sentences[n] for n in places], [[REFERENCES[n] for n in places]]
                )
                assert bucket["systems"][system]["score"] == pytest.approx(wanted.score, abs=1e-3)


def test_the_whole_agrees_with_the_score_command(scores, cli, ref):
    result = json.loads(scores("--json").out)
    files = ("--hyp", ref.with_name("poor.txt"), "--baseline", ref.with_name("good.txt"))
    wanted = json.loads(
        cli("score", "--ref", ref, *files, "--bootstrap", 40, "--no-ter", "--json").out
    )
    assert result["signature"] == wanted["signatures"]["bleu"]
    assert result["all"]["systems"]["poor"] == {
        "score": wanted["bleu"],
        "interval": wanted["intervals"]["bleu"],
        "p_value": wanted["p_values"]["bleu"],
    }


def test_only_a_bucket_of_ten_graphs_has_an_interval_and_a_star(scores):
    large, small, _ = (b["systems"] for b in json.loads(scores("--json").out)["depth"])
    assert (small["poor"]["interval"], small["poor"]["p_value"]) == (None, None)
    cells = [
        "{:.1f} [{:.1f}, {:.1f}]".format(large["poor"]["score"], *large["poor"]["interval"]),
        f"{large['poor']['score'] - large['good']['score']:+.1f}*",
        f"{small['poor']['score']:.1f} {small['poor']['score'] - small['good']['score']:+.1f} ",
    ]
    rows = [" ".join(row.split()) for row in scores().out.split("\n\n")[1].splitlines()]
    assert rows[:2] == ["depth 0-5 6-10 11+", "graphs 12 8 4"]
    assert rows[3].startswith(f"poor {' '.join(cells)}")


def test_an_empty_bucket_has_no_score(cli, write):
    ref = write("ref", corpus(["(c / chase-01 :ARG0 (f / fox))"], ["The fox chases."]))
    inputs = ("--ref", ref, "--hyp", f"a={write('a', 'A fox.')}", "--bootstrap", 10)
    out = cli("analyze", "scores", *inputs, "--metric", "coverage").out
    assert out.split("\n\n")[1].splitlines()[2].split() == ["a", "0.500", "-", "-"]


def test_the_plot_shows_the_scores_and_intervals(ref):
    systems = {"good": GOOD, "poor": POOR}
    breakdown = break_down(systems, read_references([str(ref)]), metric="bleu", resamples=10)
    figure, result = plots.new_figure(), breakdown.to_json()
    plots.draw(breakdown, figure)
    for panel, name in zip(figure.axes, MEASURES, strict=True):
        cells = [[bucket["systems"][system] for bucket in result[name]] for system in systems]
        points = [list(line.get_ydata()) for line in panel.lines]
        assert points == [[cell["score"] for cell in row] for row in cells]
        bars = [tuple(bar.get_segments()[0][:, 1]) for bar in panel.collections]
        assert bars == [cell["interval"] for row in cells for cell in row if cell["interval"]]


def test_a_plot_takes_any_name_as_plain_text(scores, tmp_path):
    scores("--plot", tmp_path / "new" / "plot.SVG", names=("_first", r"$\nonsense$"))
    svg = (tmp_path / "new" / "plot.SVG").read_text(encoding="utf-8")
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert "_first" in svg and "nonsense" in svg


def test_a_plot_without_matplotlib_names_the_install_command(scores, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    result = scores("--plot", tmp_path / "plot.png", status=1)
    assert 'pip install ".[plot]"' in result.err and not result.out
    assert "depth" in scores().out


def test_the_command_offers_every_metric():
    assert tuple(METRICS) == analyze._METRICS


def test_starting_the_command_line_imports_nothing_heavy():
    code = "import sys, fairseq_amr.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "numpy", "sacrebleu", "torch"} & set(loaded)


@pytest.fixture
def concepts(cli, write):
    def call(graph, reference, *sentences, flags=("--json",)):
        ref = write("ref", corpus(["(s / snow)", graph], ["Snow.", reference]))
        files = [write(f"{n}.txt", lines(["Snow.", each])) for n, each in enumerate(sentences)]
        systems = [f"s{n}={file}" for n, file in enumerate(files)]
        return cli("analyze", "concepts", "--ref", ref, "--hyp", *systems, *flags).out

    return call


EAT = '(e / eat-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ada")) :ARG1 (f / fig))'
TWO_CATS = "(s / see-01 :ARG0 (c / cat) :ARG1 (c2 / cat))"
WASH = "(w / wash-01 :ARG0 (c / cat) :ARG1 c)"
VITRO = "(g / grow-01 :manner (i / in-vitro))"


@pytest.mark.parametrize(
    ("graph", "reference", "sentence", "missing", "repeated"),
    [
        (EAT, "Ada ate no figs.", "Ada did not eat figs.", [], []),
        (EAT, "Ada ate no figs.", "She ate figs.", [("negation", "eat"), ("name", "Ada")], []),
        (EAT, "Ada ate no figs.", "Ada ate no fig, eating figs.", [], [("eat", 2), ("fig", 2)]),
        (EAT, "Ada ate no figs.", "Ada, Ada, Ada ate no figs.", [], [("Ada", 3)]),
        (TWO_CATS, "A cat saw another.", "A cat saw a cat.", [], []),
        (TWO_CATS, "A cat saw another.", "A cat saw a cat cat.", [], [("cat", 3)]),
        (WASH, "The cat washed the same cat.", "The cat washed the cat.", [], []),
        (WASH, "The cat washed itself.", "The cat washed the cat.", [], [("cat", 2)]),
        (VITRO, "It grew in vitro.", "In time it grew in vitro.", [], []),
        (VITRO, "It grew in vitro.", "In vitro it grew in vitro.", [], [("in-vitro", 2)]),
    ],
)
def test_missing_and_repeated_content(concepts, graph, reference, sentence, missing, repeated):
    result = json.loads(concepts(graph, reference, sentence))
    counts = result["systems"]["s0"]
    assert (counts["missing"], counts["repeated"]) == (bool(missing), bool(repeated))
    assert [case["number"] for case in result["cases"]] == [2] * bool(missing or repeated)
    for case in result["cases"]:
        found = case["systems"]["s0"]
        assert [(item["kind"], item["text"]) for item in found["missing"]] == missing
        assert [(item["text"], item["times"]) for item in found["repeated"]] == repeated


def test_the_list_sets_apart_what_the_reference_lacks_too(concepts, tmp_path):
    sentences = ("Ada ate no figs.", "Ada, Ada: no.", "Ada ate nothing.")
    out = concepts(EAT, "Ada ate nothing.", *sentences, flags=())
    assert [" ".join(line.split()) for line in out.splitlines()] == [
        f"{tmp_path / 'ref'}:5: sentence 2",
        "reference Ada ate nothing.",
        "s1 Ada, Ada: no.",
        "missing: eat",
        "missing, as in the reference: fig",
        'repeated: "Ada" (2 times for 1)',
        "s2 Ada ate nothing.",
        "missing, as in the reference: fig",
        "",
        "sentences, of 2 missing though in a reference repeated",
        "s0 0 0 0",
        "s1 1 1 1",
        "s2 1 0 0",
    ]


def test_a_path_with_an_equals_sign_is_not_split(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ref", corpus(["(s / snow)"], ["Snow."]))
    write("lr=1/out", "Snow.\n")
    systems = ("lr=1/out", "fast=lr=1/out")
    result = cli("analyze", "concepts", "--ref", "ref", "--hyp", *systems, "--json")
    assert list(json.loads(result.out)["systems"]) == ["lr=1/out", "fast"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 2, "required: ANALYSIS"),
        ("scores --ref one --hyp one", 1, "one: has plain lines, but this needs the graphs"),
        ("scores --ref ref --hyp one b=two", 1, "two: has 2 lines, but ref has 1 graphs"),
        ("concepts --ref ref --hyp a=lost", 1, "lost: cannot be read"),
        ("scores --ref ref --hyp a=one a=one", 2, "two systems are named 'a'"),
        ("scores --ref ref --hyp =one", 2, "expected FILE or NAME=FILE"),
        ("scores --ref - --hyp a=-", 2, "only once"),
        ("scores --ref ref --hyp one --plot p.gif", 2, ".png, .svg, .pdf"),
    ],
)
def test_bad_calls(cli, write, tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    write("ref", corpus(["(s / snow)"], ["Snow."]))
    write("one", "Snow.\n")
    write("two", "Snow.\nRain.\n")
    result = cli("analyze", *arguments.split(), status=status)
    assert message in result.err and not result.out
