"""Makes a model learn to say words that it does not know, by hiding some that it does.

A hidden label becomes a copy slot, in its graph and in its sentence. To the model, that is the same
as swapping the word for an unseen one. Rare labels are hidden most often, as in the word dropout of
Kiperwasser and Goldberg (2016), because unseen words behave like them.
"""

from typing import Any

import torch

from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.tokens.dictionary import PAD, UNK, GraphDictionary

_MOST_OFTEN = 0.5


class WordDropout:
    def __init__(self, dictionary: GraphDictionary, strength: float) -> None:
        """A label of n pairs is hidden with probability min(0.5, strength / (strength + n))."""
        counts = torch.tensor(dictionary.count[: dictionary.num_words])
        chances = (strength / (strength + counts)).clamp_max(_MOST_OFTEN)
        chances[: dictionary.nspecial] = 0
        self._chances = torch.cat([chances, torch.zeros(1)])  # the last is that of any slot
        self._dictionary = dictionary

    def __call__(self, batch: Batch) -> Batch:
        """A new batch for training. It needs whole words: one id a label."""
        graphs, num_words = batch.source, self._dictionary.num_words
        ids = graphs["copy_ids"]  # (graphs, nodes)
        first = (ids[:, :, None] == ids[:, None]).byte().argmax(2)  # node with the same label
        chances = self._chances.to(ids.device)[ids.clamp_max(num_words)]
        hidden = (torch.rand_like(chances) < chances).gather(1, first)
        slots = num_words + graphs["num_slots"] + first

        def replaced(words: Any) -> torch.Tensor:
            named = (words[:, :, None] == ids[:, None]) & hidden[:, None]
            return torch.where(named.any(2), slots.gather(1, named.byte().argmax(2)), words)

        present = ids != PAD
        graphs = graphs | {
            "copy_ids": torch.where(hidden, slots, ids),
            "pieces": graphs["pieces"].masked_fill(hidden[present], UNK),
            "num_slots": graphs["num_slots"] + ids.size(1),
        }
        return Batch(batch.examples, graphs, replaced(batch.previous), replaced(batch.target))
