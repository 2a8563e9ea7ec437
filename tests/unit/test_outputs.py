"""The one reader of a system's sentences."""

import json

import pytest

from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import References

SENTENCES = ["An otter naps.", "Use ::id (or\t{x}).", ""]
INFO = "2026-01-05 10:00:00 | INFO | fairseq_cli.generate | loading model(s) from a.pt\n"
RECORDS = [
    {"id": None, "file": "a.amr", "sentence": each, "nbest": [{"sentence": "Another."}]}
    for each in SENTENCES
]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)


def log(*numbers, nbest=1):
    lines = []
    for n in numbers:
        lines += [f"S-{n}\tgraph", f"T-{n}\tThe reference."]
        for sentence in [SENTENCES[n], "Worse."][:nbest]:
            lines += [f"H-{n}\t-0.25\ttoken ised", f"D-{n}\t-2.5e-05\t{sentence}", f"P-{n}\t-0.1"]
    return INFO + "".join(f"{line}\n" for line in lines) + "Generate test with beam=2: BLEU = 9\n"


@pytest.fixture
def read(write):
    def call(content, wanted=3):
        return read_output(write("hyp", content), References("ref", [("Yes.",)] * wanted, None))

    return call


FILES = {
    "plain": "\n".join(SENTENCES) + "\n",
    "jsonl": JSONL,
    "indented": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "array": json.dumps(RECORDS),
    "penman": "".join(f"# ::snt The reference.\n# ::generated {s}\n(a / b)\n\n" for s in SENTENCES),
    "log": log(2, 0, 1),
    "n-best log": log(1, 2, 0, nbest=2),
    "joined shards": log(1) + "\ufeff" + log(2, 0),
    "D lines alone": "".join(f"D-{n}\t-inf\t{SENTENCES[n]}\n" for n in (1, 0, 2)),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_best_sentences_in_order(read, name):
    content = FILES[name]
    assert read(content) == SENTENCES
    assert read("\ufeff" + content.replace("\n", "\r\n") + "\r\n \r\n") == SENTENCES
    assert read("".join(line.rstrip() + "\n" for line in content.splitlines())) == SENTENCES


@pytest.mark.parametrize(
    "sentence",
    [
        "{sighs} No.",
        '{"sentence": "Yes."} is what it sent.',
        "[1]",
        "(Ada) left.",
        "(and/or)",
        "# 1 is best.",
        "# ::generated-by is a field.",
        "D-1 is a visa.",
        "D-1\tis a visa.",
        "D-1\t5\tapples",
    ],
)
def test_a_sentence_that_only_starts_like_a_format_is_text(read, sentence):
    assert read(f"{sentence}\n", 1) == [sentence]
    assert read(f"{sentence}\nNo.\n", 2) == [sentence, "No."]


def test_blank_lines_count_only_where_the_references_need_them(read):
    assert read("\nYes.\n\n\n\n", 2) == ["", "Yes."]
    assert read("\nYes.\n\n\n\n", 4) == ["", "Yes.", "", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("One.\nTwo.\n", "hyp: has 2 lines, but ref has 3 lines"),
        ("One.\n\nTwo.\nThree.\n\n", "has 4 lines"),
        (log(2, 0), "hyp: the log has 2 of 3 sentences, and D-1 is the first .* one shard"),
        (log(1, 0), "has 2 of 3 sentences, and D-2"),
        (log(0, 1, 2) + "D-999999999\t-1.0\tFar.", "has 4 of 1000000000 sentences, and D-3"),
        (log(0, 1, 2) + log(2), "hyp:22: D-2 comes a second time"),
        (INFO * 3, "without the D- lines"),
        ("".join(f"H-{n}\t-0.5\tyes .\n" for n in range(3)), "without the D- lines"),
        (JSONL[:-20], "hyp:3: invalid JSON"),
        ("warning: a role is unknown\n" + JSONL, "hyp:1: invalid JSON"),
        (JSONL * 2, "has 6 sentences"),
        ('{"text": "Yes."}\n' * 3, 'hyp:1: the record has no "sentence"'),
        ("# ::snt Yes.\n(a / b)\n\n" * 3, "holds graphs without"),
        ("(a / b :mod (c / d))\n" * 3, "holds graphs without"),
    ],
)
def test_what_would_be_misread_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
