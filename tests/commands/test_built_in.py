"""The models in the package."""

import os
from itertools import chain

import pytest
from support.commands import ROOT

import fairseq_amr
from fairseq_amr.graph import inventory
from fairseq_amr.model_folder import locate_model
from fairseq_amr.systems.neural.demands import WordClasses
from fairseq_amr.tokens.word_classes import class_of

EVERYDAY = ROOT / "recipes" / "demo" / "everyday.amr"
ODD_NAME = '(v / visit-01 :ARG0 (i / i) :ARG1 (c / city :name (n / name :op1 "Łęknowo")))'
online = pytest.mark.skipif(
    not os.environ.get("AMR_ONLINE"), reason="set AMR_ONLINE=1 to fetch the base models, over 1 GB"
)


@pytest.mark.parametrize("flags", [[], pytest.param(["--model", "best"], marks=online)])
def test_everyday_graphs_keep_their_content(cli, write, flags):
    result = cli("generate", EVERYDAY, write("odd.amr", ODD_NAME), "--strict", *flags)
    wanted = [("boy", "go"), ("Zoë", "sell", "boats"), ("devour",), ("open",), ("Łęknowo",)]
    for sentence, words in zip(result.out.splitlines(), wanted, strict=True):
        assert all(word in sentence for word in words), sentence


def test_default_inflects_a_verb_that_it_has_never_seen():
    model = fairseq_amr.load()
    assert "gobble" not in model._system.driver.dictionary.indices
    (sentence,) = model.generate(["(g / gobble-01 :ARG0 (s / she) :ARG1 (c / cake))"])
    assert {"gobbled", "gobbles"} & set(sentence.split())


@pytest.mark.parametrize(("name", "megabytes"), [("default", 25), ("best", 20)])
def test_each_is_small_and_has_a_card(name, megabytes):
    folder = locate_model(name)
    assert sum(path.stat().st_size for path in folder.iterdir()) <= megabytes * 10**6
    assert (folder / "README.md").is_file()


def test_default_reads_every_hint_and_every_role_of_the_specification():
    driver = fairseq_amr.load()._system.driver
    roles = {each.role for each in inventory.REIFICATIONS.values()} | inventory.DATE_ROLES
    wanted = [*roles, *inventory.HINTS, *chain.from_iterable(inventory.HINTS.values())]
    assert [each for each in wanted if not driver.knows(each)] == []


def test_default_refuses_a_graph_that_it_can_neither_read_nor_divide():
    branches = " ".join(f":mod (n{n} / word{n})" for n in range(2001))
    with pytest.raises(fairseq_amr.InputError):
        fairseq_amr.load().generate([f"(b / box {branches})"])


def test_a_mistyped_name_is_told_the_right_ones():
    with pytest.raises(fairseq_amr.ModelError, match="built-in models are default and best"):
        fairseq_amr.load("bset")


def test_words_are_found_by_their_class_though_they_are_stemmed_late():
    dictionary = fairseq_amr.load()._system.driver.dictionary
    classes, words = WordClasses(dictionary), dictionary.symbols[: dictionary.num_words]
    lost = [w for n, w in enumerate(words) if n not in classes.members(class_of(w))]
    assert [word for word in lost if not word.startswith("<")] == ["-"]
