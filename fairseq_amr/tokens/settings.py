"""How graphs and sentences become tokens, and tokens a sentence again.

`prepare` writes the settings beside its output. From there they travel in the dictionary, and with
it into checkpoints and model folders, so that no later command needs to be told them.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.english import moses
from fairseq_amr.english.escape import escape, unescape
from fairseq_amr.english.words import join_words, split_words
from fairseq_amr.errors import InputError
from fairseq_amr.formats import PREPARED_TEXT
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import encode_line
from fairseq_amr.graph.normalize import normalize_numbered
from fairseq_amr.tokens.anonymization.spans import unmarked
from fairseq_amr.tokens.forms import apply_forms, mark_forms

SETTINGS_FILE = "settings.json"


@dataclass(frozen=True, kw_only=True)
class Settings:
    lowercase: bool = False  # lower-cased and tokenised, as in Wang, Wan and Jin (2020)
    keep_senses: bool = False
    normalize_inverses: bool = False
    min_count: int = 2  # training pairs that a whole word or a role needs to get an embedding
    sentencepiece: int = 0  # the number of pieces; 0 for whole words
    anonymize: bool = False  # models see placeholders for names, dates and quantities
    inflect: bool = False  # a form of a label is written as the label and a mark
    canonical: bool = False  # `prepare` turns it on, and files from before version 4 lack it

    @property
    def copies_literals(self) -> bool:
        """Whether rules write some literals as labels, for the model to copy."""
        return self.inflect and not self.anonymize

    def standard(self, graph: Graph) -> Traced:
        """The graph in the form that these settings ask for, still with its labels as written."""
        return canonical(graph) if self.canonical else Traced.of(graph)

    def relabelled(self, graph: Graph) -> Traced:
        """A standard graph with the labels that a model sees."""
        options = {"keep_senses": self.keep_senses, "lowercase": self.lowercase}
        return Traced.renumbered(*normalize_numbered(graph, **options))

    def normalize(self, graph: Graph) -> Traced:
        """The graph that a model sees, from one as it was written."""
        return self.standard(graph).then(self.relabelled)

    def graph_tokens(self, graph: Graph) -> list[str]:
        return encode_line(self.normalize(graph).graph)

    def sentence_tokens(self, sentence: str, graph: Graph) -> list[str]:
        return self.split_sentence(sentence, self.normalize(graph).graph)

    def split_sentence(self, sentence: str, normalized: Graph) -> list[str]:
        """`sentence_tokens`, for a graph that has been through `normalize` already."""
        labels = {node.label for node in normalized.nodes}
        if self.lowercase:
            tokens = [escape(token.lower()) for token in moses.tokenize(sentence)]
        else:
            tokens = split_words(moses.detokenize(sentence), labels)
        return mark_forms(tokens, labels) if self.inflect else tokens

    def finish(self, tokens: Iterable[str]) -> str:
        """The sentence that the tokens spell, always on one line."""
        if self.anonymize:
            tokens = unmarked(tokens)
        if self.inflect:
            tokens = apply_forms(tokens)
        sentence = " ".join(map(unescape, tokens)) if self.lowercase else join_words(tokens)
        return " ".join(sentence.split())

    def to_json(self) -> str:
        return json.dumps({**PREPARED_TEXT.stamp(), "settings": asdict(self)}, indent=2) + "\n"

    @classmethod
    def from_values(cls, values: Any) -> "Settings":
        """Raises TypeError for anything but what `asdict` gives."""
        settings = cls(**values)
        for name, default in asdict(cls()).items():
            if type(getattr(settings, name)) is not type(default):
                raise TypeError(f"{name} must be of type {type(default).__name__}")
        return settings

    @classmethod
    def read(cls, folder: Path) -> "Settings":
        path = folder / SETTINGS_FILE
        try:
            stored = json.loads(path.read_bytes())
            PREPARED_TEXT.check(stored, path)
            return cls.from_values(stored["settings"])
        except FileNotFoundError:
            cause = "not found; write the training files with `fairseq-amr prepare`"
            raise InputError(cause, str(path)) from None
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"damaged settings: {error}", str(path)) from None
