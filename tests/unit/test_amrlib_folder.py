"""A tiny T5, trained and saved as amrlib does it, under our search."""

import json
import pickle
import shutil

import pytest
import torch
from support.pretrained import transformers, write_base

import fairseq_amr
from fairseq_amr.errors import ModelError

PAIRS = {
    "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))": "the boy want to go.",
    "(g / go-02 :polarity - :ARG0 (p / person))": "the person not go.",
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    base = write_base(tmp_path_factory.mktemp("base"), "t5")
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    model = transformers.T5ForConditionalGeneration.from_pretrained(base).eval()
    inputs = tokenizer(list(PAIRS), padding=True, return_tensors="pt")
    labels = tokenizer(list(PAIRS.values()), padding=True, return_tensors="pt").input_ids
    optimizer = torch.optim.Adam(model.parameters(), 2e-2)
    for _ in range(60):
        optimizer.zero_grad()
        model(inputs.input_ids, inputs.attention_mask, labels=labels).loss.backward()
        optimizer.step()
    folder = tmp_path_factory.mktemp("model_generate_t5")
    task = {"model_name_or_path": str(base), "max_in_len": 512, "max_out_len": 90}
    model.config.task_specific_params = {"translation_amr_to_text": task}
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


def test_it_says_what_it_learned_whatever_the_variables_and_the_order(saved):
    graphs = [
        '(x1 / want-01 :ARG1 (x2 / go-02 :ARG0 (x3 / boy :wiki "-")) :ARG0 x3)',
        "(x1 / go-02 :ARG0 (x2 / person) :polarity -)",
    ]
    found = [best for (best,) in fairseq_amr.load(saved).generate_scored(graphs)]
    assert [each.sentence for each in found] == list(PAIRS.values())
    assert all(each.report.faithful and not each.unknown_roles for each in found)


def test_its_encoder_gets_the_ids_that_amrlib_would_give_it(saved):
    task = json.loads((saved / "config.json").read_text())["task_specific_params"]
    name = task["translation_amr_to_text"]["model_name_or_path"]
    driver = fairseq_amr.load(saved)._system.driver
    for graph in PAIRS:
        ids = driver.inputs([driver.source(graph)])[0].spelled.ids
        theirs = transformers.AutoTokenizer.from_pretrained(name)(graph).input_ids
        assert [driver.vocabulary.original[each] for each in ids] == theirs


def test_a_parser_or_another_model_is_refused(folder, tmp_path):
    (folder / "amrlib_meta.json").write_text('{"model_type": "stog"}')
    for other in (folder, write_base(tmp_path / "base", "t5")):
        with pytest.raises(ModelError, match="not one of amrlib's generators"):
            fairseq_amr.load(other)


def test_missing_weights_are_refused(folder):
    weights = torch.load(folder / "pytorch_model.bin")
    del weights["decoder.final_layer_norm.weight"]
    torch.save(weights, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match=r"no weights for decoder\.final_layer_norm"):
        fairseq_amr.load(folder)


def test_code_among_the_weights_is_never_run(folder, tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (folder / "pytorch_model.bin").write_bytes(pickle.dumps(Touch(), protocol=2))
    with pytest.raises(ModelError, match="cannot open"):
        fairseq_amr.load(folder)
    assert not (tmp_path / "ran").exists()
