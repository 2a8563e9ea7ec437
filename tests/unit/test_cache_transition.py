import pytest
import torch
from support.graphs import parse
from support.models import DICTIONARY, PAIRS, TASK, batch, bias_ending, build, encode, search

from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.cache_transition.configurations import Runs
from fairseq_amr.systems.cache_transition.derivation import describe_run
from fairseq_amr.systems.cache_transition.generation import Choice
from fairseq_amr.systems.cache_transition.push_scorer import _PATHS, _count_paths
from fairseq_amr.tokens.settings import Settings

# Five concepts that are all linked need a cache of five.
WIDE = (
    "(a / and :op1 (b / boy :op1 (c / go :op1 (d / want :op1 (e / echo)) :op2 e) :op2 d :ARG0 e) "
    ":op2 c :ARG0 d :ARG1 e)",
    "wide",
)


def test_the_target_is_the_oracles_run():
    sample = batch(build("cache_transition"), PAIRS[:1])
    first = DICTIONARY.num_words  # the graph has no copy slot
    steps = [
        DICTIONARY[each] if each < first else divmod(each - first, 3)
        for each in sample["model_target"][0].tolist()
    ]
    # Pushing "-" evicts the last empty slot. "go" then needs all three, so one edge is missed.
    pushes = [(1, 0), "the", "boy", (0, 0), "<unk>", (3, 0), "not", (2, 0), "to", "went"]
    assert steps == [*pushes, "</s>"]


@pytest.mark.parametrize("eagerness", [-50, 0, 50])
@pytest.mark.parametrize("flags", [{"beam": 1}, {"beam": 9}, {"beam": 3, "sampling": True}])
@pytest.mark.parametrize("size", [1, 2, 4])
def test_each_concept_is_pushed_once_however_the_model_feels_about_ending(size, flags, eagerness):
    model, pairs = build("cache_transition", cache_size=size), [*PAIRS, WIDE]
    bias_ending(model, eagerness)
    for (graph, _), hypotheses in zip(pairs, search(model, pairs, **flags), strict=True):
        for found in hypotheses:
            pushed = [choice.node for choice, _ in found["said"].phrases]
            assert sorted(pushed) == list(range(len(parse(graph).nodes)))
            assert [each for _, ids in found["said"].phrases for each in ids] == found[
                "tokens"
            ].tolist()


def test_a_model_that_would_say_nothing_still_gives_distinct_sentences():
    model = build("cache_transition")
    bias_ending(model, 3)
    for hypotheses in search(model, PAIRS, beam=6):
        sentences = [DICTIONARY.string(found["tokens"]) for found in hypotheses]
        assert all(sentences)
        assert len(set(sentences)) == len(sentences)


def test_only_the_pushed_concept_can_be_copied():
    model = build("cache_transition")
    model.decoder.gate.bias.data.fill_(-3)
    (hypotheses,) = search(model, [PAIRS[1]], beam=4)
    nodes = parse(PAIRS[1][0]).nodes
    copied = {
        (nodes[choice.node].label, word)
        for found in hypotheses
        for choice, ids in found["said"].phrases
        for word in DICTIONARY.tokens(ids)
        if word not in DICTIONARY
    }
    assert copied and copied <= {("Bolo", "Bolo"), ("17", "17")}


def test_a_rare_label_in_another_concepts_phrase_is_not_a_target():
    model = build("cache_transition")
    sample = batch(model, [('(e / echo :mod "Bolo")', "Bolo Bolo")])  # "Bolo" alone says both
    assert CopyGeneratorCriterion(TASK)(model, sample)[0] < 100
    sample = batch(model, [("(e / Bolo :mod echo)", "Bolo Bolo")])  # and here "echo" does
    assert sample["model_target"][0, 2:4].tolist() == [DICTIONARY.unk()] * 2


def test_the_oracles_order_can_be_imposed():
    task = AmrGraphTask(AmrGraphConfig(oracle_order=True), DICTIONARY)
    results = search(build("cache_transition"), PAIRS[:2], task=task, beam=3)
    orders = [
        {tuple(each.node for each, _ in found["said"].phrases) for found in r} for r in results
    ]
    assert orders == [{(1, 0, 3, 2)}, {(1, 2, 3, 4, 0, 5, 6)}]
    with pytest.raises(AmrError, match="needs a cache_transition"):
        search(build("paper"), PAIRS, task=task)


@pytest.mark.parametrize("features", [True, False])
def test_the_cache_matters_only_through_its_features(features):
    model = build("cache_transition", cache_features=features)
    inputs = batch(model, PAIRS[:1])["net_input"]
    before, _ = model(**inputs)
    inputs["previous"][0, 4] += 2  # the second push now evicts the first concept
    after, _ = model(**inputs)
    assert torch.allclose(before, after) != features


def test_paths_are_counted_as_by_walking_them():
    model, pairs = build("cache_transition"), [PAIRS[0], PAIRS[1], WIDE]
    memory = encode(model, batch(model, pairs))
    runs = Runs(memory, 3).advance(torch.tensor([[6, 0], [15, 4], [3, 9]]))
    counts = _count_paths(memory, runs)
    for row, (text, _) in enumerate(pairs):
        graph = parse(text)
        steps = {"d": [(e.source, e.target) for e in graph.edges]}
        steps["u"] = [(target, source) for source, target in steps["d"]]
        for push in range(2):
            waiting = runs.buffer[row, push].nonzero()[:, 0].tolist()
            marks = [[each] for each in [*runs.cache[row, push].tolist(), runs.concept[row, push]]]
            marks += [set(range(len(graph.nodes))) - set(waiting), waiting]
            for mark, starts in enumerate(marks):
                for index, path in enumerate(_PATHS):
                    ends = list(starts)
                    for step in path:
                        ends = [to for end in ends for at, to in steps[step] if at == end]
                    expected = [min(ends.count(node), 2) for node in range(counts.size(2))]
                    assert counts[row, push, :, mark, index].tolist() == expected


def test_a_run_is_told_in_the_inputs_own_node_numbers():
    graph = parse('(c / city :wiki "Oslo" :name (n / name :op1 "Oslo"))')
    phrases = [(Choice(0, 0), ""), (Choice(1, 0), ""), (Choice(2, 0), "Oslo")]
    labels = {number: node.label for number, node in enumerate(graph.nodes)}
    run = describe_run(Settings().normalize(graph), labels, phrases, cache_size=2)
    assert [(each["action"], each["cache"]) for each in run["actions"]] == [
        ("push", [None, 0]),
        ("push", [0, 2]),
        ("push", [2, 3]),
        ("pop", [0, 2]),
        ("pop", [None, 0]),
        ("pop", [None, None]),
    ]
    assert run["phrases"][2] == {"node": 3, "concept": "Oslo", "phrase": "Oslo"}


def test_alignments_of_other_data_are_refused():
    with pytest.raises(InputError, match="line 1 of the alignments does not fit"):
        batch(build("cache_transition"), [(PAIRS[2][0], PAIRS[0][1])])


def test_an_ensemble_needs_one_cache_size():
    with pytest.raises(AmrError, match="--cache-size"):
        TASK.build_generator([build("cache_transition", cache_size=n) for n in (2, 3)], None)
    with pytest.raises(AmrError, match="cannot form an ensemble"):
        TASK.build_generator([build("cache_transition"), build("paper")], None)
