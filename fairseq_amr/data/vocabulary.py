"""Chooses the words and roles of a dictionary from prepared training files."""

from collections import Counter
from itertools import zip_longest
from pathlib import Path

from fairseq_amr.anonymization.entities import anonymize
from fairseq_amr.anonymization.restoration import WordingCounts
from fairseq_amr.anonymization.spans import masked
from fairseq_amr.corpus.files import read_lines
from fairseq_amr.corpus.prepare import GRAPH, TEXT
from fairseq_amr.corpus.settings import Settings
from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.data.saying import SayingRates
from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import ROLE, decode_line, encode_line, is_word
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.text.pieces import Pieces


def build_dictionary(
    prefix: Path, *, min_count: int = 0, max_words: int = 0, padding_factor: int = 1
) -> GraphDictionary:
    """The dictionary for `prefix.graph` and `prefix.text`. A limit of 0 or less is not set.

    Rarity is counted in pairs. A name that occurs once is in both files, and if that earned it a
    place in the vocabulary, nothing in training would have to be copied.
    """
    settings = Settings.read(prefix.parent)
    min_count = min_count if min_count > 0 else settings.min_count
    counts: Counter[str] = Counter()
    wordings, rates = WordingCounts(), SayingRates()
    pairs = zip_longest(*(read_lines(f"{prefix}.{side}") for side in (GRAPH, TEXT)))
    for line, (graph, text) in enumerate(pairs, 1):
        if graph is None or text is None:
            raise InputError(f"its .{GRAPH} and .{TEXT} files differ in length", str(prefix))
        if settings.anonymize:
            anonymous = anonymize(decode_line(graph.split()))
            try:
                wordings.add(text.split(), anonymous.values)
            except ValueError as error:
                raise InputError(str(error), f"{prefix}.{TEXT}", line) from None
            tokens = {*encode_line(anonymous.graph), *masked(text.split())}
        else:
            tokens = {*graph.split(), *text.split()}
        rates.add(graph.split(), text.split())
        if settings.normalize_inverses:
            tokens = {token if is_word(token) else uninverted(token) or token for token in tokens}
        counts.update(tokens)

    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    roles = {role: count for role, count in ranked if role[0] == ROLE and count >= min_count}
    words = [(word, count) for word, count in ranked if is_word(word) and word[0] != "<"]
    kept: dict[str, int] | Pieces
    if settings.sentencepiece:
        kept = Pieces.train(dict(words), settings.sentencepiece)
    else:
        common = [(word, count) for word, count in words if count >= min_count]
        kept = dict(common[:max_words] if max_words > 0 else common)
    dictionary = GraphDictionary.build(settings, kept, roles, padding_factor)
    dictionary.wordings = wordings.usual()
    dictionary.saying_rates = rates.lowered()
    return dictionary
