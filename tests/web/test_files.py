"""Whole files, which the page sends in pieces."""

import base64
import csv
import gzip
import io
import json

import pytest

from fairseq_amr.web import limits, page_entries

from .serving import Reciter, client_of, error_of, serving

pytestmark = pytest.mark.xdist_group("web")
GRAPHS = ["(c / café)", "(d / dog :mod", "(e / eel)"]
ROWS = [{"id": f"g{n}", "meaning": graph, "note": "=1+1"} for n, graph in enumerate(GRAPHS)]
PENMAN = "".join(f"# ::id {row['id']}\n{row['meaning']}\n\n" for row in ROWS).encode()
TABLE = "\n".join(["id,meaning,note", *(",".join(row.values()) for row in ROWS)]).encode()


def parquet():
    arrow, writer = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))
    writer.write_table(arrow.Table.from_pylist(ROWS), output := io.BytesIO())
    return output.getvalue()


FILES = {
    "a.amr": lambda: PENMAN,
    "../b:1.amr.gz": lambda: gzip.compress(PENMAN),
    "c.csv": lambda: TABLE,
    "d.tsv.gz": lambda: gzip.compress(TABLE.replace(b",", b"\t")),
    "e.jsonl": lambda: "\n".join(map(json.dumps, ROWS)).encode(),
    "f.parquet": parquet,
}


@pytest.fixture(scope="module")
def client():
    with serving({"reciter": Reciter()}) as url, client_of(url) as client:
        yield client


def send(client, name, piece, file=None):
    body = {"name": name, "piece": base64.b64encode(piece).decode(), "file": file}
    return client.post("/_page/upload", json=body)


def upload(client, name, content):
    """In two pieces, which for `PENMAN` meet inside a character."""
    cut = PENMAN.index("é".encode()) + 1
    file = send(client, name, content[:cut]).json()["file"]
    return send(client, name, content[cut:], file).json()["file"]


def entries(client, file, start=0, field="meaning"):
    return client.post("/_page/entries", json={"file": file, "start": start, "graph_field": field})


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_any_format_comes_back_in_batches(client, name, monkeypatch):
    monkeypatch.setattr(page_entries, "_ENTRIES_IN_A_BATCH", 2)
    file = upload(client, name, FILES[name]())
    first, second, again = (entries(client, file, start).json() for start in (0, 2, 2))
    assert (first["next"], second["next"], first["total"], second["total"]) == (2, None, 3, 3)
    assert again == second
    found = first["entries"] + second["entries"]
    assert [each["text"] for each in found] == PENMAN.decode().split("\n\n")[:3]
    assert ["graph" in each for each in found] == [True, False, True]
    assert all(each["holds_a_place"] for each in found)


def test_a_warning_has_its_line_whatever_the_files_name(client):
    file = upload(client, "a:b:c.amr", b"(a / and :op1 (b / boy)\n :op2 (b / bird))")
    (problem,) = entries(client, file).json()["entries"][0]["problems"]
    assert (problem["level"], problem["line"]) == ("warning", 2)


def test_a_damaged_file_gives_what_can_be_read_and_then_says_why(client):
    file = upload(client, "a.amr.gz", gzip.compress(b"(c / cat)\n\n" * 900)[:-4])
    *sound, last = entries(client, file).json()["entries"]
    assert sound and all("graph" in each for each in sound)
    assert "cannot be read" in last["problems"][0]["cause"] and not last["holds_a_place"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.amr", b"", "no graphs"), ("a.gz", PENMAN, "cannot be read"), ("a.csv", TABLE, "'amr'")],
)
def test_a_file_that_cannot_be_read_is_refused_without_a_path(client, name, content, cause):
    message = error_of(entries(client, upload(client, name, content), field="amr"), 422).message
    assert cause in message and "fairseq-amr-" not in message


def test_the_table_keeps_the_users_columns_and_guards_its_cells(client):
    results = b'{"generated": "=A cafe."}\n{"error": "broken"}\n'
    body = {"file": upload(client, "c.csv", TABLE), "results": upload(client, "r", results)}
    body |= {"headings": ["generated", "error"], "graph_field": "meaning"}
    text = client.post("/_page/table", json=body).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [(row["meaning"], row["error"]) for row in rows] == [
        (GRAPHS[0], ""),
        (GRAPHS[1], "broken"),
    ]
    assert rows[0]["generated"][1:] == "=A cafe." and rows[0]["note"][1:] == "=1+1"
    body["results"] = upload(client, "r", b"[1]")
    assert "JSON object" in error_of(client.post("/_page/table", json=body), 422).cause


def test_files_are_bounded_in_size_packed_or_not_and_in_entries(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr(limits, "MAX_FILE_ENTRIES", 2)
    file = upload(client, "a.amr", PENMAN)
    assert "bytes in a file" in error_of(send(client, "a.amr", PENMAN, file), 413).cause
    assert "entries in a file" in error_of(entries(client, file), 413).cause
    packed = upload(client, "a.gz", gzip.compress(b" " * 1_000))
    assert "unpacked" in error_of(entries(client, packed), 413).cause


def test_the_file_that_was_longest_unused_makes_room(client):
    used, unused, *_ = (upload(client, "a.amr", PENMAN) for _ in range(limits.MAX_FILES))
    entries(client, used)
    upload(client, "a.amr", PENMAN)
    assert entries(client, used).status_code == 200
    error_of(entries(client, unused), 404)
    error_of(send(client, "a.amr", PENMAN, unused), 404)


def test_a_piece_must_be_base64(client):
    response = client.post("/_page/upload", json={"name": "a.amr", "piece": "a"})
    assert error_of(response, 422).cause.startswith("piece: ")
