import json

import penman
import pytest
from hypothesis import given, settings
from penman import surface
from support.graphs import graphs, parse

from fairseq_amr.alignment.links import Link
from fairseq_amr.alignment.notation import Written
from fairseq_amr.graph.line import decode_line
from fairseq_amr.graph.writer import to_penman

# :op2 is written first, `b` is used before it is defined, and :wiki goes in preparing: so the text,
# the graph and the prepared graph each number the nodes differently.
GRAPH = """(a / and{}
   :op2 (s / sleep-01{} :ARG0 b :polarity -{})
   :op1 (v / visit-01{} :ARG0 (b / person :ARG0-of (t / bake-01{}))
      :ARG1 (c / city :wiki "Q1" :name (n / name :op1 "Oslo"{}))))"""
BARE = GRAPH.format(*[""] * 6)
MARKED = GRAPH.format(*(f"~e.{word}" for word in (4, 7, 6, 2, 1, 3)))
HEAD = "# ::id x\n# ::snt The baker visited Oslo and didn't sleep.\n"
TOKENS = "# ::tok The baker visited Oslo and did n't sleep .\n"
ISI_FIELD = "# ::alignments 1-1.2.1.1 2-1.2 3-1.2.2.2.1 4-1 6-1.1.2 7-1.1\n"
JAMR_FIELD = "# ::alignments 1-2|0.1.0.0 2-3|0.1 3-4|0.1.1.1.0 4-5|0 6-7|0.0.0 7-8|0.0\n"
FRAGMENTS = JAMR_FIELD.replace("|0.1.0.0", "|0.1.0+0.1.0.0").replace(
    "|0.1.1.1.0", "|0.1.1+0.1.1.1+0.1.1.1.0"
)
ISI, JAMR = HEAD + TOKENS + ISI_FIELD + MARKED, HEAD + TOKENS + JAMR_FIELD + BARE
SAID = {"and": "and", "visit": "visited", "bake": "baker", "oslo": "oslo", "sleep": "sleep"}


def prepared(folder, split="train"):
    """For each line, the tokens of each linked label."""
    files = [(folder / f"{split}.{end}").read_text("utf-8") for end in ("graph", "text", "align")]
    for graph, text, links in zip(*(file.splitlines() for file in files), strict=True):
        nodes, tokens, said = decode_line(graph.split()).nodes, text.lower().split(), {}
        for link in links.split():
            node, token = map(int, link.split("-"))
            said.setdefault(nodes[node].label.lower().removesuffix("-01"), []).append(tokens[token])
        yield {label: " ".join(each) for label, each in said.items()}


@pytest.mark.parametrize("source", [ISI, JAMR, HEAD + TOKENS + MARKED])
@pytest.mark.parametrize(("notation", "expected"), [("isi", ISI), ("jamr", JAMR)])
def test_conversion_gives_the_worked_example(cli, write, source, notation, expected):
    result = cli("align", write("a", source), "--convert", "--format", notation)
    assert result.out == expected + "\n\n"


@settings(max_examples=60)
@given(graphs())
def test_every_notation_round_trips_on_any_graph(graph):
    written = Written(to_penman(graph))
    links = [Link(node, word) for node in range(len(graph.nodes)) for word in (node, node + 2)]
    assert written.read_field(written.isi_field(links)) == links
    assert written.read_field(written.jamr_field(links)) == links
    assert Written(written.marked(links)).read_markers() == links
    assert parse(written.marked(links)) == graph


def test_penman_reads_the_marks_that_align_writes(cli, write):
    graph = penman.decode(cli("align", write("a", HEAD + BARE)).out)
    words = graph.metadata["tok"].split()
    marks = {t[2]: words[mark.indices[0]] for t, mark in surface.alignments(graph).items()}
    assert marks == {
        **{"and": "and", "sleep-01": "sleep", "-": "didn't", "visit-01": "visited"},
        **{"person": "baker", "bake-01": "baker", '"Oslo"': "Oslo"},
    }


def test_jamr_output_links_whole_fragments_and_replaces_jamrs_own_lines(cli, write):
    old = "# ::alignments 0-1|0 ::annotator Aligner v.02\n# ::node\t0\tand\t0-1\n"
    result = cli("align", write("a", HEAD + TOKENS + old + BARE), "--format", "jamr")
    assert result.out == HEAD + TOKENS + FRAGMENTS + BARE + "\n\n"


def test_json_without_variables_is_written_as_penman(cli, write):
    record = json.dumps({"amr": "like :arg0 cat :arg1 tea", "sent": "Cats like tea."})
    assert cli("align", write("a", record), "--format", "i-j").out == "0-1 1-0 2-2\n"
    assert "(n1 / cat~e.0)" in cli("align", write("a", record)).out


def test_umr_is_written_as_penman_that_reads_back(cli, write):
    umr = "# :: snt1\tOtters nap .\n\n# sentence level graph:\n(s1n / nap-01 :ARG0 (s1o / otter))"
    aligned = write("b", cli("align", write("a", umr)).out)
    assert cli("align", aligned, "--convert", "--format", "i-j").out == "0-1 1-0\n"


def test_a_tag_with_attributes_is_one_token_as_in_isis_files(cli, write):
    source = write("a", '# ::tok See <xref rid="F1"> maps </xref>\n(m / map~e.2)')
    assert json.loads(cli("align", source, "--agreement", "--json").out)["f1"] == 1
    converted = cli("align", source, "--convert", "--format", "jamr").out
    assert penman.decode(converted).metadata["tok"].split()[2] == "maps"


def test_agreement_counts_links(cli, write):
    source = "# ::snt Otters eat old figs\n# ::alignments 0-1|0.0 1-2|0 2-3|0.1 3-4|0.1\n"
    path = write("a", source + "(e / eat-01 :ARG0 (o / otter) :ARG1 (f / fig))")
    scores = json.loads(cli("align", path, "--agreement", "--json").out)
    assert (scores["precision"], scores["recall"], scores["conventions"]) == (1, 0.75, "jamr")
    assert "F1 0.857" in cli("align", path, "--agreement").out


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("# ::snt Oh\n#\n(o / oh)", "has no alignments"),
        ("# ::snt Oh\n#\n(o / oh~e.1)", "names word 1, counting from 0, but the sentence has 1"),
        ("# ::snt Oh\n# ::alignments 0-1|0.0\n(o / oh)", "a node that the graph does not have"),
        ("# ::snt Oh\n# ::alignments 1-1|0\n(o / oh)", "spans 0 words"),
        ("# ::snt Oh\n# ::alignments oh\n(o / oh)", "neither ISI's"),
        ("\n\n(o / oh~e.0)", "no ::snt sentence"),
        (f"# ::snt {'oh ' * 1001}\n#\n(o / oh~e.0)", "the limit is 1,000"),
    ],
)
def test_bad_alignments_are_named_with_file_and_line(cli, write, tmp_path, entry, cause):
    path, out = write("a.amr", entry), tmp_path / "out"
    for command in (
        ["align", path, "--convert"],
        ["prepare", "--train", path, "--out", out, "--align", "corpus"],
    ):
        result = cli(*command, status=1)
        assert "a.amr:3: " in result.err
        assert cause in result.err
        assert not result.out
    assert not list(out.iterdir())


@pytest.mark.parametrize("flags", [[], ["--lowercase"], ["--keep-senses"]])
@pytest.mark.parametrize(
    ("mode", "source"),
    [("auto", HEAD + BARE), ("corpus", ISI), ("corpus", HEAD + TOKENS + FRAGMENTS + BARE)],
)
def test_prepared_links_go_to_the_node_that_says_the_word(
    cli, write, tmp_path, flags, mode, source
):
    cli("prepare", "--train", write("a", source), "--out", tmp_path, "--align", mode, *flags)
    (said,) = prepared(tmp_path)
    assert said.pop("-").endswith("'t")
    assert said == SAID


@pytest.mark.parametrize("mode", ["auto", "corpus"])
def test_a_graph_without_a_sentence_keeps_its_line_through_fairseq(cli, write, tmp_path, mode):
    from fairseq import utils
    from fairseq.binarizer import AlignmentDatasetBinarizer, FileBinarizer
    from fairseq.data.indexed_dataset import MMapIndexedDataset

    corpus, bare = write("a", ISI), write("b", "(s / snow)")
    splits = ["--train", corpus, "--test", bare, corpus, bare]
    cli("prepare", *splits, "--out", tmp_path, "--align", mode)
    binarizer, prefix = AlignmentDatasetBinarizer(utils.parse_alignment), str(tmp_path / "bin")
    FileBinarizer.multiprocess_dataset(str(tmp_path / "test.align"), "mmap", binarizer, prefix)
    dataset = MMapIndexedDataset(prefix)
    assert [len(dataset[index]) for index in range(len(dataset))] == [0, 12, 0]


def test_preparing_again_without_links_removes_the_old_ones(cli, write, tmp_path):
    corpus, out = write("a", ISI), tmp_path / "out"
    cli("prepare", "--train", corpus, "--test", corpus, "--out", out, "--align", "auto")
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    cli("prepare", "--train", corpus, "--valid", write("b", "(a"), "--out", out, status=1)
    assert (out / "train.align").exists()
    cli("prepare", "--train", corpus, "--out", out)
    del before["train.align"]
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


def test_wrong_calls(cli, write, tmp_path):
    corpus = write("a", ISI)
    cli("prepare", "--test", corpus, "--out", tmp_path, "--align", "auto", status=2)
    cli("align", corpus, "--convert", "--train", corpus, status=2)
    cli("align", corpus, "--json", status=2)


def test_agreement_with_isi_on_the_bio_test_set(cli, amr_data):
    path = amr_data / "bio-amr" / "alignment-release-test-bio.txt"
    assert json.loads(cli("align", path, "--agreement", "--json").out)["f1"] > 0.8
