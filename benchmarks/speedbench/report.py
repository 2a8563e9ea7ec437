"""The results as text."""

from collections.abc import Iterator

from speedbench.race import Figures

_RACES = {
    "train": "Training, pairs a second",
    "generate": "Generation at the paper's size, graphs a second",
    "faithful": "The faithful search and the plain one, on one thread, graphs a second",
    "generate_from_penman": "PENMAN to sentences, graphs a second",
    "best": "The built-in best, in its own precision and at its own beam, graphs a second",
}


def as_text(results: Figures) -> str:
    return "\n".join(_lines(results))


def _lines(results: Figures) -> Iterator[str]:
    machine, setting = results["machine"], results["setting"]
    hardware = machine["gpu"] or machine["cpu"]
    yield f"{hardware}; threads {setting['threads']}, beam {setting['beam']}"
    yield ", ".join(f"{name} {version}" for name, version in machine["versions"].items())
    yield f"fp32; medians (least to most); the run took {results['seconds']} s\n"
    for key, figures in results["ratios"].items():
        target = f"target {figures['target']:g}" if figures["target"] else ""
        yield f"{key:<27}{_spread(figures):<26}{target}".rstrip()
    for key, reason in results["skipped"].items():
        yield f"{key:<27}skipped: {reason}"
    if flops := results.get("train_flops"):
        share = f"{results['train_share_of_peak']:.0%} of {flops['peak_gflops']:,.0f} GFLOP/s"
        yield f"{'train_share_of_peak':<27}{share:<26}target 70%"

    for key, title in _RACES.items():
        if key in results:
            yield f"\n{title}"
            yield from (_side(name, side) for name, side in results[key].items())
    if "startup" in results:
        yield "\nFrom a new process to one sentence, seconds"
        for name, side in results["startup"].items():
            yield f"  {name:<13}{_spread(side['seconds']):<26}{side['peak_mb']:,} MB"
    if "scaling" in results:
        yield "\nBy graph size, time and peak tensor memory a graph"
        yield from _scaling(results["scaling"])


def _side(name: str, side: Figures) -> str:
    notes = [
        f"{key} {'default' if value is None else value}" for key, value in side["batching"].items()
    ]
    notes.append(f"{side['peak_mb']:,} MB")
    if side.get("peak_gpu_mb"):
        notes.append(f"{side['peak_gpu_mb']:,} MB on the GPU")
    if "words" in side:
        notes.append(f"{side['words']:,} words for the references' {side['reference_words']:,}")
    if "tokens" in side:
        notes.append(f"forced to their {side['tokens']:,} tokens")
    if "latency_ms" in side:
        notes.append(f"one graph {side['latency_ms']['median']:,.0f} ms")
    return f"  {name:<13}{_spread(side['per_second']):<26}{', '.join(notes)}"


def _scaling(rows: list[Figures]) -> Iterator[str]:
    columns = [(part, name) for part in ("encoder", "generation") for name in rows[0][part]]
    yield "  nodes words" + "".join(f"{f'{part}, {name}':>23}" for part, name in columns)
    for row in rows:
        cells = (row[part][name] for part, name in columns)
        yield f"  {row['nodes']:5} {row['words']:5}" + "".join(
            f"{cell['ms_a_graph']['median']:10.1f} ms{cell['tensor_mb_a_graph']:7.2f} MB"
            for cell in cells
        )


def _spread(figures: Figures) -> str:
    digits = 2 if figures["median"] < 10 else 1 if figures["median"] < 100 else 0
    middle, least, most = (f"{figures[key]:,.{digits}f}" for key in ("median", "min", "max"))
    return f"{middle} ({least} to {most})"
