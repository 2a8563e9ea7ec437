"""The pretrained system, on tiny bases with random weights."""

import sys
from argparse import Namespace

import pytest
import torch
from support.graphs import AWKWARD, parse
from support.models import DICTIONARY, PAIRS, distribution
from support.pretrained import FAMILIES, batch, build, dataset, transformers, write_base

from fairseq_amr.errors import AmrError, ModelError
from fairseq_amr.nn.beam_search import beam_search
from fairseq_amr.nn.constraints import Constraints, SearchOptions
from fairseq_amr.nn.int8 import Int8Linear, Rounded, is_fast
from fairseq_amr.nn.lora import LowRank
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.pretrained.linearization import linearize

TASK = AmrGraphTask(AmrGraphConfig(), DICTIONARY)


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    return {family: write_base(tmp_path_factory.mktemp(family), family) for family in FAMILIES}


@pytest.fixture(scope="module", params=FAMILIES)
def model(request, bases):
    return build(bases[request.param])


@pytest.fixture(scope="module")
def t5(bases):
    return build(bases["t5"])


def scores(model, pairs):
    return model(**batch(model, pairs)["net_input"])[0]


def search(model, pairs, **flags):
    generator = TASK.build_generator([model], Namespace(**flags))
    return TASK.inference_step(generator, [model], batch(model, pairs))


def named(*words):
    parts = " ".join(f':op{n} "{word}"' for n, word in enumerate(words, 1))
    return f"(p / person :name (n / name {parts}))"


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("tuning", ["graph_adapters", "lora", "full"])
def test_the_logits_start_as_hugging_faces(bases, family, tuning):
    model = build(bases[family], tuning=tuning, disturbed=False)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(bases[family])
    original = torch.tensor(model.subwords.original)
    inputs = (sample := batch(model, PAIRS))["net_input"]
    graphs, words = inputs["source"], original[inputs["previous"][:, 1:]]
    ids = original[graphs["copy_ids"]]
    embeddings = theirs.get_encoder().embed_tokens(ids)
    roles = tuple(graphs["marks"].T[:2])
    embeddings[roles] = model.encoder.embed(graphs)[roles]  # all that Hugging Face has no id for
    opening = torch.tensor([[2, 0] if family == "bart" else [0]] * len(PAIRS))
    expected = theirs(
        inputs_embeds=embeddings,
        attention_mask=ids != theirs.config.pad_token_id,
        decoder_input_ids=torch.cat([opening, words], dim=1),
    ).logits[:, opening.size(1) - 1 :, original]
    torch.testing.assert_close(distribution(model, sample).logits(), expected, atol=1e-4, rtol=0)


def test_a_batch_gives_each_graph_its_own_scores(model):
    for pair, together in zip(PAIRS, scores(model, PAIRS), strict=True):
        (alone,) = scores(model, [pair])
        torch.testing.assert_close(together[: len(alone)], alone, atol=1e-4, rtol=0)


def test_the_search_scores_each_hypothesis_as_one_pass_does(model):
    own, options = dataset(model, PAIRS).batch(range(len(PAIRS))), SearchOptions(beam=3)
    limits = torch.tensor([8, 6, 7, 9])
    bounds = Constraints(model.subwords, model.subwords.num_words, limits, options)
    with torch.no_grad():
        results = beam_search([model], own, options, bounds)
    for pair, found in zip(PAIRS, results, strict=True):
        assert len(found) == 3
        for ids, total, _ in found:
            said = torch.tensor([ids])
            inputs = batch(model, [pair])["net_input"] | {"previous": said.roll(1, 1)}
            expected = model(**inputs)[0].gather(2, said[..., None]).sum().item()
            assert total == pytest.approx(expected, abs=1e-2)


def test_the_hypotheses_are_distinct_sentences_and_the_best_is_first(model):
    for found in search(model, PAIRS, beam=4, max_len_b=8):
        sentences = [DICTIONARY.sentence(each["tokens"].tolist()) for each in found]
        assert len(set(sentences)) == len(sentences) > 1
        assert found == sorted(found, key=lambda each: -each["score"])


@pytest.mark.parametrize(("tuning", "heard"), [("graph_adapters", True), ("adapters", False)])
def test_only_graph_adapters_tell_apart_which_node_is_shared(bases, tuning, heard):
    model = build(bases["t5"], tuning=tuning)
    graph = "(w / want :ARG0 (a / boy) :ARG1 (b / boy) :op1 (g / go :ARG0 {}))"
    one, other = (scores(model, [(graph.format(shared), "the boy")]) for shared in "ab")
    assert torch.allclose(one, other) != heard


def test_the_outline_puts_a_name_in_order_and_keeps_one_with_more_than_words():
    items = linearize(parse('(p / person :name (n / name :op2 "King" :op1 "Ada"))'))
    assert [item.text for item in items] == ["person", "", "Ada", "King"]
    items = linearize(parse('(p / person :name (n / name :op1 "Ada" :mod (o / old)) :poss n)'))
    assert [(item.role, item.text, item.repeated) for item in items[1:]] == [
        (":name", "name", False),
        (":op1", "Ada", False),
        (":mod", "old", False),
        (":poss", "name", True),
    ]


@pytest.mark.parametrize(
    "name",
    ["Dvořák", "TGF-β1", "北京", "m²", "{β}", "a</s>b", "<extra_id_0>", "🦦", "e\u0301", "a▁b"],
)
def test_odd_characters_survive_in_names(model, name):
    sentence = f"the boy {name} and Bolo, {name}."
    example = dataset(model, [(named(name, "Bolo"), sentence)])[0]
    assert model.subwords.unk_id not in example.sentence
    assert set(example.stand_ins.values()) <= set(example.spelled.ids)
    assert model.subwords.decode(example.sentence, example.stand_ins) == sentence


def test_an_odd_word_that_the_graph_lacks_takes_no_stand_in(t5):
    example = dataset(t5, [(named("β"), "α β γδ x² β")])[0]
    assert t5.subwords.decode(example.sentence, example.stand_ins).split() == ["β", "x2", "β"]


def test_any_label_can_be_read(model):
    labels = [label for label in AWKWARD if not {'"', "\\"} & set(label)]
    graph = named(*labels, *(chr(0x4E00 + n) for n in range(20)))  # more than there are stand-ins
    assert scores(model, [(graph, "echo")]).isfinite().all()


def test_training_practises_stand_ins_on_ordinary_names_and_repeats_itself(t5):
    data = dataset(t5, PAIRS[1:2], training=True)
    practised = 0
    for epoch in range(40):
        data.set_epoch(epoch)
        example = data[0]
        assert example == data[0]
        assert t5.subwords.decode(example.sentence, example.stand_ins) == PAIRS[1][1]
        practised += "Bolo" in example.stand_ins
    assert 0 < practised < 20


def test_a_graph_beyond_the_limit_is_said_in_parts_or_refused(bases):
    model = build(bases["bart"], tuning="adapters")
    name = " ".join(f':op{n} "{"x" * 99}"' for n in range(1, 7))
    clauses = (f":op{n} (g{n} / go :ARG0 (n{n} / name {name}))" for n in (1, 2))
    both = [(f"(a / and {' '.join(clauses)})", "echo"), PAIRS[2]]
    assert [each.is_cut for each in batch(model, both)["examples"]] == [True, False]
    (parted, *_), (whole, *_) = search(model, both, beam=1, max_len_a=0, max_len_b=3)
    assert len(parted["positional_scores"]) > len(whole["positional_scores"])
    with pytest.raises(AmrError, match="too large for this model to be scored"):
        search(model, both, score_reference=True)
    with pytest.raises(AmrError, match=r":2: the graph is too large .* cannot be divided"):
        search(model, [PAIRS[2], (named(*["x" * 99] * 11), "echo")], beam=1)


def test_a_pair_that_would_be_cut_is_never_trained_on(bases, caplog):
    model = build(bases["bart"])
    long_graph, long_sentence = (named(*["x" * 99] * 11), "echo"), ("(e / echo)", "echo " * 300)
    pairs = dataset(model, [long_graph, PAIRS[0], long_sentence], training=True)
    pairs.leave_out_cut_pairs("train")
    assert pairs.ordered_indices().tolist() == [1]
    assert "leaving out 2 of 3 pairs that this model cannot read whole: 1, 3" in caplog.text
    with pytest.raises(AmrError, match="every pair is too long"):
        dataset(model, [long_graph]).leave_out_cut_pairs("train")


@pytest.mark.parametrize("tuning", ["graph_adapters", "full"])
@pytest.mark.parametrize("family", FAMILIES)
def test_half_precision_gives_the_same_loss_even_if_t5s_states_outgrow_it(bases, family, tuning):
    model = build(bases[family], tuning=tuning, disturbed=False, shortlist=True)
    sample = batch(model, PAIRS)
    if family != "bart":  # as in the real Flan-T5, where they pass 100,000
        block = next(iter(model.encoder.stack.layers)).feed_forward.block
        peaks = []
        hook = block.register_forward_hook(lambda *call: peaks.append(call[2].abs().max()))
        scores(model, PAIRS)
        hook.remove()
        (block.wi or block.wi_1).weight.data *= 100
        block.wo.weight.data *= 1500 / peaks[0].item()
    expected = CopyGeneratorCriterion(TASK, 0.1)(model, sample)[0].item()
    loss = CopyGeneratorCriterion(TASK, 0.1)(model.half(), sample)[0]
    assert loss.item() == pytest.approx(expected, rel=0.01)
    assert all(found["score"].isfinite() for found, *_ in search(model, PAIRS[2:], beam=2))
    CopyGeneratorCriterion(TASK)(model.train(), sample)[0].backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_a_reference_with_a_character_that_the_base_lacks_has_no_chance(t5):
    pairs = [("(e / echo)", "the echo"), ("(e / echo)", "the 北 echo")]
    known, unknown = (best["score"] for (best,) in search(t5, pairs, score_reference=True))
    assert known.isfinite()
    assert unknown == -torch.inf


def test_the_shortlist_estimates_the_whole_softmax(bases):
    model = build(bases["bart"], shortlist=True)
    sample = batch(model, PAIRS)
    target = sample["model_target"]
    exact = distribution(model, sample).likelihood(target).generated
    softmax = distribution(model.train(), sample)
    draws = torch.stack([softmax.likelihood(target).generated for _ in range(300)])
    assert draws.std(0).min() > 0
    torch.testing.assert_close((-draws).exp().mean(0), (-exact).exp(), rtol=0.1, atol=0)


@pytest.mark.skipif(not is_fast(), reason="8-bit products need an x86 CPU with AVX2")
def test_8_bits_come_close_in_training_and_are_not_used_otherwise():
    torch.manual_seed(0)
    exact = torch.nn.Linear(64, 48).requires_grad_(False)
    inputs = (torch.randn(2, 3, 64) * torch.tensor([[0.0], [1], [1000]])).requires_grad_()
    gradient = torch.randn(2, 3, 48)
    expected, outputs = exact(inputs), Int8Linear(exact)(inputs)
    backwards = (torch.autograd.grad(each, inputs, gradient)[0] for each in (expected, outputs))
    for one, other in ((expected, outputs), backwards):
        assert 0 < ((one - other).norm(dim=2) / one.norm(dim=2)).max() < 0.02
    assert torch.equal(Int8Linear(exact).eval()(inputs), expected)


@pytest.mark.skipif(not is_fast(), reason="8-bit products need an x86 CPU with AVX2")
def test_a_rotation_spares_the_small_features_of_a_spiky_row():
    torch.manual_seed(0)
    exact, inputs = torch.nn.Linear(512, 48).requires_grad_(False), torch.randn(2, 20, 512)
    inputs[..., 7] = 200
    plain, rotated = (
        (Rounded(exact.weight, exact.bias, spiky=spiky)(inputs) - exact(inputs)).norm()
        for spiky in (False, True)
    )
    assert 0 < rotated < plain / 2


@pytest.mark.parametrize(
    ("family", "tuning", "rate"),
    [("t5", "full", 1e-2), ("bart", "graph_adapters", 1e-2), ("flan", "lora", 2e-2)],
)
def test_it_learns_a_tiny_corpus(bases, family, tuning, rate):
    pairs = [PAIRS[2], ("(g / go :ARG0 (b / boy))", "The boy."), (named("Ør"), "go Ør")]
    model = build(bases[family], tuning=tuning, disturbed=False).train()
    sample, criterion = batch(model, pairs), CopyGeneratorCriterion(TASK)
    optimizer = torch.optim.Adam(model.parameters(), rate, fused=True)
    for _ in range(70):
        optimizer.zero_grad()
        criterion(model, sample)[0].backward()
        optimizer.step()
    said = [
        DICTIONARY.sentence(best["tokens"].tolist()) for best, *_ in search(model, pairs, beam=2)
    ]
    assert said == [sentence for _, sentence in pairs]


def test_weights_refuse_another_base(t5, tmp_path):
    other = build(write_base(tmp_path, "t5", seed=1))
    with pytest.raises(ModelError, match="another base model"):
        other.upgrade_state_dict(t5.state_dict())


@pytest.mark.parametrize("family", FAMILIES)
def test_merging_lora_changes_no_score(bases, family):
    model = build(bases[family], tuning="lora", linearization="outline")
    before = scores(model, PAIRS)
    assert not torch.allclose(before, scores(build(bases[family], disturbed=False), PAIRS))
    model.prepare_for_search("cpu")
    assert not any(isinstance(module, LowRank) for module in model.modules())
    torch.testing.assert_close(scores(model, PAIRS), before, atol=1e-3, rtol=0)


@pytest.mark.skipif(not is_fast(), reason="8-bit products need an x86 CPU with AVX2")
def test_a_search_in_8_bits_is_near_the_exact_one_and_needs_no_more_than_its_graph(bases):
    model = build(bases["flan"], tuning="lora", linearization="outline", int8_base=True)
    exact = scores(model, PAIRS)
    model.prepare_for_search("cpu")
    rounded = scores(model, PAIRS)
    assert 0 < (exact.exp() * (exact - rounded)).sum(2).mean() < 0.02
    (alone,) = scores(model, PAIRS[2:3])
    torch.testing.assert_close(rounded[2, : len(alone)], alone, atol=1e-3, rtol=0)


def test_a_model_that_reads_text_knows_any_role_but_no_hint_that_it_was_not_taught(bases):
    model = build(bases["t5"], tuning="lora", linearization="outline")
    graph = parse("(g / go :prep-amid (s / storm) :tense past)")
    (example,) = model.driver_type([model]).readable_inputs([graph]).batch([0]).examples
    assert [each.text for each in example.mentions] == ["go", "(", "amid:", "storm)"]


def test_an_ensemble_needs_one_tokenizer(t5, bases):
    with pytest.raises(AmrError, match="different tokenizers"):
        TASK.build_generator([t5, build(bases["bart"])], Namespace())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tuning": "prefix"}, "--tuning must be"),
        ({"linearization": "bfs"}, "--linearization must be"),
        ({"lora_rank": 0}, "at least 1"),
        ({"graph_adapter_dim": 6}, "multiple of 4"),
        ({"adapter_dim": 0}, "at least 1"),
    ],
)
def test_wrong_options_are_named(bases, options, message):
    with pytest.raises(ModelError, match=message):
        build(bases["t5"], **options)


def test_only_a_t5_or_bart_in_safetensors_is_opened(tmp_path):
    base = write_base(tmp_path, "t5")
    torch.save({}, base / "pytorch_model.bin")
    (base / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=r"cannot open the base model.*safetensors"):
        build(base)
    (base / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="must be a T5 or a BART"):
        build(base)


def test_without_transformers_the_error_names_the_install_command(bases, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ModelError, match=r'pip install "\.\[pretrained\]"'):
        build(bases["t5"])
