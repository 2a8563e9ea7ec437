"""fairseq's Transformer, converted for CTranslate2."""

import shutil
import tempfile
from pathlib import Path

import torch
from ctranslate2.converters import FairseqConverter

from speedbench.data import LINEAR
from speedbench.engines.networks import build
from speedbench.setting import Setting


def convert(setting: Setting, out: Path) -> None:
    network = build(setting, LINEAR)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        checkpoint, converted = Path(scratch, "checkpoint.pt"), Path(scratch, "model")
        torch.save({"args": network.args, "model": network.model.state_dict()}, checkpoint)
        FairseqConverter(str(checkpoint), str(setting.derived / LINEAR)).convert(str(converted))
        shutil.move(converted, out)
