"""A pretrained model's tokenizer, with stand-ins for the words that it cannot spell.

T5 has no `ř`, no `β` and no `{`. A word of a graph with such a character is given one of T5's
sentinel tokens for as long as that graph lasts, in the source and in the sentence alike. The model
copies the sentinel, and `decode` puts the word back.
"""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import count, islice, takewhile
from typing import Any

import regex

from fairseq_amr.tokens.dictionary import EOS, PAD

StandIns = Mapping[str, int]  # for one graph: each word's id

_WORD = regex.compile(r"\w+|[^\w\s][\p{M}\u200d]*")
_GAP = "\U000f0000"  # for private use, so a tokenizer that lacks anything lacks this
_GAPS = regex.compile(f"{_GAP}+")


def words_of(text: str) -> list[str]:
    """What can have a stand-in.

    >>> words_of("TGF-β {x}")
    ['TGF', '-', 'β', '{', 'x', '}']
    """
    return _WORD.findall(text)


class Subwords:
    """Its ids are Hugging Face's, but for a few swaps that bring `PAD` and `EOS` into place.

    It is also the vocabulary that the search is given.
    """

    def __init__(self, tokenizer: Any, size: int) -> None:
        """`tokenizer` is a fast one of transformers; `size` is the model's number of embeddings."""
        self._backend = tokenizer.backend_tokenizer
        self._backend.encode_special_tokens = True  # a label may be spelled `</s>`
        self._backend.no_truncation()
        self._backend.no_padding()
        self.num_words = size
        self.original = list(range(size))  # Hugging Face's id for each of ours
        for ours, theirs in ((PAD, tokenizer.pad_token_id), (EOS, tokenizer.eos_token_id)):
            self.original[self.original.index(theirs)] = self.original[ours]
            self.original[ours] = theirs
        self.renumbered = sorted(range(size), key=self.original.__getitem__)
        self.unk_id = self.renumbered[tokenizer.unk_token_id]
        self.opening = [self.renumbered[each] for each in self._backend.encode("").ids[:-1]]

        sentinels = (self._backend.token_to_id(f"<extra_id_{number}>") for number in count())
        found = takewhile(lambda each: each is not None, sentinels)
        usable = self.unk_id in self._plain(_GAP)
        self.stand_in_ids = [self.renumbered[each] for each in found if usable]
        unspelled = range(self._backend.get_vocab_size(), size)
        self._silent = {self.renumbered[i] for i in (*tokenizer.all_special_ids, *unspelled)}
        self._silent.update(self.stand_in_ids)
        self.unsayable = sorted(self._silent - {PAD, EOS, *self.stand_in_ids})
        self._spellable: dict[str, bool] = {}

    def lacks(self, word: str) -> bool:
        """Whether it would come back from the tokenizer changed, as `²` does, or as `<unk>`."""
        for character in set(word).difference(self._spellable):
            self._spellable[character] = self.decode(self._plain(character), {}) == character
        return not all(map(self._spellable.__getitem__, word))

    def stand_ins(self, words: Iterable[str], first: int = 0) -> StandIns:
        """The words for which no sentinel is left get none."""
        return dict(zip(dict.fromkeys(words), self.stand_in_ids[first:], strict=False))

    def encode(self, text: str, stand_ins: StandIns) -> list[int]:
        if not stand_ins:
            return self._plain(text)
        # Gaps come out as `<unk>` with the right spacing, which a sentinel's own text would not.
        fillings: list[int] = []

        def with_gaps(found: Any) -> str:
            if found[0] in stand_ins:
                fillings.append(stand_ins[found[0]])
                return _GAP
            word = unicodedata.normalize("NFKC", found[0])
            marked = "".join(_GAP if c != " " and self.lacks(c) else c for c in word)
            fillings.extend([self.unk_id] * marked.count(_GAP))
            return marked

        text = _WORD.sub(with_gaps, text)
        waiting = iter(fillings)
        runs = (list(islice(waiting, len(run))) for run in _GAPS.findall(text))
        return [
            each
            for index in self._plain(text)
            for each in (next(runs, [index]) if index == self.unk_id else [index])
        ]

    def decode(self, ids: Iterable[int], stand_ins: StandIns) -> str:
        words = {index: word for word, index in stand_ins.items()}
        kept = [index for index in ids if index in words or index not in self._silent]
        tokens = [_GAP if i in words else self._backend.id_to_token(self.original[i]) for i in kept]
        text = self._backend.decoder.decode(tokens).strip()
        said = (words[index] for index in kept if index in words)
        return regex.sub(_GAP, lambda gap: next(said, gap[0]), text)

    def opens_word(self, index: int) -> bool:
        """Tell whether a subword has a space before it."""
        token = self._backend.id_to_token(self.original[index]) or ""
        return " " in self._backend.decoder.decode(["a", token])

    def _plain(self, text: str) -> list[int]:
        # To a byte-level tokenizer, a word is the same token everywhere only after a space.
        encoding = self._backend.encode(" " + text, add_special_tokens=False)
        return [self.renumbered[each] for each in encoding.ids]

    @cached_property
    def fingerprint(self) -> bytes:
        tokens = (self._backend.id_to_token(each) or "" for each in self.original)
        return hashlib.sha256("\n".join(tokens).encode()).digest()
