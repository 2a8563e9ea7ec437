"""What is measured, and under which key it is reported."""

import os
import subprocess
import sys
import time
from collections.abc import Collection, Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any

from fairseq_amr.model_folder import locate_model, read_manifest
from speedbench.data import GRAPH, LINEAR, Split
from speedbench.engines.penman_input import penman_pairs
from speedbench.race import OURS, Figures, in_turns, race, ratio, rounded, spread, started
from speedbench.setting import BEAM, Setting
from speedbench.worker import Unavailable, Worker, megabytes

TARGETS = {
    "train_vs_fairseq": 2.2,
    "generate_vs_fairseq": 3.0,
    "generate_vs_ctranslate2": 1.2,
    "faithful_vs_plain": 0.85,
    "generate_vs_t5": 10.0,
    "best_vs_huggingface": 5.0,
}
KEYS = (*TARGETS, "startup", "scaling")
# These come with one of the keys. One graph alone may take 1.5 times as long as in CTranslate2.
_FURTHER_TARGETS = {"stock_generate_vs_fairseq": None, "one_graph_vs_ctranslate2": 0.67}
_STOCK = "ours, stock"  # our network under fairseq's search, as in fairseq-generate
_GENERATORS = {
    OURS: ("own_search:OwnSearch",),
    _STOCK: ("generation:Generation", GRAPH),
    "fairseq": ("generation:Generation", LINEAR),
    "ctranslate2": ("translator:Translator",),
}
_T5 = ("t5:T5",)


def measure(setting: Setting, keys: Collection[str]) -> Figures:
    """The ratios as plain numbers, None if skipped, and then the figures behind them."""
    results: Figures = {key: None for key in TARGETS if key in keys}
    results |= {"ratios": {}, "skipped": {}}
    with started(setting, {"machine": ("machine:Machine",)}, results["skipped"]) as workers:
        if not workers:
            sys.exit(results["skipped"]["machine"])
        results["machine"] = workers["machine"].call("describe")
    results["setting"] = {"threads": setting.threads, "beam": BEAM, "precision": "fp32"}
    results["setting"] |= vars(setting.sizes)

    peers = [peer for peer in ("fairseq", "ctranslate2") if f"generate_vs_{peer}" in keys]
    if "train_vs_fairseq" in keys:
        _training(setting, results)
    if peers:
        _generation(setting, peers, results)
    if "faithful_vs_plain" in keys:
        _faithful(setting, results)
    if "generate_vs_t5" in keys:
        _against_t5(setting, results)
    if "best_vs_huggingface" in keys:
        _best(setting, results)
    if "startup" in keys:
        _startup(setting, results)
    if "scaling" in keys:
        _scaling(setting, results)
    return results


def _training(setting: Setting, results: Figures) -> None:
    print("training", file=sys.stderr)
    engines = {OURS: ("training:Training", GRAPH), "fairseq": ("training:Training", LINEAR)}
    with started(setting, engines, {}) as workers:
        sides = results["train"] = race(setting, workers, setting.sizes.rounds)
        flops = workers[OURS].call("flops_a_pair", sides[OURS]["batching"])
        peak = workers[OURS].call("peak_flops")
    _record(results, "train_vs_fairseq", sides, "fairseq")
    # The smaller count, so that neither padding nor work that the code avoids earns a share.
    useful = min(flops.values()) * sides[OURS]["per_second"]["median"]
    results["train_share_of_peak"] = rounded(useful / peak)
    results["train_flops"] = {
        "peak_gflops": rounded(peak / 1e9),
        "useful_gflops": rounded(useful / 1e9),
        "gflop_a_pair": {name: rounded(count / 1e9) for name, count in flops.items()},
    }


def _generation(setting: Setting, peers: list[str], results: Figures) -> None:
    print("generation", file=sys.stderr)
    skipped: dict[str, str] = {}
    names = (OURS, *[_STOCK] * ("fairseq" in peers), *peers)
    engines = {name: _GENERATORS[name] for name in names}
    with started(setting, engines, skipped, replicated=(OURS, _STOCK, "fairseq")) as workers:
        if len(workers) > 1:
            sides = results["generate"] = race(setting, workers, setting.sizes.rounds)
            _add_latency(sides, workers, setting.sizes.rounds)
    for peer in peers:
        if peer in skipped:
            results["skipped"][f"generate_vs_{peer}"] = skipped[peer]
            continue
        # Each batch's length is rounded, so either total may be off by half a word a graph.
        if abs(sides[OURS]["words"] - sides[peer]["words"]) > sides[OURS]["graphs"]:
            raise RuntimeError(f"{peer} and we did not say the same number of words: {sides}")
        _record(results, f"generate_vs_{peer}", sides, peer)
        if peer == "fairseq":
            rates = (sides[name]["per_second"] for name in (_STOCK, peer))
            _record_ratio(results, "stock_generate_vs_fairseq", ratio(*rates))
        else:
            times = (sides[name]["latency_ms"] for name in (peer, OURS))
            _record_ratio(results, "one_graph_vs_ctranslate2", ratio(*times))


def _faithful(setting: Setting, results: Figures) -> None:
    """Race a trained model's two searches, on one thread and at its own beam."""
    print("the faithful search", file=sys.stderr)
    setting, engine = replace(setting, threads=1), "either_search:EitherSearch"
    skipped: dict[str, str] = {}
    with started(setting, {OURS: (engine, True), "plain": (engine, False)}, skipped) as workers:
        if skipped:
            results["skipped"]["faithful_vs_plain"] = skipped[OURS]
            return
        sides = results["faithful"] = race(setting, workers, setting.sizes.rounds)
    _record(results, "faithful_vs_plain", sides, "plain")


def _against_t5(setting: Setting, results: Figures) -> None:
    print("generation from PENMAN", file=sys.stderr)
    _from_penman(setting, results, "generate_vs_t5", "generate_from_penman", faithful=False)


def _best(setting: Setting, results: Figures) -> None:
    """Race `best` with its default search against its own base, at the same beam."""
    print("the built-in best", file=sys.stderr)
    manifest = read_manifest(model := locate_model("best"))
    base, beam = manifest.options["base_model"], manifest.search["beam"]
    sizes = replace(setting.sizes, t5_graphs=2 * setting.sizes.t5_graphs)
    own = replace(setting, model=model, t5=base, beam=beam, sizes=sizes, work=setting.work / "best")
    _from_penman(own, results, "best_vs_huggingface", "best", faithful=True)


def _from_penman(setting: Setting, results: Figures, key: str, name: str, faithful: bool) -> None:
    skipped: dict[str, str] = {}
    with started(setting, {OURS: ("trained:Trained", faithful), "t5": _T5}, skipped) as workers:
        if skipped:
            results["skipped"][key] = "; ".join(skipped.values())
            return
        sides = results[name] = race(setting, workers, setting.sizes.slow_rounds)
        _add_latency(sides, workers, setting.sizes.slow_rounds)
    _record(results, key, sides, "t5")


def _record(results: Figures, key: str, sides: Figures, peer: str) -> None:
    _record_ratio(results, key, ratio(sides[OURS]["per_second"], sides[peer]["per_second"]))


def _record_ratio(results: Figures, key: str, figures: Figures) -> None:
    results[key] = figures["median"]
    results["ratios"][key] = {**figures, "target": (TARGETS | _FURTHER_TARGETS)[key]}


def _add_latency(sides: Figures, workers: Mapping[str, Worker], rounds: int) -> None:
    """For the graph of the median size, alone in its batch."""
    timed = in_turns(list(workers), rounds + 1, lambda name, _: workers[name].call("single"))
    for name, (_, *passes) in timed.items():
        sides[name]["latency_ms"] = spread([1000 * each.seconds for each in passes])


def _startup(setting: Setting, results: Figures) -> None:
    """From a new process to the sentence of one graph, and its exit."""
    print("start-up", file=sys.stderr)
    if not setting.model.exists():
        results["skipped"]["startup"] = f"no model at {setting.model}"
        return
    graph = setting.work / "one.amr"
    pair = penman_pairs(setting, [Split(setting.recipe / "text", "test").median_pair()])[0]
    graph.write_text(pair.graph + "\n", encoding="utf-8")

    def run(name: str, _: int) -> tuple[float, float] | None:
        start = time.perf_counter()
        try:
            memory = _run_command(setting, str(graph)) if name == OURS else _run_t5(setting, *pair)
        except Unavailable as reason:
            results["skipped"]["startup of t5"] = str(reason)
            return None
        return time.perf_counter() - start, memory

    results["startup"] = {}
    for name, runs in in_turns([OURS, "t5"], setting.sizes.slow_rounds, run).items():
        if done := [each for each in runs if each]:
            seconds, memory = zip(*done, strict=True)
            results["startup"][name] = {"seconds": spread(seconds), "peak_mb": round(max(memory))}


def _run_command(setting: Setting, graph: str) -> float:
    command = [sys.executable, "-m", "fairseq_amr", "generate", graph, "--beam", str(BEAM)]
    command += ["--model", str(setting.model), "--device", setting.device]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("fairseq-amr generate failed")
    return megabytes(usage)


def _run_t5(setting: Setting, graph: str, sentence: str) -> float:
    worker = Worker(setting, "t5:FirstSentence", graph, sentence)
    try:
        worker.wait()
        return worker.peak_megabytes()
    finally:
        worker.close()


def _scaling(setting: Setting, results: Figures) -> None:
    print("graph sizes", file=sys.stderr)
    test, derived = (Split(folder / "text", "test") for folder in (setting.recipe, setting.derived))
    engines = {name: _GENERATORS[name] for name in (OURS, "fairseq")}
    results["scaling"] = []
    with started(setting, engines, {}) as workers:
        for worker in workers.values():
            worker.call("warm_up")
        for scale in setting.sizes.scales:
            graphs = test.enlarged(scale)
            row: Figures = {
                "scale": scale,
                "nodes": round(fmean(derived.nodes[index] for index in graphs)),
                "words": derived.words[graphs[0]],
            }
            for part, indices in (("encoder", graphs), ("generation", graphs[:1])):
                row[part] = _time_and_memory(workers, setting.sizes.slow_rounds, part, indices)
            results["scaling"].append(row)


def _time_and_memory(
    workers: Mapping[str, Worker], rounds: int, part: str, graphs: list[int]
) -> Figures:
    # Memory comes first, since that run also warms up these shapes.
    memory = {name: worker.call("memory_of", part, graphs) for name, worker in workers.items()}
    timed: dict[str, list[Any]] = in_turns(
        list(workers), rounds, lambda name, _: workers[name].call("seconds_of", part, graphs)
    )
    return {
        name: {
            "ms_a_graph": spread([1000 * seconds / len(graphs) for seconds in timed[name]]),
            "tensor_mb_a_graph": rounded(memory[name] / len(graphs)),
        }
        for name in workers
    }
