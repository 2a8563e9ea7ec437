"""The WebNLG recipe. The triples and sentences in this file are model-written."""

import html
import json
import math
import re
import sys
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdf import Triple, graph_of
from sources import SOURCES, fetch
from stages.challenge import challenge_scores
from stages.folder import WorkFolder
from stages.scoring import Search, score_step
from support.commands import ROOT, run
from webnlg import read_examples, write_corpus

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import decode_line
from fairseq_amr.tokens.settings import Settings

SCRIPT = ROOT / "preprocess" / "webnlg.py"


def triples_in(graph):
    objects = {source: target for source, role, target in graph.edges if role == ":object"}
    return [
        tuple(graph.nodes[node].label for node in (source, target, objects[target]))
        for source, role, target in graph.edges
        if role == ":predicate"
    ]


def entry(category, triples, references=()):
    modified = "".join(f"<mtriple>{each}</mtriple>" for each in triples)
    return (
        f'<entry category="{category}" eid="Id1">'
        "<originaltripleset><otriple>not | to | use</otriple></originaltripleset>"
        f"<modifiedtripleset>{modified}</modifiedtripleset>"
        f"{''.join(f'<lex>{each}</lex>' for each in references)}</entry>"
    )


def benchmark(*entries):
    return f"<benchmark><entries>{''.join(entries)}</entries></benchmark>"


def reached(roots, triples):
    found = set(roots)
    for _ in triples:
        found |= {each.object for each in triples if each.subject in found}
    return found


ENTITIES = st.sampled_from("abcdef")


@given(st.lists(st.builds(Triple, ENTITIES, st.sampled_from("pq"), ENTITIES), min_size=1))
def test_any_triples_survive_under_the_fewest_roots(triples):
    graph = graph_of(triples)
    assert Counter(triples_in(graph)) == Counter(triples)
    entities = {end for each in triples for end in (each.subject, each.object)}
    fewest = next(
        size
        for size in range(1, 7)
        if any(reached(roots, triples) == entities for roots in combinations(entities, size))
    )
    assert sum(edge.role.startswith(":op") for edge in graph.edges) == fewest * (fewest > 1)
    assert len(graph.nodes) == len(entities) + len(triples) + (fewest > 1)


@pytest.mark.parametrize(
    ("predicate", "value", "labels"),
    [
        ("ICAO_Location_Identifier", '"KXY"', ["icao location identifier", "kxy"]),
        ("UTCOffset", '"-8"', ["utc offset", "-8"]),
        ("opened", "1904-03-09", ["opened", "1904-03-09", "1904", "march", "9"]),
        ("isbn", "1904-13-09", ["isbn", "1904-13-09"]),
        ("lasts", '"52.0"(days)', ["lasts", "52.0 (days)", "52", "days"]),
        ("height", "52.05", ["height", "52.05"]),
        ("staff", "1,200", ["staff", "1,200"]),
        ("speaks", "Manx_language", ["speaks", "manx language", "manx", "language"]),
        ("owner", "McNab_(firm)", ["owner", "mcnab (firm)", "mcnab", "firm"]),
    ],
)
def test_labels(predicate, value, labels):
    graph = graph_of([Triple("Elm_Mill", predicate, value)])
    assert [node.label for node in graph.nodes] == ["elm mill", *labels]


def test_ones_own_triples_need_no_text(write):
    path = write("own.xml", benchmark(entry("", ["Zoë | owns | Elm_Mill", "Bo | likes | Figs"])))
    converted = write("own.jsonl", run(sys.executable, SCRIPT, "--convert", path).stdout)
    (found,) = read_entries(converted)
    assert triples_in(found.graph) == [("zoë", "owns", "elm mill"), ("bo", "likes", "figs")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<benchmark>", "cannot be read as XML"),
        ("<html/>", "not WebNLG's XML"),
        (benchmark(entry("Food", ["a | b | c"]), entry("Food", ["a | b"])), "entry 2 needs"),
        (benchmark(entry("Food", [])), "entry 1 needs"),
    ],
)
def test_a_broken_file_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        list(read_examples(write("broken.xml", text)))


MILL = ["Elm_Mill | nearestCity | Ayr,_Ohio", "Elm_Mill | engine | Rotor_K-15"]
MILL_TEXTS = ["Elm Mill, near Ayr, has a Rotor K-15.", "Note:: Elm Mill is near Ayr, Ohio."]
SINGER_TEXTS = ["No.", "Not so.", "Not at all.", "Zoë Ash sings folk-rock."]


@pytest.fixture
def recipe(write, tmp_path):
    """Runs on a mock with the release's files."""
    mill = entry("Building", MILL, MILL_TEXTS)
    singer = entry("Artist", ["Zoë_Ash | genre | Folk-rock"], SINGER_TEXTS)
    for split, entries in (("train", [mill]), ("valid", [mill]), ("test", [singer, mill])):
        source = SOURCES[f"webnlg/{split}"]
        for number, name in enumerate(source.names):
            write(f"data/{source.folder}/{name}", benchmark(*entries * (number == 0)))

    def call(*flags):
        script, env = ROOT / "recipes" / "webnlg" / "run.sh", {"VENV": sys.prefix}
        env["AMR_DATA"] = str(tmp_path / "data")
        return run("bash", script, "--work", tmp_path / "work", *flags, env=env)

    return call


def test_the_recipe_keeps_entities_whole_and_scores_as_the_challenge_does(recipe, write, tmp_path):
    work = tmp_path / "work"
    assert "not the pinned release" in recipe("--stop-stage", 2).stderr
    assert (work / "text" / "train.text").read_text(encoding="utf-8").splitlines() == [
        r"elm\_mill ￭, near ayr ￭, has a rotor\_k-15 ￭.",
        r"note ￭\: ￭\: elm\_mill is near ayr,\_ohio ￭.",
    ]

    write("valid", "nothing\n")
    write("test", "Elm Mill , near Ayr, has a Rotor K-16.\nzoe ash sings folk – rock .\n")
    search = Search(lambda split, out: ["cp", tmp_path / split.name, out], {"beam": 3}, [])
    score_step(WorkFolder(work), work / "corpus", search, challenge_scores)
    assert (work / "output" / "unseen.test.txt").read_text("utf-8").startswith("zoe")
    scores = json.loads((work / "scores.json").read_text())
    # Of 13 tokens the twelfth is wrong; the other sentence has 7, and equals the fourth reference.
    expected = {
        "seen": math.prod([12 / 13, 10 / 12, 9 / 11, 8 / 10]) ** 0.25,
        "unseen": 1,
        "all": math.prod([19 / 20, 16 / 18, 14 / 16, 12 / 14]) ** 0.25,
    }
    found = {name: each["bleu"] / 100 for name, each in scores.items()}
    assert found == pytest.approx(expected, abs=1e-5)
    assert scores["unseen"]["bleu_3_references"] == 0
    assert list(json.loads((work / "dev_scores.json").read_text())) == ["seen"]


def test_every_triple_and_text_of_the_corpus_reaches_the_model(amr_data, tmp_path):
    def letters(text):
        return re.sub(r'[\s_"]', "", html.unescape(text).lower())

    write_corpus(tmp_path / "corpus", tmp_path)
    settings, sizes = Settings(keep_senses=True), []
    for split in ("train", "valid", "test"):
        paths = fetch(SOURCES[f"webnlg/{split}"], tmp_path)
        blocks = re.findall("(?s)<entry .*?</entry>", "".join(p.read_text("utf-8") for p in paths))
        entries = list(read_entries(tmp_path / "corpus" / split))
        for block, found in zip(blocks, entries, strict=True):  # so the order is the release's too
            triples = triples_in(decode_line(settings.graph_tokens(found.graph)))
            wanted = map(letters, re.findall("<mtriple>(.*?)</mtriple>", block))
            assert sorted(letters("|".join(each)) for each in triples) == sorted(wanted)
            assert len(found.sentences) == block.count("</lex>")
        sizes += Counter(each.source for each in entries).values()
    assert sizes == [6940, 872, 971, 891]
