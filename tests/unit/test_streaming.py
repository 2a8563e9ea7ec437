"""Windows, workers and the choice of devices, with a model that only tells where it runs."""

import os
import sys
import threading
from itertools import count, islice
from queue import Queue
from types import SimpleNamespace

import pytest
from support import echo

from fairseq_amr.errors import AmrError
from fairseq_amr.streaming import hardware, windows
from fairseq_amr.streaming.hardware import Place
from fairseq_amr.streaming.notices import Kind, Notices
from fairseq_amr.streaming.origin import Origin
from fairseq_amr.streaming.supply import LiveSupply, Supply
from fairseq_amr.streaming.windows import LARGEST, SMALLEST, Pace, Run

HERE = os.getpid()


@pytest.fixture
def origin(write):
    return Origin.of(echo.load, write("model.pt", "weights"), None)


@pytest.fixture
def machine(monkeypatch):
    def pretend(cores, gpus=(), copies=100):
        monkeypatch.setattr(hardware, "cores", lambda: cores)
        monkeypatch.setattr(hardware, "gpus", lambda: list(gpus))
        monkeypatch.setattr(hardware, "copies_in_memory", lambda: copies)

    return pretend


@pytest.fixture
def seconds_an_item(monkeypatch):
    """Each item takes so long on the clock that `Run` reads."""

    def pretend(seconds):
        clock = SimpleNamespace(monotonic=count(0, seconds).__next__)
        monkeypatch.setattr(windows, "time", clock)

    return pretend


def results(supply, origin=None, warn=pytest.fail, **pace):
    model = echo.load(None, device="here")
    run = Run(model, origin, echo.work, supply, Pace(**pace), warn, lambda: None)
    for item, result in run.results():
        assert result["item"] == item
        yield result


def column(found, name):
    return [each[name] for each in found]


def test_results_come_in_order_from_windows_that_grow():
    found = list(results(Supply(range(5000))))
    assert column(found, "item") == list(range(5000))
    assert (found[0]["window"], found[2500]["window"]) == (SMALLEST, LARGEST)


@pytest.mark.parametrize(("is_live", "workers"), [(False, 1), (True, 1), (True, 2)])
def test_an_endless_input_is_read_only_a_bounded_way_ahead(is_live, workers, origin):
    items = count()
    supply = LiveSupply(items, LARGEST) if is_live else Supply(items)
    found = results(supply, origin, workers=workers)
    assert column(islice(found, 20_000), "item") == list(range(20_000))
    found.close()
    assert next(items) <= 20_002 + (2 * workers + 1) * LARGEST
    echo.wait_until(lambda: "read ahead" not in [each.name for each in threading.enumerate()])


@pytest.mark.parametrize("workers", [1, 2])
def test_an_item_is_answered_before_the_next_is_written(workers, origin):
    written = Queue()
    supply = LiveSupply(iter(lambda: written.get(timeout=120), None), LARGEST)
    found = results(supply, origin, workers=workers)
    for item in "abc":
        written.put(item)
        assert next(found)["item"] == item
    written.put(None)
    assert list(found) == []


@pytest.mark.parametrize("is_live", [False, True])
def test_an_error_in_the_input_comes_after_the_items_before_it(is_live):
    def items():
        yield from range(40)
        raise OSError("cut short")

    found = results(LiveSupply(items(), 8) if is_live else Supply(items()))
    assert column(islice(found, 40), "item") == list(range(40))
    with pytest.raises(OSError, match="cut short"):
        next(found)


@pytest.mark.parametrize("is_counted", [True, False])
def test_workers_take_over_a_long_input_on_every_device(
    is_counted, origin, machine, seconds_an_item
):
    machine(cores=4, gpus=["cpu:0", "cpu:1"])
    seconds_an_item(1.0)
    found = results(Supply(count(), 10**9 if is_counted else None), origin)
    seen = {}
    for expected, each in enumerate(found):
        assert each["item"] == expected
        seen[each["device"]] = each
        if len(seen) == 3:
            break
    found.close()
    assert next(iter(seen)) == "here"
    workers = [seen["cpu:0"], seen["cpu:1"]]
    assert column(workers, "threads") == ["2", "2"]
    assert len({HERE, *column(workers, "process")}) == 3
    assert not any(map(echo.is_running, column(workers, "process")))


@pytest.mark.parametrize(("total", "seconds", "cores"), [(100, 0.1, 8), (5000, 1, 1)])
def test_a_short_input_or_one_core_starts_no_process(
    total, seconds, cores, origin, machine, seconds_an_item, monkeypatch
):
    machine(cores)
    seconds_an_item(seconds)
    monkeypatch.delattr("subprocess.Popen")
    found = results(Supply(range(total), total), origin)
    assert column(found, "process") == [HERE] * total


def test_closing_ends_a_worker_in_the_middle_of_a_search(origin):
    found = results(Supply(["a", "hang", "hang"]), origin, workers=2, smallest=1)
    process = next(found)["process"]
    found.close()
    assert not echo.is_running(process)


@pytest.mark.parametrize(
    ("item", "error", "message"),
    [("die", AmrError, "ended by signal 9"), ("fail", ValueError, "a fault in the search")],
)
def test_a_workers_failure_is_raised_in_its_place(item, error, message, origin):
    found = results(Supply(["a", item]), origin, workers=2, smallest=1)
    assert next(found)["item"] == "a"
    with pytest.raises(error, match=message):
        next(found)


def test_a_model_that_has_changed_is_never_mixed_in(origin):
    origin.path.write_text("later weights")
    warnings = []
    found = results(Supply(range(100)), origin, warnings.append, workers=2)
    assert column(found, "process") == [HERE] * 100
    assert ["has changed since it was loaded" in each for each in warnings] == [True]


def test_the_others_go_on_without_a_device_that_fails(origin, machine):
    machine(cores=2, gpus=["absent", "cpu:1"])
    warnings = []
    found = results(Supply(range(100)), origin, warnings.append, workers=2)
    assert column(found, "device") == ["cpu:1"] * 100
    assert ["no such device" in each for each in warnings] == [True]


@pytest.mark.parametrize(
    ("has", "device", "workers", "expected"),
    [
        ((8,), None, None, [Place("cpu", 1)] * 8),
        ((8, [], 2), None, None, [Place("cpu", 4)] * 2),
        ((8, [], 0), None, None, [Place("cpu", 8)]),
        ((2,), "cpu", 3, [Place("cpu", 1)] * 3),
        ((8, ["cuda:0", "cuda:1"]), None, None, [Place("cuda:0", 4), Place("cuda:1", 4)]),
        ((8, ["cuda:0", "cuda:1"]), "cuda:1", None, [Place("cuda:1", 8)]),
        ((2, ["cuda:0", "cuda:1"]), "cpu", None, [Place("cpu", 1)] * 2),
    ],
)
def test_places(has, device, workers, expected, machine):
    machine(*has)
    assert hardware.places(device, workers) == expected


@pytest.mark.parametrize(
    ("variable", "torch_threads", "expected"),
    [("", 64, 16), ("3", 64, 3), ("4,2", 64, 4), ("99", 64, 16), ("0", 64, 16), ("", 2, 2)],
)
def test_cores_are_those_that_every_limit_allows(variable, torch_threads, expected, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    cuda = SimpleNamespace(device_count=lambda: 2)
    torch = SimpleNamespace(get_num_threads=lambda: torch_threads, cuda=cuda)
    monkeypatch.setitem(sys.modules, "torch", torch)
    assert hardware.cores() == expected
    assert hardware.gpus() == ["cuda:0", "cuda:1"]


def test_the_affinity_mask_and_a_containers_memory_are_limits(monkeypatch, write):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {5}, raising=False)
    assert hardware.cores() == 1
    monkeypatch.setattr(hardware, "_MEMORY_LIMITS", [write("none", "max\n"), write("one", "1\n")])
    assert hardware.copies_in_memory() == 0


def test_notices_are_told_at_once_and_then_only_counted():
    told = []
    notices = Notices(told.append)
    notices.add(Kind.BROKEN, *map(str, range(1000)))
    assert told == list(map(str, range(10)))
    notices.sum_up(2000)
    assert told[10:] == ["in all, 1,000 of 2,000 graphs cannot be used"]
