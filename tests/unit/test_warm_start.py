"""A model takes on new words and roles, and starts as it was."""

from dataclasses import replace

import pytest
import torch
from support import pretrained
from support.models import DICTIONARY, PAIRS, TASK, VARIANTS, batch, build, save

from fairseq_amr.corpus.vocabulary import build_dictionary, extend_dictionary
from fairseq_amr.errors import ModelError
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.systems.neural.storage import read_model
from fairseq_amr.systems.neural.warm_start import warm_start
from fairseq_amr.systems.parser.network import Parser, ParserConfig
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import Settings

ROLES = {":polarity": 1, ":mod": 1, ":ARG0": 5}
LARGER = DICTIONARY.extended({"wants": 1, "zither": 1, "goes": 3, "boy": 4}, ROLES)


def grown(model, dictionary, folder, **changes):
    larger = type(model)(replace(model.config, **changes), dictionary)
    larger.start_from_scratch()
    warm_start(larger, read_model(save(model, folder)))
    return larger.eval()


def losses(model, pairs):
    return CopyGeneratorCriterion(TASK)(model, batch(model, pairs), reduce=False)[0]


def test_old_words_and_roles_keep_their_ids_and_add_to_their_counts():
    assert LARGER.extends(DICTIONARY)
    assert not DICTIONARY.extends(LARGER)
    assert (LARGER.num_words, LARGER.num_roles) == (DICTIONARY.num_words + 3, 7)
    assert LARGER.role_id(":op2") == DICTIONARY.role_id(":op2")
    assert LARGER.count[LARGER.index("boy")] == 6
    assert GraphDictionary.from_text(LARGER.to_text(), "text").symbols == LARGER.symbols


@pytest.mark.parametrize("variant", VARIANTS)
def test_new_roles_change_nothing_for_graphs_without_them(variant, tmp_path):
    model = build(variant)
    expected = model(**batch(model, PAIRS)["net_input"])[0]
    dictionary = DICTIONARY.extended({}, {":time": 1, ":manner": 1})
    larger = grown(model, dictionary, tmp_path)
    torch.testing.assert_close(larger(**batch(larger, PAIRS)["net_input"])[0], expected)
    pairs = [(f"(g / go {role} (b / boy))", "the boy to go") for role in (":time", ":manner")]
    one, other = larger(**batch(larger, pairs)["net_input"])[0]
    assert not torch.allclose(one, other, atol=1e-3)


@pytest.mark.parametrize("variant", ["paper", "small", "graph_lstm", "ggnn", "gcn_seq"])
def test_new_words_share_the_chance_of_the_unknown_one_and_can_be_learned(variant, tmp_path):
    model, pair = build(variant), ("(g / go :ARG0 (b / boy))", "the boy went")
    larger, words = grown(model, LARGER, tmp_path), DICTIONARY.num_words
    before, after = (each(**batch(model, [pair])["net_input"])[0] for each in (model, larger))
    gain = after[..., words:].logsumexp(2) - after[..., DICTIONARY.unk()]
    assert gain.abs().max() < 0.6  # with the whole chance for each of the three, it would be 1.1
    known = [DICTIONARY.index(word) for word in ("the", "went", "echo")]
    torch.testing.assert_close(after[..., known].softmax(2), before[..., known].softmax(2))
    losses(larger, [("(z / zither)", "goes")]).sum().backward()
    assert larger.encoder.embedding.table.grad[LARGER.index("zither")].abs().sum() > 0


def test_a_new_form_of_an_old_word_gets_its_stem(tmp_path):
    stems = grown(build("small"), LARGER, tmp_path).decoder.feedback.stems
    assert stems[LARGER.index("goes")] == stems[LARGER.index("went")] != stems[LARGER.index("boy")]


def test_an_auxiliary_head_can_be_added_and_dropped(tmp_path):
    model = build("small")
    added = grown(model, LARGER, tmp_path / "plain", reconstruct_graph=0.5)
    assert CopyGeneratorCriterion(TASK)(added, batch(added, PAIRS[2:3]))[2].keys() >= {"side_loss"}
    dropped = grown(added, LARGER, tmp_path / "with", reconstruct_graph=0.0)
    assert torch.equal(dropped.decoder.generator.gate.weight, model.decoder.generator.gate.weight)


def test_a_pretrained_model_takes_on_roles(tmp_path):
    model = pretrained.build(pretrained.write_base(tmp_path / "base", "t5"))
    larger = grown(model, LARGER, tmp_path / "model")
    torch.testing.assert_close(losses(larger, PAIRS[2:]), losses(model, PAIRS[2:]))
    assert len(larger.encoder.roles.weight) == LARGER.num_roles


def test_a_parser_keeps_what_it_knew_of_a_stem_that_gets_a_word_of_its_own(tmp_path):
    old = GraphDictionary.build(Settings(keep_senses=True), {"go-02": 2, "boy": 2}, {":ARG0": 2})
    new = old.extended({"go": 1}, {":time": 1})
    parser = Parser(ParserConfig(encoder_embed_dim=8, model_dim=8), old).eval()
    larger = grown(parser, new, tmp_path)
    table = larger.encoder.embedding.table
    assert torch.equal(table[new.indices["go"]], table[new.indices["go-02"]])
    outputs = (each.decoder.detail_output.weight for each in (parser, larger))
    assert torch.equal(next(outputs)[old.num_roles :], next(outputs)[new.num_roles :])


@pytest.mark.parametrize("differs_in", ["words", "settings"])
def test_a_dictionary_that_does_not_extend_the_models_is_refused(differs_in, tmp_path):
    other = GraphDictionary.build(Settings(), {"boy": 2, "want": 2}, {})
    if differs_in == "settings":
        other = DICTIONARY.extended({}, {})
        other.settings = Settings(canonical=True)
    with pytest.raises(ModelError, match="another dictionary"):
        grown(build("paper"), other, tmp_path)


@pytest.mark.parametrize("pieces", [0, 300])
def test_a_corpus_adds_its_roles_and_all_words_but_the_rare_ones_that_are_copied(write, pieces):
    def corpus(name, graphs, text):
        write(f"{name}/settings.json", Settings(sentencepiece=pieces).to_json())
        write(f"{name}/train.graph", graphs)
        return write(f"{name}/train.text", text).with_suffix("")

    old = build_dictionary(corpus("old", "( go :ARG0 ( boy ) )\n" * 2, "boy go\n" * 2))
    graphs = "( fly :month 6 :ARG0 ( Bolo ) )\n( go :ARG0 ( otter ) )\n( otter )\n"
    new = extend_dictionary(old, corpus("new", graphs, "Bolo flight 6\notter go\notter\n"))
    assert new.extends(old)
    assert new.role_id(":month") > 0
    added = set(new.symbols[old.num_words : new.num_words])
    assert added == (set() if pieces else {"otter", "fly", "flight"})
    assert new.sentence(new.encode_tokens(["Bolo", "flight"])) == "Bolo flight"
