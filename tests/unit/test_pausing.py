"""Every system can be paused and stopped inside one graph, and says the same afterwards."""

from itertools import count

import pytest
from support.commands import DATA

import fairseq_amr
from fairseq_amr.faithful.pausing import Abandoned, at_each_pause
from fairseq_amr.systems.table import STATISTICAL

MODELS = [f"grammar-v1/{name}" for name in STATISTICAL]
MODELS += [f"0.1.0-{name}/model" for name in ("words", "cache", "attention")]
GRAPH = "(w / want-01 :ARG0 (n / nurse :mod (o / old)) :ARG1 (s / see-01 :ARG0 n :ARG1 (f / fox)))"
OTHER = "(s / sing-01 :ARG0 (d / doctor))"


@pytest.mark.parametrize("name", MODELS)
def test_another_search_may_run_at_any_pause_and_a_stopped_one_leaves_no_trace(name):
    model = fairseq_amr.load(DATA / "stored" / name)

    def say(graph):
        return model.generate_scored([graph], nbest=2, faithful=False)

    def interrupt():
        if next(pauses) % 5 == 2:
            with at_each_pause(lambda: None):
                assert say(OTHER) == other

    def stop():
        if next(pauses) == 3:
            raise Abandoned

    alone, other, pauses = say(GRAPH), say(OTHER), count()
    with at_each_pause(stop), pytest.raises(Abandoned):
        say(GRAPH)
    pauses = count()
    with at_each_pause(interrupt):
        assert say(GRAPH) == alone
    assert next(pauses) > 5  # the graph has five nodes
