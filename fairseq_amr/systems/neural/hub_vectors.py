"""Word vectors from the input embeddings of a pretrained model such as BERT.

A word gets the mean of its pieces. The principal components then bring the vectors to our width.
"""

import torch
from torch import Tensor

from fairseq_amr.english.escape import CAPITAL, JOINER, unescape
from fairseq_amr.errors import ModelError
from fairseq_amr.systems.neural.hub import import_transformers
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.forms import MARK

HUB_PREFIX = "hf:"


def borrow_word_vectors(name: str, dictionary: GraphDictionary, dim: int) -> tuple[Tensor, Tensor]:
    """The ids and vectors of the words that the model, from the hub or a folder, can spell."""
    transformers = import_transformers()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        with torch.random.fork_rng(devices=[]):
            model = transformers.AutoModel.from_pretrained(
                name, trust_remote_code=False, use_safetensors=True
            )
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot open {name}: {str(error).strip().splitlines()[0]}") from None
    table = model.get_input_embeddings().weight.detach().float()
    if dim > table.size(1):
        raise ModelError(
            f"{name} has {table.size(1)} dimensions; lower --encoder-embed-dim to that"
        )

    vectors = {}
    for index in range(dictionary.nspecial, dictionary.num_words):
        if (symbol := dictionary[index]).startswith(("<", MARK, CAPITAL)):
            continue
        word = unescape(symbol.strip(JOINER))
        word = word.replace("-", " ") if word.strip("-") else word
        pieces = tokenizer(" " + word, add_special_tokens=False)["input_ids"]
        if pieces and tokenizer.unk_token_id not in pieces:
            vectors[index] = table[pieces].mean(0)
    if len(vectors) < 2:
        raise ModelError(f"{name} can spell hardly any of the dictionary's words")
    centred = (stacked := torch.stack(list(vectors.values()))) - stacked.mean(0)
    _, axes = torch.linalg.eigh(centred.T @ centred)  # by rising variance
    return torch.tensor(list(vectors)), centred @ axes[:, -dim:]
