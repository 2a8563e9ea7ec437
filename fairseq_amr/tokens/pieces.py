"""A SentencePiece model over escaped words, which can spell any word and alters none."""

import io
from collections.abc import Mapping

import sentencepiece

from fairseq_amr.errors import InputError


class Pieces:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)

    @classmethod
    def train(cls, counts: Mapping[str, int], size: int) -> "Pieces":
        """Learn at most `size` pieces, the 256 bytes among them, from word frequencies."""
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(f"{word}\t{count}" for word, count in sorted(counts.items())),
                input_format="tsv",
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                byte_fallback=True,
                normalization_rule_name="identity",
                split_by_unicode_script=False,  # keeps a joiner with its punctuation mark
                bos_id=-1,
                eos_id=-1,
                num_threads=1,
                minloglevel=2,
            )
        except RuntimeError as error:
            raise InputError(f"SentencePiece cannot learn {size} pieces: {error}") from None
        return cls(model.getvalue())

    def inventory(self) -> list[str]:
        """The learned pieces, without the bytes and the unknown piece."""
        processor = self._processor
        return [
            processor.id_to_piece(index)
            for index in range(processor.get_piece_size())
            if not processor.is_byte(index) and not processor.is_unknown(index)
        ]

    def split(self, word: str) -> list[str]:
        return self._processor.encode(word, out_type=str)
