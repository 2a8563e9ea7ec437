"""Reads pretrained word vectors.

fairseq's reader always skips the first line, which in a GloVe file is the word "the", and keeps
every vector in memory.
"""

from collections import defaultdict

import torch
from torch import Tensor

from fairseq_amr.corpus.files import read_lines
from fairseq_amr.english.escape import JOINER, unescape
from fairseq_amr.errors import InputError
from fairseq_amr.tokens.dictionary import GraphDictionary


def read_word_vectors(path: str, dictionary: GraphDictionary, dim: int) -> tuple[Tensor, Tensor]:
    """The ids and vectors of the words that the file has, as spelled or else in lower case."""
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
