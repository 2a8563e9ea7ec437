"""Every file of tests/data/cases gives the result that cases.tsv asks for."""

import csv
import json
import re

import pytest
from support.commands import DATA

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.tokens.settings import Settings

CASES = DATA / "cases"
with (CASES / "cases.tsv").open(encoding="utf-8") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

CAUSES = {
    31: "no '/ concept'",
    32: "no concept after",
    34: "':quant12' has no value",
    35: "'f2' is never defined",
    36: "never closed",
    37: "one ')' too many",
    39: "found 'Loading'",
    40: "no graph",
    41: "second top node",
    43: "not closed",
    44: "double quotes",
    46: "double quotes",
    49: "not PENMAN",
    50: "not PENMAN",
    51: "expected a PENMAN graph",
    53: "re-save the file as UTF-8",
    54: "no graphs in",
    55: "ambiguous",
}


def rows(verdict):
    chosen = [row for row in ROWS if row["verdict"] == verdict]
    return pytest.mark.parametrize("row", chosen, ids=[row["file"] for row in chosen])


def entries(number):
    return list(read_entries(*CASES.glob(f"{number:02}-*")))


def lines(number):
    return [" ".join(Settings().graph_tokens(entry.graph)) for entry in entries(number)]


def test_every_file_has_a_row():
    assert sorted(row["file"] for row in ROWS) == sorted(path.name for path in CASES.glob("*.amr"))


@rows("read")
def test_read(row, cli):
    result = cli("check", CASES / row["file"], "--json")
    records = [json.loads(line) for line in result.out.split("\n")[:-1]]
    assert len(records) == int(row["graphs"])
    kept = [label for record in records for label in record["nodes"]]
    kept += [role for record in records for _, role, _ in record["edges"]]
    for wanted in row["must_keep"].split("|"):
        assert any(wanted in each for each in kept), wanted
    assert ("warning" in result.err) == row["file"].startswith("30")


@rows("refuse")
@pytest.mark.parametrize("command", ["check", "generate", "prepare"])
def test_refuse(row, command, cli, tmp_path):
    path = CASES / row["file"]
    arguments = ["--test", path, "--out", tmp_path] if command == "prepare" else [path]
    result = cli(command, *arguments, status=1)
    (message,) = result.err.splitlines()
    assert re.search(re.escape(str(path)) + (f":({row['line']}): " if row["line"] else ""), message)
    assert CAUSES[int(row["file"][:2])] in message
    assert not result.out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("number", [1, 4, 7, 8, 48])
def test_layouts_of_the_same_entries(number):
    assert [(entry.id, entry.sentences) for entry in entries(number)] == [
        ("a.1", ("The otter naps.",)),
        ("a.3", ("The kettle whistles.",)),
    ]
    assert lines(number) == ["( nap :ARG0 ( otter ) )", "( whistle :ARG0 ( kettle ) )"]


@pytest.mark.parametrize(
    ("number", "sentences"),
    [
        (
            2,
            [
                "Ilka calls grid::reset twice.",
                "Team #4 wins :: again # hooray",
                "Odo smiles :) (mostly",
            ],
        ),
        (12, ["Tamsin did not paint over her barge .", "A wren sings ."]),
        (13, ["The miller grinds barley."]),
        (26, ["Hello!", "* * *", "", "Thanks."]),
        (52, ["The stork flew ."]),
    ],
)
def test_sentences(number, sentences):
    assert [entry.sentences for entry in entries(number)] == [(each,) for each in sentences]


@pytest.mark.parametrize(
    ("number", "index", "line"),
    [
        (11, 0, "( open :ARG0 ( beekeeper ) :ARG1 ( hive ) )"),
        (
            12,
            0,
            "( paint :polarity - :ARG0 ( person :name ( name :op1 Tamsin ) ) "
            ":ARG1 ( barge :poss #2 ) )",
        ),
        (12, 1, "( sing :ARG0 ( wren ) )"),
        (18, 2, "( drift :ARG1 ( run :mod 2031-04 ) :extent 1e-3 )"),
        (19, 2, "( laugh :ARG0 ( person :name ( name :op1 Brisa ) ) )"),
        (20, 1, "( clause :mod i )"),
        (20, 2, "( sign :ARG0 ( i ) :ARG1 ( it ) :mod #1 )"),
        (21, 0, "( hope :ARG1 ( rest :ARG1 ( juggler ) ) :ARG0 #2 )"),
        (21, 1, "( admire :ARG0 ( potter ) :ARG1 ( know :ARG1 #1 :ARG2 #0 ) )"),
        (21, 2, "( echo :ARG1 #0 )"),
        (22, 1, "( boat :mod ( old ) :mod ( green ) :name ( name :op1 Bolo :op2 Bolo ) )"),
        (23, 0, "( basket :consist-of ( willow ) )"),
        (25, 2, "( person :name ( name :op1 Marit :op2 Oyelaran ) )"),
        (30, 1, "( eat :ARG0 ( pilot ) :ARG1 ( pear ) )"),
        (42, 1, "( row :ARG0 ( person :name ( name :op1 Nessa :op2 Holt ) ) )"),
    ],
)
def test_model_input(number, index, line):
    assert lines(number)[index] == line


def test_quoted_letters_are_constants_even_where_a_variable_has_that_name():
    constants = [node.label for node in entries(20)[0].graph.nodes if node.constant]
    assert constants == ["a", "n"]


def test_numbered_roles_are_in_numeric_order():
    name = " ".join(node.label for node in entries(25)[1].graph.nodes if node.constant)
    assert name == "The Grand Old Society of Eel Wardens of the Lower Fen"


def test_role_case_makes_no_difference():
    assert len(set(lines(27))) == 1
