"""An encoder as fairseq's search wants it, from one whose `forward` gives a `Memory`."""

from fairseq.models import FairseqEncoder
from torch import Tensor

from fairseq_amr.nn.memory import Memory


class Encoder(FairseqEncoder):
    def reorder_encoder_out(self, encoder_out: Memory, new_order: Tensor) -> Memory:
        return encoder_out.reordered(new_order)
