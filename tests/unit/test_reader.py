import gzip
import io
import json
import re

import penman
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from penman.models import noop
from support.graphs import graphs, parse

from fairseq_amr import limits
from fairseq_amr.corpus.reader import raw_entries, read_entries, stream_entries
from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.graph.writer import to_penman

OTTER = "(n / nap-01 :ARG0 (o / otter))"
KETTLE = "(w / whistle-01\n  :ARG0 (k / kettle))"
CLEAN = f"# ::id a\n# ::snt One.\n{OTTER}\n\n# ::id b\n# ::snt Two.\n{KETTLE}\n"
UMR = (
    f"# :: snt1\nWords: One.\n\n# sentence level graph:\n{OTTER}\n\n# alignment:\nn: 1-1\n\n"
    "# document level annotation:\n(s1s0 / sentence\n  :modal ((author :full-affirmative n)))\n"
)
RECORDS = [{"id": "a", "amr": OTTER, "sent": "One."}, {"id": "b", "amr": KETTLE, "sent": "Two."}]
EXPECTED = [("a", ("One.",), parse(OTTER)), ("b", ("Two.",), parse(KETTLE))]


def summary(entries):
    return [(entry.id, entry.sentences, entry.graph) for entry in entries]


def outcomes(text):
    """For each entry that holds a place, its graph or its error."""
    results = []
    for raw in stream_entries(io.StringIO(text), "f"):
        try:
            results.append(raw.parse().graph)
        except InputError as error:
            results += [error] * raw.holds_a_place
    return results


@given(graphs())
def test_the_line_codec_round_trips(graph):
    assert decode_line(" ".join(encode_line(graph)).split()) == graph


@given(st.lists(graphs(), min_size=1, max_size=3), st.sampled_from(["\n", "\n\n", " ", "\n# x\n"]))
def test_the_reader_round_trips(written, separator):
    assert outcomes(separator.join(map(to_penman, written))) == written


@given(graphs(), st.sampled_from([None, 0, 4]))
def test_the_reader_ignores_variable_names_and_indentation(graph, indent):
    (tree,) = penman.iterparse([to_penman(graph)])
    tree.reset_variables("v{i}")
    assert parse(penman.format(tree, indent=indent)) == graph


@pytest.mark.parametrize(
    "line", ["", "a", "( a", "( a ) )", "( a :mod #3 )", "( a b )", "( a ) ( b )"]
)
def test_the_line_codec_refuses_what_it_did_not_write(line):
    with pytest.raises(InputError):
        decode_line(line.split())


JUNK = st.sampled_from(["(", ")", '"', "/", ":", "~", "#", " ", "\n", "x", "“", "\\", "\udce9", ""])


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 8), JUNK), min_size=1, max_size=3))
def test_a_damaged_graph_is_reported_or_the_count_is_unchanged(edits):
    middle = '(s / see-01\n  :ARG0 (p / person :name "Ada")\n  :ARG1 p :quant 3)'
    for start, length, junk in edits:
        middle = middle[:start] + junk + middle[start + length :]
    results = outcomes(f"# ::id 1\n{OTTER}\n\n# ::id 2\n{middle}\n\n# ::id 3\n{KETTLE}\n")
    assert (results[0], results[-1]) == (parse(OTTER), parse(KETTLE))
    errors = [each for each in results if isinstance(each, InputError)]
    assert errors or len(results) == 3
    assert all(4 <= error.line <= 5 + middle.count("\n") for error in errors)


@given(
    st.sampled_from(
        [
            CLEAN,
            UMR * 2,
            f"{OTTER}\n{KETTLE}",
            json.dumps(RECORDS, indent=1),
            "\n".join(map(json.dumps, RECORDS)),
        ]
    ),
    st.data(),
)
def test_no_damage_anywhere_gives_a_traceback_or_another_count(text, data):
    start = data.draw(st.integers(0, len(text)))
    junk = data.draw(st.one_of(JUNK, st.text(max_size=3)))
    assume("#" in text or "#" not in junk)  # that may comment a bare graph out, which is no fault
    try:
        results = outcomes(text[:start] + junk + text[start + data.draw(st.integers(0, 3)) :])
    except InputError:
        return
    assert len(results) == 2 or any(isinstance(each, InputError) for each in results)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n    "),
        CLEAN.replace(" :ARG0 ", "\xa0:ARG0\n"),
        CLEAN.replace("\n\n", "\n\ufeff"),
        CLEAN.replace("# ::", "#::").replace("snt ", "snt\t"),
        CLEAN.replace("\n# ::snt", " ::snt").replace("One.", "One. ::preferred"),
        CLEAN.replace("otter))", 'otter)) # why "(not"?'),
        re.sub(r"(# ::id .)\n(.*)", r"\2\n\1", CLEAN),
        CLEAN.replace("-01 :ARG0 ", "-01:ARG0\n  "),
        CLEAN.replace(":ARG0 ", ":ARG0\n\n"),
        json.dumps(RECORDS),
        "```json\n" + "\n\ufeff".join(map(json.dumps, RECORDS)) + "\n```\n",
        json.dumps(RECORDS, indent=2),
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps([{"ID": r["id"], "graph": r["amr"], "text": r["sent"]} for r in RECORDS]),
        json.dumps([{"penman": entry} for entry in CLEAN.split("\n\n")]),
    ],
)
def test_layouts(text, write):
    assert summary(read_entries(write("file", text))) == EXPECTED


def test_gzip_and_folders(write, tmp_path):
    first, second = CLEAN.split("\n\n")
    write("b/2.amr.gz", gzip.compress(second.encode()))
    write("a.txt", first)
    write(".DS_Store", b"\x00\xff")
    write("README.md", "About this corpus.")
    assert summary(read_entries(tmp_path)) == EXPECTED


def test_linked_folders_are_read_once(write, tmp_path):
    write("elsewhere/a.amr", CLEAN)
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "loop").symlink_to(tmp_path / "corpus")
    assert summary(read_entries(tmp_path / "corpus")) == EXPECTED


def test_a_parsers_failure_in_json_is_not_read_silently(write):
    (entry,) = read_entries(write("f", '{"amr": "FAILED"}'))
    assert "graph of one node" in entry.warnings[0]


def test_several_references_and_odd_characters_in_sentences(write):
    path = write("f", f"# ::snt One\x85two.\n# ::snt A\tb ::c d.\n{OTTER}")
    assert next(read_entries(path)).sentences == ("One\x85two.", "A\tb ::c d.")


def test_song_et_als_format(write):
    record = {
        "amr": "like :arg0 ( person :name ( name :op1 ada ) ) :arg1 tea",
        "sent": "ada likes tea",
    }
    (entry,) = read_entries(write("f.json", json.dumps([record])))
    assert entry.graph == parse(
        '(l / like :ARG0 (p / person :name (n / name :op1 "ada")) :ARG1 (t / tea))'
    )


def test_a_long_json_array_keeps_count_of_lines(write):
    text = json.dumps([*RECORDS * 2000, {"amr": "(a / b"}], indent=0)
    *good, bad = raw_entries([write("f", text)])
    assert len(good) == 4000
    with pytest.raises(InputError, match=f":{1 + 5 * 4000 + 1}: .*never closed"):
        bad.parse()


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (f"{OTTER}\n(a / b :mod (c / d)\n{KETTLE}", "+-+"),
        (f"{OTTER}\n(a / b :mod\n{OTTER}", "+-+"),
        (f"(a / b :mod\n(c / d)\n:mod c)\n{OTTER}", "++"),
        (f"(a / b\n  (c / d)\n  (e / f))\n{OTTER}", "-+"),
        (f"# ::tok Lost .\n\n{CLEAN}", "-++"),
        (f"# ::snt Lost.\n# ::status failed\n# ::snt One.\n{OTTER}", "-+"),
        (f"{UMR}\n{OTTER}\n\n{UMR}", "+++"),
        ("\n".join(json.dumps(r, indent=1) for r in RECORDS).replace(",", "", 1), "-+"),
        (" x\n".join(map(json.dumps, RECORDS)), "++"),
        (f"{OTTER}\nFAILED\nFAILED\n{KETTLE}", "+--+"),
        (f"{OTTER}\n(a / b :mod\n\n{KETTLE}\n\n{OTTER}", "+-++"),
        (f"(a / b :mod (c / d)))\n :mod e)\n{KETTLE}", "-+"),
        (f"Loading\n{CLEAN}\nDone\n", "++"),
        (f"# ::snt Lost.\n\n{CLEAN}# ::snt Lost too.", "-++-"),
        (
            f'{json.dumps(RECORDS[0])}\n{{"amr": "(a\n{{"sent": "x"}}\n{json.dumps(RECORDS[1])}',
            "+--+",
        ),
    ],
)
def test_a_broken_entry_keeps_its_neighbours_in_place(text, places):
    assert "".join("-" if isinstance(r, InputError) else "+" for r in outcomes(text)) == places


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f", CLEAN.encode("utf-16"), ":1: .*re-save the file as UTF-8"),
        ("f.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cannot be read"),
        ("f", "(a / at :time 18:45)", "double quotes"),
        ("f", "(a / b :mod ())", "expected a variable"),
        ("f", json.dumps(RECORDS, indent=0)[:-30], ":9: invalid JSON"),
        ("f", json.dumps(RECORDS) + "x", "expected the end"),
        ("f", '{"amr": "(a / b)", "sent": 3}', "must be a string"),
        ("f", '{"amr": "a :mod ( b", "sent": "c"}', "never closed"),
        ("f", '{"amr": ' + "[" * 100_000, "invalid JSON"),
        ("f", '{"amr": "(a / b)"}\n{"amr": "(a / b)"\n{"amr": "(a / b)"}', ":2: invalid JSON"),
        ("f", '(a / b :v "' + '\\"' * 200_000 + ")", "not closed"),  # hours, if read quadratically
        ("f", "(a / b :v " + "„" * 200_000 + ")", "not closed"),
        ("f", "[]", "no graphs in"),
        ("f", "(a / b :mod " * 100_000, "limit of 300 levels"),
        ("f", "(a / b" + " :mod 1" * 10_000 + ")", "10,001 nodes; the limit is 10,000"),
        ("f", "(a / b" + " :mod a" * 30_000 + ")", "limit of 20,000 edges"),
        ("f", f'(a / "{"b" * 2001}")', "the limit is 2,000"),
        ("f", "x" * 10_000_001, "line is over the limit"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_refusals(name, content, message, write):
    with pytest.raises(InputError, match=message):
        list(read_entries(write(name, content)))


def test_graphs_at_the_limits_are_read():
    depth = limits.MAX_DEPTH
    deep = "".join(f"(n{i} / b :mod " for i in range(depth)) + "-" + ")" * depth
    assert len(parse(deep).nodes) == depth + 1
    # Flat as written, but a walk that follows the references goes through every node.
    count = limits.MAX_NODES - 1
    chain = "".join(f" :mod (n{i} / b :mod n{(i + 1) % count})" for i in range(count))
    graph = parse(f"(r / root{chain})")
    assert decode_line(encode_line(graph)) == graph


REAL_FILES = {
    "little-prince/*": (4685, []),
    "bio-amr/*": (3448, []),
    "qald9-amr/*.txt": (558, []),
    "scout/*.txt": (1138, []),
    "wiser-dialogue/*.penman": (1000, [7242]),
    "propbank-examples/*.txt": (180, [5, 188, 262, 906, 975, 1806]),
    "umr-english/minecraft": (26226, [449]),
}


@pytest.mark.parametrize("pattern", REAL_FILES)
def test_real_corpora_are_read_whole_or_refused_at_the_right_line(pattern, amr_data):
    count, refused = 0, []
    for raw in raw_entries(sorted(amr_data.glob(pattern))):
        count += 1
        try:
            entry = raw.parse()
        except InputError as error:
            refused.append(error.line)
            continue
        if count % 10 == 0 and not entry.warnings:  # against penman's own interpretation
            expected = penman.decode(entry.penman, model=noop.model)
            assert len(entry.graph.nodes) == len(expected.instances() + expected.attributes())
            assert len(entry.graph.edges) == len(expected.edges() + expected.attributes())
    assert (count, refused) == REAL_FILES[pattern]
