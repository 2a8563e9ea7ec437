"""The built-in parser and the check of relations, on sentences that are in no corpus."""

import json

import pytest
from support.commands import DATA
from support.graphs import parse as graph_of

import fairseq_amr
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.evaluation.graph_match import smatch_of
from fairseq_amr.evaluation.lint import lint

pytest.importorskip("transformers")


def person(variable, name):
    return f'({variable} / person :name ({variable}n / name :op1 "{name}"))'


SUING = f"(s / sue-02 :ARG0 {person('i', 'Ilka')} :ARG1 {person('o', 'Odo')})"
PROMISING = "(p / promise-01 :ARG0 (b / baker) :ARG2 (c / come-01 :ARG1 b :polarity -))"
COUNTING = "(c / chase-01 :ARG0 (g / goose :quant 3) :ARG1 (f / fox :quant 5))"
CAUSING = (
    "(c / cause-01 :ARG0 (l / leave-11 :ARG0 (p / pilot)) :ARG1 (s / cry-02 :ARG0 (n / nurse)))"
)
RIGHT_AND_WRONG = [
    (SUING, "Ilka sued Odo.", "Odo sued Ilka."),
    (SUING, "Odo was sued by Ilka.", "Ilka was sued by Odo."),
    (SUING.replace("sue-02", "sue"), "Ilka is suing Odo.", "Odo is suing Ilka."),
    (PROMISING, "The baker promised not to come.", "The baker did not promise to come."),
    (COUNTING, "Three geese chased five foxes.", "Five geese chased three foxes."),
    (CAUSING, "The nurse cried because the pilot left.", "The pilot left because the nurse cried."),
]


@pytest.mark.parametrize(("graph", "right", "wrong"), RIGHT_AND_WRONG)
def test_the_same_words_in_other_relations_are_doubted(graph, right, wrong):
    passed, failed = fairseq_amr.verify([graph, graph], [right, wrong])
    assert passed.faithful
    assert failed.doubted
    assert not failed.faithful
    assert passed.checks == failed.checks == ("words", "relations")


def test_a_doubt_names_its_edge_in_the_users_own_node_numbers():
    suing = f"(s / sue-02 :tense past :ARG0 {person('i', 'Ilka')})"
    graph = f'(o / person :wiki - :name (n / name :op1 "Odo") :ARG1-of {suing})'
    (report,) = fairseq_amr.verify([graph], ["Odo, who sued Ilka"])
    message = ":ARG0 of sue-02 is Ilka, but the sentence makes it Odo"
    assert {"source": 4, "role": ":ARG0", "target": 6, "message": message} in report.to_json()[
        "doubted"
    ]


def test_words_are_checked_too():
    lacking, empty = fairseq_amr.verify([COUNTING] * 2, ["Three geese chased the foxes.", ""])
    assert [each.text for each in lacking.unsaid] == ["5"]
    assert not (lacking.faithful or empty.faithful)


def test_a_pair_is_judged_alone_as_among_others():
    graphs, _, sentences = zip(*RIGHT_AND_WRONG, strict=True)
    alone = [fairseq_amr.verify([g], [s])[0] for g, s in zip(graphs, sentences, strict=True)]
    assert fairseq_amr.verify(graphs, sentences) == alone


def test_the_report_on_a_huge_graph_says_that_only_words_were_checked(cli, write):
    items = " ".join(f":op{n} (x{n} / owl)" for n in range(1, 250))
    result = cli("verify", write("a.amr", f"# ::snt Cats.\n(a / and {items})"), "--json", status=1)
    assert json.loads(result.out)["checks"] == ["words"]
    assert "too large" in result.err


def test_the_command_judges_own_sentences_or_given_ones(cli, write):
    file = write(
        "a.amr", f"# ::snt Ilka sued Odo.\n{SUING}\n\n# ::id x\n# ::snt Ilka sued Odo.\n{SUING}"
    )
    assert cli("verify", file).out == ""
    hyp = write("hyp.txt", "Odo was sued by Ilka.\nOdo sued Ilka.\n")
    (line,) = cli("verify", file, "--hyp", hyp, status=1).out.splitlines()
    assert line.startswith(f"{file}:6: ")
    assert ":ARG0 of sue-02 is Ilka, but the sentence makes it Odo" in line
    lines = cli("verify", file, "--hyp", hyp, "--json", status=1).out.splitlines()
    assert [(r["id"], r["faithful"]) for r in map(json.loads, lines)] == [
        (None, True),
        ("x", False),
    ]


def test_the_command_goes_on_past_the_broken_graph_that_generate_did(cli, write, tmp_path):
    table = write("a.csv", 'amr\n(b / broken\n"(s / sleep-01 :ARG0 (c / cat))"\n')
    said = tmp_path / "said.csv"
    cli("generate", table, "--format", "csv", "-o", said, "--keep-going", status=1)
    assert cli("verify", table, "--hyp", said, status=1).out == ""
    result = cli("verify", table, "--hyp", said, "--keep-going", "--json", status=1)
    broken, sound = map(json.loads, result.out.splitlines())
    assert (broken["faithful"], sound["faithful"]) == (False, True)
    assert "a.csv:2" in broken["error"]
    assert "1 of 2 sentences pass" in result.err


def test_the_command_refuses_what_it_cannot_pair(cli, write):
    file = write("a.amr", SUING)
    assert "a.amr:1: the graph has no" in cli("verify", file, status=1).err
    assert "has 2 lines" in cli("verify", file, "--hyp", write("h.txt", "A.\nB.\n"), status=1).err


def test_verify_refuses_bad_arguments():
    with pytest.raises(InputError, match="1 graphs but 2 sentences"):
        fairseq_amr.verify([SUING], ["A.", "B."])
    with pytest.raises(InputError, match=r"graphs\[1\]"):
        fairseq_amr.verify([SUING, "(a / b"], ["A.", "B."])
    with pytest.raises(ModelError, match="only a biaffine_parser"):
        fairseq_amr.verify([SUING], ["A."], parser=DATA / "stored" / "parser-v4" / "model")


def test_the_built_in_parser_reads_a_paragraph(cli, write):
    graphs, sentences, _ = zip(*(RIGHT_AND_WRONG[n] for n in (0, 3, 4)), strict=True)
    entries = cli("parse", write("text.txt", " ".join(sentences))).out.strip().split("\n\n")
    assert entries == fairseq_amr.parse(sentences)
    parses = list(map(graph_of, entries))
    assert not any(lint(each, []) for each in parses)
    assert smatch_of(zip(parses, map(graph_of, graphs), strict=True)).smatch > 0.85
