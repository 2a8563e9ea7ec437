"""What a training pair gains from its sentence, and what it loses again in each epoch."""

import pytest
from support.graphs import parse
from torch.utils.data import DataLoader

from fairseq_amr.corpus.prepare import prepare
from fairseq_amr.faithful.rewording import reworded
from fairseq_amr.graph.line import encode_line
from fairseq_amr.plugin.dataset import StockDataset
from fairseq_amr.systems.neural.copying import GraphPairs
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import Settings

SETTINGS = Settings(canonical=True, inflect=True)
HINTED = "(e / eat-01 :ARG0 (o / owl :refer-number plural) :tense past)"
WEEKS = "(t / temporal-quantity :quant 3 :unit (k / week))"
ITALY, RANGE = '(c / country :name (n / name :op1 "Italy"))', r"between\_two\_and\_five"
AT_A_TIME = '(l / leave-11 :ARG0 (w / we) :time (d / date-entity :time "16:30"))'


def prepared(write, graph, sentence, **options):
    path = write("pair.amr", f"# ::snt {sentence}\n{graph}")
    prepare({"train": [path]}, path.parent, SETTINGS, report=print, **options)
    return [path.with_name(f"train.{side}").read_text().split() for side in ("graph", "text")]


def test_training_shows_a_literal_as_generation_will(write):
    graph, text = prepared(write, AT_A_TIME, "We leave at 4:30 pm.")
    normal = SETTINGS.normalize(parse(AT_A_TIME)).graph
    assert graph == encode_line(reworded(normal, bool, copies_literals=True).graph)
    assert r"4:30\_pm" in set(graph) & set(text)


@pytest.mark.parametrize(
    ("branch", "words", "label"),
    [
        (":prep-on-behalf-of (h / he)", "on behalf of him", "on-behalf-of"),
        (
            f":time (b / before :op1 (n / now) :quant {WEEKS})",
            "three weeks ago",
            r"three\_weeks\_ago",
        ),
        (f":ARG1 (b / boat :mod {ITALY})", "an Italian boat", "Italian"),
        (
            ":ARG1 (b / boat :quant (r / between :op1 2 :op2 5))",
            "between two and five boats",
            RANGE,
        ),
    ],
)
def test_a_label_to_copy_is_the_same_in_training_and_generation(write, branch, words, label):
    written = f"(l / leave-11 :ARG0 (w / we) {branch})"
    graph, text = prepared(write, written, f"We left {words}.")
    normal = SETTINGS.normalize(parse(written)).graph
    assert graph == encode_line(reworded(normal, bool, copies_literals=True).graph)
    assert label in set(graph) & set(text)


def test_a_literal_that_the_sentence_words_in_its_own_way_stays(write):
    graph, _ = prepared(write, AT_A_TIME, "We leave when the clock shows thirty past four.")
    assert "16:30" in graph


def test_a_counted_list_is_one_label_in_spite_of_hints(write):
    items = ":op1 (f / fig :quant 2) :op2 (p / pear :quant 5) :op3 (e / egg :quant 3)"
    sentence = "We bought two figs, five pears and three eggs."
    graph = f"(b / buy-01 :ARG0 (w / we) :ARG1 (a / and {items}))"
    read, said = prepared(write, graph, sentence, hints=True)
    assert sentence[10:-1].replace(" ", r"\_") in set(read) & set(said)


@pytest.mark.parametrize("workers", [0, 1])
def test_hints_are_left_out_anew_in_each_epoch_of_training(workers):
    roles = dict.fromkeys([":ARG0", ":tense", ":refer-number"], 2)
    dictionary = GraphDictionary.build(SETTINGS, {"eat": 2}, roles)
    lines = {"graphs": [dictionary.encode_graph(parse(HINTED))], "sentences": [[4, 2]]}

    def seen(training):
        dataset = StockDataset(GraphPairs(Split(**lines, training=training), dictionary), lean=True)
        options = {"num_workers": workers, "persistent_workers": workers > 0}
        loader = DataLoader(dataset, collate_fn=dataset.collater, **options)
        for epoch in range(12):
            dataset.set_epoch(epoch)
            ((graph,),) = (sample["net_input"]["source"]["written"] for sample in loader)
            yield len(graph.nodes)

    assert set(seen(training=True)) == {2, 3, 4}
    assert set(seen(training=False)) == {4}
