"""What all engines of a run share, and how large each measurement is."""

from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEED = 1
BEAM = 6

# Wang, Wan and Jin (2020), section 5.2: the defaults of `graph_transformer`.
WIDTH, EMBEDDING_WIDTH, HEADS, ENCODER_LAYERS, DECODER_LAYERS = 256, 300, 2, 8, 6


@dataclass(frozen=True, kw_only=True)
class Sizes:
    rounds: int
    slow_rounds: int  # for T5, start-up and the graph sizes
    train_pairs: int  # in a round
    train_batches: tuple[int, ...]  # mean pairs a batch; close, so that both sides learn alike
    graphs: int
    batches: tuple[int, ...]  # graphs of the mean size that fit a batch
    t5_graphs: int
    t5_batches: tuple[int, ...]
    scales: tuple[int, ...]  # multiples of the usual graph
    matrices: tuple[int, ...]  # sides of the products that find the machine's peak


CPU = Sizes(
    rounds=4,
    slow_rounds=3,
    train_pairs=288,
    train_batches=(48, 64, 96),
    graphs=96,
    batches=(32, 64, 128),
    t5_graphs=12,
    t5_batches=(2, 4, 8),
    scales=(1, 2, 5, 10),
    matrices=(512, 1024, 2048),
)
GPU = Sizes(
    rounds=3,
    slow_rounds=2,
    train_pairs=9600,
    train_batches=(384, 512, 768),
    graphs=1024,
    batches=(128, 256, 512, 1024),
    t5_graphs=256,
    t5_batches=(32, 64, 128),
    scales=(1, 3, 10),
    matrices=(4096, 8192),
)
QUICK = replace(
    CPU,
    rounds=2,
    slow_rounds=1,
    train_pairs=96,
    train_batches=(48,),
    graphs=16,
    batches=(8, 16),
    t5_graphs=3,
    t5_batches=(2,),
    scales=(1, 3),
    matrices=(1024,),
)


@dataclass(frozen=True, kw_only=True)
class Setting:
    device: str
    threads: int
    sizes: Sizes
    recipe: Path  # the work folder of recipes/open_amr; only read, once it exists
    work: Path
    model: Path
    t5: str
    beam: int = BEAM  # of the engines that read PENMAN

    @property
    def derived(self) -> Path:
        return self.work / "derived"
