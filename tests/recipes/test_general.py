"""The general corpus is sound, wide and honestly split, and its recipe draws on it as asked."""

import re
import sys
from collections import Counter

import pytest
from general import sample
from support.commands import DATA, ROOT

from fairseq_amr.corpus.reader import raw_entries, read_entries
from fairseq_amr.graph import inventory

sys.path.insert(0, str(ROOT / "recipes" / "general"))

from describe import CORPUS, PARTS, figures, genre_of, near_copies

FILES = sorted(CORPUS.glob("*/*.amr"))
SHARES = 4  # of the files, so that several workers can lint


@pytest.mark.parametrize("share", range(SHARES))
def test_the_linter_finds_nothing(share, cli):
    assert cli("check", "--lint", *FILES[share::SHARES]).err == ""


@pytest.mark.xdist_group("general")
class TestTheParts:
    @pytest.fixture(scope="class")
    def parts(self):
        return {part: list(read_entries(CORPUS / part)) for part in PARTS}

    def test_they_are_large_long_and_wide(self, parts):
        found = {part: figures(entries) for part, entries in parts.items()}
        for part, least in zip(PARTS, (20_000, 500, 1_000), strict=True):
            assert found[part]["pairs"] >= least
            assert found[part]["% over 20 words"] >= 25
            assert found[part]["% over 35 words"] >= 5
        assert found["train"]["distinct concepts"] >= 10_000
        assert found["train"]["% of 4-grams distinct"] >= 80
        ids = [entry.id for entries in parts.values() for entry in entries]
        assert len(set(ids)) == len(ids)

    def test_training_has_every_role_and_reification_often(self, parts):
        counts = Counter(edge.role for entry in parts["train"] for edge in entry.graph.edges)
        counts.update(node.label for entry in parts["train"] for node in entry.graph.nodes)
        roles = {each.role for each in inventory.REIFICATIONS.values()} | inventory.DATE_ROLES
        frames = {f"{name}-91" for name in inventory.REIFICATIONS if name.startswith("be-")}
        assert sorted(each for each in roles | frames if counts[each] < 30) == []

    def test_two_genres_are_only_in_test(self, parts):
        genres = {part: set(map(genre_of, entries)) for part, entries in parts.items()}
        assert genres["test"] - genres["train"] - genres["dev"] == {"speech", "travel"}

    def test_no_sentence_has_a_near_copy_in_a_later_part(self, parts):
        train, dev, test = ([e.sentences[0] for e in parts[part]] for part in PARTS)
        meaning = raw_entries(sorted((DATA / "meaning").glob("[34]*")))
        assert list(near_copies(dev, test)) == []
        assert list(near_copies(dev + test + [each.sentences[0] for each in meaning], train)) == []

    def test_the_card_has_the_counts(self, parts):
        card = (CORPUS.parent / "README.md").read_text(encoding="utf-8")
        (row,) = re.findall(r"^\| pairs \|.*", card, re.MULTILINE)
        assert re.findall(r"[\d,]+", row) == [f"{len(parts[part]):,}" for part in PARTS]


def test_near_copies_share_most_of_their_words():
    others = ["The old ferry left the harbour at noon.", "The ferry is old."]
    sentence = "The old ferry left the harbour at dawn!"
    assert list(near_copies([sentence], others)) == [(sentence, others[0])]


def test_a_smaller_sample_is_part_of_a_larger():
    none, few, many, every = (sample(range(50), size) for size in (0, 5, 20, None))
    assert (none, len(few), every) == ([], 5, list(range(50)))
    assert set(few) < set(many)
