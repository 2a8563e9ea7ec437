import time

import pytest

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.web.limits import MAX_WAITING_GRAPHS
from fairseq_amr.web.scheduler import Scheduler, Search
from fairseq_amr.web.schema import Refusal

from .serving import Reciter


def graph(concept):
    return single_entry(f"(x / {concept})", "test").parse().graph


@pytest.fixture
def busy():
    """A scheduler in the middle of a search, and that search's options."""
    scheduler, search = Scheduler(), Search(Reciter(), 1, None, True)
    search.model.may_search.clear()
    (first,) = scheduler.submit(search, [graph("first")])
    while not search.model.calls:
        time.sleep(0.001)
    yield scheduler, search
    search.model.may_search.set()
    first.result(60)


def test_waiting_graphs_with_the_same_options_share_a_batch(busy):
    scheduler, search = busy
    asked = {"cat": search, "dog": search._replace(beam=2), "eel": search, "fox": search}
    futures = {name: scheduler.submit(each, [graph(name)])[0] for name, each in asked.items()}
    assert futures.pop("eel").cancel()
    search.model.may_search.set()
    assert [future.result(60)[0].sentence for future in futures.values()] == list(futures)
    batches = [graphs for graphs, _ in search.model.calls[1:]]
    assert batches == [["(n0 / cat)", "(n0 / fox)"], ["(n0 / dog)"]]


def test_a_full_queue_refuses_more(busy):
    scheduler, search = busy
    for future in scheduler.submit(search, [graph("cat")] * MAX_WAITING_GRAPHS):
        future.cancel()
    with pytest.raises(Refusal) as caught:
        scheduler.submit(search, [graph("dog")])
    assert caught.value.status == 503
