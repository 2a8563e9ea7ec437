"""Word vectors to start from: those of a GloVe or word2vec file, or of a model such as BERT."""

from collections import defaultdict

import torch
from torch import Tensor

from fairseq_amr.corpus.files import read_lines
from fairseq_amr.english.escape import CAPITAL, JOINER, unescape
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.systems.neural.hub import import_transformers
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.forms import MARK


def word_vectors(source: str, dictionary: GraphDictionary, dim: int) -> tuple[Tensor, Tensor]:
    """Give the ids of some words, and their vectors. `hf:` before a source names a model."""
    if source.startswith("hf:"):
        return _of_model(source.removeprefix("hf:"), dictionary, dim)
    return _of_file(source, dictionary, dim)


def _of_file(path: str, dictionary: GraphDictionary, dim: int) -> tuple[Tensor, Tensor]:
    """Read those that the file has, as spelled or else in lower case."""
    exact, lowered = defaultdict(list), defaultdict(list)
    for index in range(dictionary.nspecial, dictionary.num_words):
        word = unescape(dictionary[index].strip(JOINER))
        exact[word].append(index)
        lowered[word.lower()].append(index)

    vectors: dict[int, list[float]] = {}
    width = None
    for number, line in enumerate(read_lines(path), 1):
        parts = line.rstrip().split(" ")
        is_header = number == 1 and len(parts) == 2 and all(map(str.isdigit, parts))
        if is_header or not line.strip():
            continue
        width = width or len(parts) - 1
        if width != dim:
            cause = (
                f"the vectors have {width} dimensions, not {dim}; pass --encoder-embed-dim {width}"
            )
            raise InputError(cause, path, number)
        word = " ".join(parts[:-dim])  # a few of GloVe's words hold spaces
        try:
            if not word:
                raise ValueError
            for index in lowered.get(word, []):
                vectors.setdefault(index, list(map(float, parts[-dim:])))
            for index in exact.get(word, []):
                vectors[index] = list(map(float, parts[-dim:]))
        except ValueError:
            raise InputError(f"expected a word and {dim} numbers", path, number) from None
    if not vectors:
        raise InputError("none of the dictionary's words has a vector here", path)
    return torch.tensor(list(vectors)), torch.tensor(list(vectors.values()))


def _of_model(name: str, dictionary: GraphDictionary, dim: int) -> tuple[Tensor, Tensor]:
    """A word gets the mean of its pieces' embeddings, reduced by principal components."""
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
