"""Graphs in CSV, TSV, Parquet, MRP and JSON under other names, as real programs save them."""

import csv
import datetime
import decimal
import gzip
import io
import json
import sys
import tracemalloc

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import run
from support.graphs import parse

from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.reader import raw_entries, read_entries, stream_entries
from fairseq_amr.errors import InputError

ROWS = [
    {"id": "007", "sentence": "The otter naps.", "amr": "(n / nap-01\n    :ARG0 (o / otter))"},
    {
        "id": "b",
        "sentence": '"Go," said Zoë; twice.',
        "amr": '(s / say-01\n    :ARG0 (p / person :name (n / name :op1 "Zoë")))',
    },
    {"id": "NA", "sentence": "It rains.", "amr": "(r / rain-01)"},
]
EXPECTED = [(row["id"], (row["sentence"],), parse(row["amr"])) for row in ROWS]
FRAME = pd.DataFrame(ROWS)
CSV = FRAME.to_csv(index=False)
RAIN = "(r / rain-01)"


def unquoted_tsv(line_break):
    lines = [ROWS[0].keys(), *(row.values() for row in ROWS)]
    return "".join("\t".join(line).replace("\n", line_break) + "\n" for line in lines)


def summary(entries):
    return [(entry.id, entry.sentences, entry.graph) for entry in entries]


def from_text(text, **names):
    return list(stream_entries(io.StringIO(text, newline=None), "f", Fields(**names)))


def outcome(raw):
    try:
        return raw.parse().id
    except InputError as error:
        return str(error)


SAVED = {
    "pandas": CSV,
    "pandas with its index": FRAME.to_csv(),
    "pandas TSV": FRAME.to_csv(sep="\t"),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "graph first": FRAME[["amr", "id", "sentence"]].to_csv(index=False),
    "Excel": "\ufeff" + CSV.replace("\n", "\r\n") + ",,\r\n,,\r\n",
    "Excel in Europe": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "old Mac": CSV.replace("\n", "\r"),
    "a title": f"AMR,,\nExported on Monday,,\n\n{CSV}",
    "other headings": CSV.replace("id,sentence,amr", "ID, Utterance ,Raw AMR"),
    "a heading of two lines": FRAME.assign(**{"my\nnote": ""}).to_csv(index=False),
    "spaces after commas": FRAME.to_csv(index=False, quoting=1, sep="\a").replace("\a", ", "),
    "joined files": FRAME[:1].to_csv(index=False) + "\ufeff" + FRAME[1:].to_csv(index=False),
    "Markdown": f"```csv\n{CSV}```\n",
    "TSV without quoting": unquoted_tsv(" "),
    "TSV with escapes": unquoted_tsv("\\n"),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "MASSIVE's names": FRAME.set_axis(["id", "utt", "raw_amr"], axis=1).to_json(orient="records"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_is_the_same_however_it_was_saved(text, write):
    assert summary(read_entries(write("t.csv.gz", gzip.compress(text.encode())))) == EXPECTED
    assert summary(raw.parse() for raw in from_text(text)) == EXPECTED


@pytest.mark.parametrize("content", [CSV.encode(), FRAME.to_parquet()], ids=["csv", "parquet"])
def test_standard_input(content, cli, write, monkeypatch):
    with write("piped", content).open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        records = map(json.loads, cli("check", "-", "--json").out.splitlines())
    assert [record["id"] for record in records] == ["007", "b", "NA"]


def test_parquet_through_a_pipe(write):
    path = write("t", FRAME.to_parquet())
    result = run("bash", "-c", 'cat "$0" | fairseq-amr check -', path)
    assert result.stdout == "3 graphs, no errors\n"


def test_a_folder_of_parquet_shards(write, tmp_path):
    write("data/train-00000-of-00002.parquet", FRAME[:1].to_parquet())
    write("data/train-00001-of-00002.parquet.gz", gzip.compress(FRAME[1:].to_parquet()))
    write("data/_SUCCESS", "")
    write("README.md", "A dataset card.")
    assert summary(read_entries(tmp_path)) == EXPECTED


def test_parquet_columns_become_json_and_a_bad_row_is_numbered(tmp_path):
    table = {
        "amr": [RAIN, None, "(r / rain-01", RAIN],
        "references": [["Rain.", "It rains."]] * 4,
        "price": [decimal.Decimal("1.50")] * 4,
        "day": [datetime.date(2020, 1, 2)] * 4,
        "at": pa.array([1] * 4, pa.timestamp("ns")),
        "meta": [{"score": float("nan")}] * 4,
    }
    pq.write_table(pa.table(table), tmp_path / "t.parquet", row_group_size=3)
    first, empty, unclosed, last = raw_entries([tmp_path / "t.parquet"])
    assert last.parse().sentences == ("Rain.", "It rains.")
    assert list(json.loads(json.dumps(first.columns, allow_nan=False)).values())[2:] == [
        *("1.50", "2020-01-02", "1970-01-01 00:00:00.000000001", {"score": None})
    ]
    assert outcome(empty).endswith(":2: there is no graph: the column 'amr' is empty")
    assert ":3: the graph that starts here is never closed" in outcome(unclosed)


def test_parquet_without_pyarrow_names_the_extra(write, monkeypatch):
    path = write("t.parquet", FRAME.to_parquet())
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"fairseq-amr\[parquet\]"):
        list(read_entries(path))


ODD = FRAME.set_axis(["id", "english", "parse"], axis=1).assign(text="Not this.")
ODD_FILES = {
    "csv": ODD.to_csv(index=False),
    "parquet": ODD.to_parquet(),
    "jsonl": ODD.to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("content", ODD_FILES.values(), ids=ODD_FILES)
def test_fields_can_be_named_and_the_error_lists_them(content, write):
    path = write("t", content)
    entries = list(read_entries(path, fields=Fields(graph="parse", sentence="English")))
    assert summary(entries) == EXPECTED
    assert [list(entry.columns.items()) for entry in entries] == [
        list(row.items()) for row in ODD.to_dict("records")
    ]
    for fields, cause in (
        (Fields(), "name one with --graph-field"),
        (Fields(graph="tree"), "'tree' for --graph-field"),
        (Fields(graph="parse", sentence="en"), "'en' for --sentence-field"),
    ):
        with pytest.raises(InputError, match=f"{cause}.*: 'id', 'english', 'parse', 'text'$"):
            list(read_entries(path, fields=fields))


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_the_commands_take_the_names(kind, cli, write, tmp_path):
    path = write("t", ODD_FILES[kind])
    names = ["--graph-field", "parse", "--sentence-field", "english"]
    hyp = write("hyp", "".join(f"{row['sentence']}\n" for row in ROWS))
    assert cli("check", path, *names).out == "3 graphs, no errors\n"
    assert "# ::snt It rains." in cli("align", path, "--train", path, *names).out
    scored = cli("score", "--ref", path, "--hyp", hyp, "--bootstrap", 10, "--no-ter", *names).out
    assert "100.0" in scored
    sheet = ["--out", tmp_path / "sheet.csv", "--key", tmp_path / "key"]
    cli("analyze", "sheet", "--ref", path, "--hyp", hyp, *sheet, *names)
    assert "Not this" not in (tmp_path / "sheet.csv").read_text(encoding="utf-8")
    assert "but got 3" in cli("intersect", path, "--model", "m", *names, status=1).err
    cli("train", "lattice", "--train", path, "--out", tmp_path / "model", *names)
    work = ["--work", tmp_path / "work", "--stop-after", "silver", "--keep-all"]
    held_out = write("dev", ODD[:1].to_csv())
    silver = cli(
        "self-train", *work, "--train", path, "--valid", held_out, "--silver", path, *names
    )
    assert "2 kept, 1 held out" in silver.err


def test_a_missing_sentence_points_to_the_flag(cli, write):
    path = write("t.csv", CSV.replace("sentence", "english"))
    assert "--sentence-field. The names are: 'id', 'english'" in cli("align", path, status=1).err


@pytest.mark.parametrize("lines", ["Well, graph, then.\nYes, (and/or), no.\n", "AMR\nIt is.\n"])
def test_plain_references_are_not_taken_for_a_table(lines, cli, write):
    path = write("refs.tsv", lines)
    assert "100.0" in cli("score", "--ref", path, "--hyp", path, "--bootstrap", 10).out


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('x,Hi.,"(a / b\n  :mod (c / d))', "f:4: row 3: a quoted cell is not closed"),
        ('x,"Hi.,(a / b)', "f:4: row 3: a quoted cell is not closed"),
        ('x,Hi.,"(a / b\n  :op1 "Al"\n  :op2 "Bo")\n"', "f:4: row 3: a quoted cell"),
        ("x,Hi, you.,(a / b)", "f:4: row 3: the row has 4 cells, but the header has 3"),
        ('x,Hi, you.,"# ::id x\n(a / b\n  :mod 1)"', "f:4: row 3: the row has 4 cells"),
        ('x,"Hi,\nyou.",(a / b),no', "f:4: row 3: the row has 4 cells"),
        ("x,(a / b)", "f:4: row 3: the row has 2 cells"),
        ("x,Hi.,(a / b\n  :mod (c / d\n  :mod 1))", "f:4: row 3: the graph goes on in the next"),
        ("x,Hi.,", "f:4: row 3: there is no graph: the column 'amr' is empty"),
        ("x,Hi.,todo", "f:4: row 3: expected a PENMAN graph"),
        ("x,Hi.,(a / b) (c / d)", "f:4: row 3: expected one graph, found 2"),
        ("x,Caf\udce9.,(a / b)", "f:4: row 3: this is not UTF-8"),
        ('x,"Hi,\nyou.","(a / b\n  :mod (c / d\n  :polarity -)"', "f:6: row 3: 1 ')' missing"),
    ],
)
def test_a_broken_row_names_its_place_and_loses_no_other(row, message):
    text = CSV.replace("\nb,", f"\n{row}\nb,")
    first, broken, *others = entries = from_text(text)
    assert outcome(broken).startswith(message)
    assert summary(raw.parse() for raw in (first, *others)) == EXPECTED
    assert [(raw.row, raw.columns["id"]) for raw in entries] == [
        *enumerate(["007", "x", "b", "NA"], 2)
    ]
    assert [raw.holds_a_place for raw in from_text(text.replace(row, f"{row}\n{row}"))] == [
        True
    ] * 5


@settings(max_examples=150)
@given(
    st.integers(0, 95), st.integers(0, 3), st.text('",\n(x\0', max_size=2), st.sampled_from(",\t")
)
def test_no_damage_to_a_row_harms_its_neighbours(start, length, junk, delimiter):
    head, row, tail = (
        FRAME[n : n + 1].to_csv(index=False, header=not n, sep=delimiter) for n in (0, 1, 0)
    )
    row = row[:start] + junk + row[start + length :].rstrip("\n")
    first, *_, last = from_text(f"{head}{row}\n{tail.partition(chr(10))[2]}")
    assert summary([first.parse(), last.parse()]) == EXPECTED[:1] * 2


def test_a_speech_that_spans_rows_does_not_join_them():
    text = f'id\tsentence\tamr\n1\t"Look.\t{RAIN}\n2\tIt rains.\t{RAIN}\n3\tStay."\t{RAIN}\n'
    sentences = [raw.parse().sentences for raw in from_text(text)]
    assert sentences == [('"Look.',), ("It rains.",), ('Stay."',)]
    broken, *others = map(outcome, from_text(text.replace("\t", ",")))
    assert "not closed" in broken and others == ["2", "3"]


@pytest.mark.parametrize(
    ("cells", "sentences"),
    [
        (['"Go!"', 'Say "a".', '"Go, now!"'], ['"Go!"', 'Say "a".', '"Go, now!"']),
        (['"Go, now!"', '"""Go!"""'], ["Go, now!", '"Go!"']),
    ],
    ids=["without quoting", "from Excel"],
)
def test_quotes_around_a_cell_of_tsv_are_text_unless_a_writer_needed_them(cells, sentences):
    text = "sentence\tamr\n" + "".join(f"{cell}\t{RAIN}\n" for cell in cells)
    assert [raw.sentences[0] for raw in from_text(text)] == sentences


def test_the_number_of_an_utterance_is_not_its_sentence():
    assert from_text(json.dumps({"utt": 5, "amr": RAIN}))[0].parse().sentences == ()


def test_a_missing_value_keeps_its_place_in_a_table_of_one_column():
    text = pd.DataFrame({"amr": [RAIN, None, RAIN]}).to_csv(index=False)
    assert [outcome(raw) for raw in from_text(text)] == [
        *(None, "f:3: there is no graph: the column 'amr' is empty", None)
    ]


@pytest.mark.parametrize("cell", ['["Rain.", "It\'s wet."]', "['Rain.' \"It's wet.\"]"])
def test_a_printed_list_is_several_references(cell):
    (raw,) = from_text(pd.DataFrame({"amr": [RAIN], "references": [cell]}).to_csv())
    assert raw.parse().sentences == ("Rain.", "It's wet.")


def test_a_cell_may_hold_metadata_a_long_text_or_a_graph_without_variables():
    graphs = [f"# ::id a\n# ::snt Rain.\n{RAIN}", "like :arg0 cat"]
    first, second = from_text(pd.DataFrame({"amr": graphs, "note": "x" * 200_000}).to_csv())
    assert summary([first.parse()]) == [("a", ("Rain.",), parse(RAIN))]
    assert second.parse().graph == parse("(l / like :ARG0 (c / cat))")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t", FRAME.to_csv(header=False), "no header"),
        ("t.csv", "id,name\n1,Ada\n", "--graph-field. The columns are: 'id', 'name'"),
        ("t.csv", "id,amr\n", "no graphs in"),
        ("t", f"amr,amr\n{RAIN},{RAIN}\n", "give --graph-field 'amr' or 'amr_2'"),
        ("t.txt", FRAME.to_csv(sep="\t").encode("utf-16"), "re-save the file as UTF-8"),
        ("t.csv", CSV.encode("cp1252"), ":4: row 3: .*re-save the file as UTF-8"),
        ("t.xlsx", b"PK\x03\x04\x14\x00", 'workbook; save the sheet as "CSV UTF-8"'),
        ("t.arrow", b"\xff\xff\xff\xff\x10\x01", "Arrow file.*to_parquet"),
        ("t.csv", gzip.compress(b"amr"), "gzipped"),
        ("t.parquet", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("t.parquet", FRAME.to_parquet()[:-20], "damaged or incomplete"),
        *(
            ("t.json", FRAME.to_json(orient=orient), 'orient="records"')
            for orient in ("columns", "index", "split", "table")
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_says_why(name, content, message, write):
    with pytest.raises(InputError, match=message):
        list(read_entries(write(name, content)))


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_memory_does_not_grow_with_the_table(kind, tmp_path):
    frame = pd.DataFrame({"amr": RAIN, "note": [f"{n:04}" * 1500 for n in range(2500)]})
    options = (
        {"compression": None, "use_dictionary": False, "write_batch_size": 50}
        if kind == "parquet"
        else {}
    )
    getattr(frame, f"to_{kind}")(tmp_path / "t", **options)
    before = pa.total_allocated_bytes()
    tracemalloc.start()
    try:
        held = [pa.total_allocated_bytes() - before for _ in raw_entries([tmp_path / "t"])]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(held) == 2500
    assert peak + max(held) < (tmp_path / "t").stat().st_size * (0.1 if kind == "csv" else 0.7)


def test_a_row_is_given_before_the_next_is_read():
    stream = io.StringIO(CSV)
    next(stream_entries(stream, "f"))
    assert stream.read().startswith("b,")


def mrp(**changes):
    record = {
        "id": "m.1",
        "framework": "amr",
        "input": "The horse that Omar did not sell.",
        "tops": [3],
        "nodes": [
            {"id": 0, "label": "sell-01", "properties": ["polarity"], "values": ["-"]},
            {"id": 1, "label": "person"},
            {"id": 2, "label": "name", "properties": ["op2", "op1"], "values": ['"b"', "Omar"]},
            {"id": 3, "label": "horse"},
        ],
        "edges": [
            {"source": 0, "target": 1, "label": "ARG0"},
            {"source": 1, "target": 2, "label": "name"},
            {"source": 3, "target": 0, "label": "ARG1-of", "normal": "ARG1"},
        ],
    }
    return record | changes


FORWARDS = [*mrp()["edges"][:2], {"source": 0, "target": 3, "label": "arg1"}]


@pytest.mark.parametrize("record", [mrp(), mrp(edges=FORWARDS)])
def test_mrp_is_read_from_its_top(record):
    name = r'(n / name :op1 "Omar" :op2 "\"b\"")'
    graph = parse(f"(h / horse :ARG1-of (s / sell-01 :polarity - :ARG0 (p / person :name {name})))")
    (raw,) = from_text(json.dumps(record))
    assert summary([raw.parse()]) == [("m.1", (record["input"],), graph)]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"framework": "ucca"}, "only 'amr'"),
        ({"tops": [0, 3]}, 'one node in "tops"'),
        ({"tops": [9]}, "node 9, which it does not have"),
        ({"edges": FORWARDS[1:]}, "not connected: no edge leads to 'person'"),
        ({"edges": [{"source": 0, "target": 3}]}, 'no "label" for one of its edges'),
        ({"edges": [{"source": 0, "target": 3, "label": "a) (b"}]}, "cannot be a role"),
        ({"nodes": "none"}, "not a list"),
        ({"nodes": [{"id": 3, "label": "a"}] * 2}, "same id"),
        ({"nodes": [{"id": 3, "label": "a", "properties": ["quant"]}]}, 'as many "values"'),
    ],
)
def test_broken_mrp_is_refused_alone(changes, cause):
    broken, whole = map(outcome, from_text(f"{json.dumps(mrp(**changes))}\n{json.dumps(mrp())}"))
    assert broken.startswith("f:1: ") and cause in broken
    assert whole == "m.1"
