"""The two untrained networks, set up from `fairseq-train`'s flags."""

from argparse import Namespace
from typing import Any, NamedTuple

import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

import fairseq_amr
from speedbench.data import GRAPH, LINEAR, TEXT
from speedbench.setting import DECODER_LAYERS, ENCODER_LAYERS, HEADS, SEED, WIDTH, Setting

# The open_amr recipe's, at a fixed rate.
_SHARED = f"""
    --encoder-layers {ENCODER_LAYERS} --decoder-layers {DECODER_LAYERS} --dropout 0.3
    --label-smoothing 0.1 --optimizer adam --adam-betas (0.9,0.98) --lr 1e-4 --clip-norm 1
    --max-tokens 1000 --required-batch-size-multiple 1 --num-workers 0 --seed {SEED}
    --distributed-world-size 1 --no-save --disable-validation --log-format simple
"""
_FLAGS = {
    GRAPH: "--task amr_graph --arch graph_transformer --criterion copy_generator",
    # Tied output weights leave the peer's optimizer less to do.
    LINEAR: f"""
        --task translation -s {LINEAR} -t {TEXT} --arch transformer
        --criterion label_smoothed_cross_entropy --share-decoder-input-output-embed
        --encoder-embed-dim {WIDTH} --encoder-ffn-embed-dim {4 * WIDTH}
        --decoder-embed-dim {WIDTH} --decoder-ffn-embed-dim {4 * WIDTH}
        --encoder-attention-heads {HEADS} --decoder-attention-heads {HEADS}
    """,
}


class Network(NamedTuple):
    args: Namespace
    cfg: Any
    task: Any
    model: Any


def build(setting: Setting, source: str) -> Network:
    """Ours if `source` is GRAPH, and fairseq's Transformer if it is LINEAR."""
    fairseq_amr.register()
    flags = [str(setting.derived / source), *_SHARED.split(), *_FLAGS[source].split()]
    flags += ["--save-dir", str(setting.derived / "unsaved")]
    flags += ["--cpu"] if setting.device == "cpu" else []
    args = options.parse_args_and_arch(options.get_training_parser(), flags)
    cfg = convert_namespace_to_omegaconf(args)
    task = tasks.setup_task(cfg.task)
    torch.manual_seed(SEED)
    return Network(args, cfg, task, task.build_model(cfg.model))
