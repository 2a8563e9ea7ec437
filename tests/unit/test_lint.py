"""`check --lint`."""

import pytest
from support.graphs import parse

from fairseq_amr.evaluation.lint import lint


@pytest.mark.parametrize(
    ("graph", "sentence", "findings"),
    [
        (
            "(g / give-up-07 :ARG0 (i / i) :time (d / date-entity :month 5))",
            "I gave up in May.",
            [],
        ),
        ("(s / sleep-77)", "", ["sleep-77 is no PropBank roleset"]),
        ("(s / sleep :ARG0 (i / i))", "", ["sleep has :ARG0, but no sense number"]),
        ("(i / i :ARG0-of (s / see-01 :ARG0 (c / cat)))", "", ["see-01 has :ARG0 twice"]),
        (
            "(h / have-part-91 :ARG0 (c / car) :ARG2 (r / roof))",
            "",
            ["have-part-91 has no :ARG0; it takes :ARG1, :ARG2"],
        ),
        ("(h / have-rel-role-91 :ARG0 (i / i))", "", ["have-rel-role-91 needs :ARG2 or :ARG3"]),
        (
            "(d / date-entity :month 13 :weekday (j / june))",
            "",
            [
                ":month must be a number from 1 to 12, not 13",
                ":weekday must be a day such as monday, not june",
            ],
        ),
        ("(w / war :year 1914)", "", [":year belongs on a date-entity, not on war"]),
        (
            '(s / sing-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ada")))',
            "Oslo sings twice.",
            [
                "only the graph has the negation of sing",
                "only the graph has the name Ada",
                "only the sentence has the name Oslo",
                "only the sentence has the number twice",
            ],
        ),
    ],
)
def test_findings(graph, sentence, findings):
    assert lint(parse(graph), [sentence]) == findings


def test_the_command_names_each_line_and_fails(cli, write):
    path = write(
        "a.amr", "# ::snt Sleep.\n(s / sleep-01)\n\n# ::snt Do not sleep.\n(s / sleep-01)\n"
    )
    assert cli("check", path).out == "2 graphs, no errors\n"
    result = cli("check", "--lint", path, status=1)
    assert result.err == f"error: {path}:5: only the sentence has the negation not\n"
