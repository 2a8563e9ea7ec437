"""Turns and lanes. No test reads the real clock: a turn here ends at every pause."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import pytest

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.web.limits import MAX_WAITING, MAX_WORK
from fairseq_amr.web.scheduler import Scheduler
from fairseq_amr.web.schema import Refusal
from fairseq_amr.web.turns import Turns

from .serving import Endless

NEVER = 1e6  # seconds


@dataclass(frozen=True)
class Task:
    function: Any = list
    worker: str = "model"
    batches: list = field(default_factory=list, compare=False)

    def __call__(self, items):
        self.batches.append(items)
        return self.function(items)


@pytest.fixture
def scheduler():
    return Scheduler(Turns(length=0, patience=NEVER))


@pytest.fixture
def occupy(scheduler):
    """Starts a search that never ends, and gives its future and itself."""
    futures = []

    def start(work):
        search = Endless()
        futures.append(scheduler.submit(Task(search), ["graph"], work))
        assert search.began.acquire(timeout=60)
        return futures[-1], search

    yield start
    for future in futures:
        future.cancel()


def test_a_small_request_is_answered_while_larger_ones_fill_their_lanes(scheduler, occupy):
    large = [occupy(work)[0] for work in (MAX_WORK, MAX_WORK, 5_000, 5_000, 100, 100)]
    assert scheduler.submit(Task(), ["cat"], 24).result(60) == ["cat"]
    assert not any(each.done() for each in large)


def test_a_third_of_a_size_begins_only_when_one_has_stopped(scheduler, occupy):
    (first, search), _ = occupy(MAX_WORK), occupy(MAX_WORK)
    task = Task(lambda items: [search.stopped.acquire(blocking=False)])
    third = scheduler.submit(task, ["cat"], MAX_WORK)
    assert scheduler.submit(Task(worker="other"), ["dog"], MAX_WORK).result(60) == ["dog"]
    assert not task.batches
    first.cancel()
    assert third.result(60) == [True]


def test_waiting_requests_that_ask_the_same_share_a_batch(scheduler, occupy):
    (first, _), _ = occupy(24), occupy(24)
    same, other = Task(), Task(sorted)
    asked = {"cat": same, "dog": other, "eel": same, "fox": same}
    futures = {name: scheduler.submit(task, [name], 24) for name, task in asked.items()}
    assert futures.pop("eel").cancel()
    first.cancel()
    assert [future.result(60) for future in futures.values()] == [["cat"], ["dog"], ["fox"]]
    assert (same.batches, other.batches) == ([["cat", "fox"]], [["dog"]])


def test_a_shared_batch_goes_on_for_the_client_that_stays(scheduler, occupy):
    (first, _), _ = occupy(24), occupy(24)

    def search(items):
        leaving.cancel()
        give_way()
        return items

    leaving, staying = (scheduler.submit(Task(search), [name], 24) for name in ("cat", "dog"))
    first.cancel()
    assert staying.result(60) == ["dog"]
    assert leaving.cancelled()


def test_a_full_lane_refuses_more_but_a_small_request_passes(scheduler, occupy):
    occupy(MAX_WORK), occupy(MAX_WORK)
    waiting = scheduler.submit(Task(), ["cat"] * MAX_WAITING, MAX_WORK)
    with pytest.raises(Refusal) as caught:
        scheduler.submit(Task(), ["dog"], MAX_WORK)
    assert caught.value.status == 503
    assert scheduler.submit(Task(), ["dog"], 24).result(60) == ["dog"]
    waiting.cancel()
    scheduler.submit(Task(), ["dog"], MAX_WORK)


def test_a_step_that_does_not_end_holds_nobody_up():
    scheduler, began, may_end = Scheduler(Turns(patience=0)), threading.Event(), threading.Event()
    stuck = scheduler.submit(Task(lambda _: [began.set() or may_end.wait(60)]), ["cat"], MAX_WORK)
    assert began.wait(60)
    assert scheduler.submit(Task(), ["dog"], 24).result(30) == ["dog"]
    may_end.set()
    assert stuck.result(60) == [True]


def test_one_thread_runs_at_a_time_and_the_dearer_gets_less():
    steps, running = [], threading.Lock()
    turns = Turns(length=0, patience=NEVER, clock=lambda: len(steps))

    def work(price):
        with turns.taken(price, lambda: True):
            while len(steps) < 400:
                assert running.acquire(blocking=False)
                threading.Event().wait(0.0001)  # which would let the other in
                steps.append(price)
                running.release()
                give_way()

    with ThreadPoolExecutor(2) as pool:
        with turns.taken(1, lambda: True):
            futures = [pool.submit(work, price) for price in (1, 3)]
            with turns._changed:
                while len(turns._waiting) < 2:
                    turns._changed.wait(0.001)
        for future in futures:
            future.result()
    assert steps.count(3) == pytest.approx(100, abs=1)
