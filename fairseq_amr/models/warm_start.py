"""Starts a model from stored weights, when its dictionary may have more words and roles.

A new word or role starts as what the stored model read in its place, which is mostly the unknown
one. So training begins with a model that behaves as the stored one did.
"""

import torch
from torch import Tensor

from fairseq_amr.errors import ModelError
from fairseq_amr.models.base import GraphModel
from fairseq_amr.models.storage import StoredModel

_DETACHABLE = "reconstruction."  # an auxiliary head, which no other weight depends on
_UNKNOWN_ROLE = 0


def warm_start(model: GraphModel, stored: StoredModel) -> None:
    """Load the stored weights into a model that has been started from scratch."""
    old, new = stored.dictionary, model.encoder.dictionary
    if not new.extends(old):
        raise ModelError(
            f"{stored.source}: was trained with another dictionary than the data's; use "
            "`fairseq-amr fine-tune`, or binarize with its own (fairseq-preprocess --srcdict)"
        )
    fresh = model.state_dict()
    weights = {name: each for name, each in fresh.items() if name.startswith(_DETACHABLE)}
    for name, tensor in stored.weights.items():
        if name not in fresh:
            continue
        sizes = (tensor.shape[:1], fresh[name].shape[:1])
        if sizes[0] == sizes[1]:
            weights[name] = tensor
        elif sizes == ((old.num_words,), (new.num_words,)):
            weights[name] = _grown(tensor, fresh[name], old.num_words, model.forerunners(old))
        else:  # roles come first in every table that has them
            added = [_UNKNOWN_ROLE] * (new.num_roles - old.num_roles)
            weights[name] = _grown(tensor, fresh[name], old.num_roles, added)
    weights["dictionary_fingerprint"] = fresh["dictionary_fingerprint"]
    stored.load_into(model, weights)


def _grown(tensor: Tensor, fresh: Tensor, place: int, forerunners: list[int]) -> Tensor:
    """Insert a copy of each forerunner's row."""
    rows = tensor[forerunners]
    if not tensor.is_floating_point():  # it follows from the dictionary
        rows = fresh[place : place + len(forerunners)]
    elif tensor.dim() == 1:  # an output layer's biases: the copies share their original's chance
        shares = torch.tensor(forerunners).bincount()[forerunners]
        rows = rows - shares.log().to(rows)
    return torch.cat([tensor[:place], rows, tensor[place:]])
