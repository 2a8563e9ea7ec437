"""Starts a model from stored weights, when its dictionary may have more words and roles.

A new word starts near the unknown one, which the stored model read in its place, so it is copied
as before. Near, not at: Adam would take thousands of updates to move equal rows apart, while the
layers above learn to tell different ones apart in dozens. A new role starts at random.
"""

import torch
from torch import Tensor

from fairseq_amr.errors import ModelError
from fairseq_amr.systems.neural.network import Network
from fairseq_amr.systems.neural.storage import StoredModel
from fairseq_amr.tokens.dictionary import UNK

_DETACHABLE = "reconstruction."  # an auxiliary head, which no other weight depends on
_SPREAD = 0.25  # of new words around the unknown one, as a share of a random start


def warm_start(model: Network, stored: StoredModel) -> None:
    """Load the stored weights into a model that has been started from scratch."""
    old, new = stored.dictionary, model.dictionary
    if not (new.extends(old) and new.reads_like(old)):
        raise ModelError(
            f"{stored.source}: was trained with another dictionary than the data's; use "
            "`fairseq-amr fine-tune`, or prepare --like it and binarize with its --srcdict"
        )
    fresh = model.state_dict()
    weights = {name: each for name, each in fresh.items() if name.startswith(_DETACHABLE)}
    for name in stored.weights.keys() & fresh.keys():
        tensor, start = stored.weights[name], fresh[name]
        if tensor.shape == start.shape:
            weights[name] = tensor
        elif (len(tensor), len(start)) == (old.num_words, new.num_words):
            rows = _word_rows(tensor, start[len(tensor) :], model.forerunners(old), UNK)
            weights[name] = torch.cat([tensor, rows])
        else:  # roles come first in every table that has them
            rows = start[old.num_roles : new.num_roles]
            weights[name] = torch.cat([tensor[: old.num_roles], rows, tensor[old.num_roles :]])
    weights["dictionary_fingerprint"] = fresh["dictionary_fingerprint"]
    stored.load_into(model, weights)


def _word_rows(stored: Tensor, fresh: Tensor, forerunners: list[int], unk: int) -> Tensor:
    if not stored.is_floating_point():  # it follows from the dictionary
        return fresh
    ids = torch.tensor(forerunners)
    if stored.dim() == 1:  # an output layer's biases: new words share their forerunner's chance
        return stored[ids] - ids.bincount()[ids].log()
    return stored[ids] + _SPREAD * fresh * (ids == unk)[:, None]
