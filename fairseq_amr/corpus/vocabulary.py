"""Chooses the words and roles of a dictionary from prepared training files."""

from collections import Counter
from itertools import zip_longest
from pathlib import Path

from fairseq_amr.corpus.files import read_lines
from fairseq_amr.corpus.prepare import GRAPH, TEXT
from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import ROLE, decode_line, encode_line, is_word
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.tokens.anonymization.entities import anonymize
from fairseq_amr.tokens.anonymization.restoration import WordingCounts
from fairseq_amr.tokens.anonymization.spans import masked
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.mention_rates import MentionRates
from fairseq_amr.tokens.pieces import Pieces
from fairseq_amr.tokens.settings import Settings


def build_dictionary(
    prefix: Path, *, min_count: int = 0, max_words: int = 0, padding_factor: int = 1
) -> GraphDictionary:
    """Build the dictionary for `prefix.graph` and `prefix.text`. A limit of 0 or less is unset."""
    settings = Settings.read(prefix.parent)
    min_count = min_count if min_count > 0 else settings.min_count
    census = _Census(prefix, settings)
    roles = {role: count for role, count in census.roles.items() if count >= min_count}
    kept: dict[str, int] | Pieces
    if settings.sentencepiece:
        kept = Pieces.train(census.words, settings.sentencepiece)
    else:
        common = [(word, count) for word, count in census.words.items() if count >= min_count]
        kept = dict(common[:max_words] if max_words > 0 else common)
    dictionary = GraphDictionary.build(settings, kept, roles, padding_factor)
    dictionary.wordings = census.wordings.usual()
    dictionary.mention_rates = census.rates.lowered()
    return dictionary


def extend_dictionary(dictionary: GraphDictionary, prefix: Path) -> GraphDictionary:
    """Add the roles and words of a further corpus. Pieces can spell any word already.

    A rare word that can be copied wherever it stands is left out, so that copying is practised.
    """
    census, least = _Census(prefix, dictionary.settings), dictionary.settings.min_count
    words = {
        word: count
        for word, count in census.words.items()
        if count >= least or word in census.one_sided or word in dictionary
    }
    extended = dictionary.extended({} if dictionary.pieces else words, census.roles)
    extended.wordings |= census.wordings.usual()
    extended.mention_rates |= census.rates.lowered()
    return extended


class _Census:
    """In how many pairs each word and role stands, the commonest first.

    A name that occurs once is in both files. If that earned it a place in the vocabulary, nothing
    in training would have to be copied.
    """

    def __init__(self, prefix: Path, settings: Settings) -> None:
        self.wordings, self.rates = WordingCounts(), MentionRates()
        self.one_sided: set[str] = set()  # in some pair, only the graph or only the sentence has it
        counts: Counter[str] = Counter()
        pairs = zip_longest(*(read_lines(f"{prefix}.{side}") for side in (GRAPH, TEXT)))
        for line, (graph, text) in enumerate(pairs, 1):
            if graph is None or text is None:
                raise InputError(f"its .{GRAPH} and .{TEXT} files differ in length", str(prefix))
            read, said = graph.split(), text.split()
            self.rates.add(read, said)
            if settings.anonymize:
                anonymous = anonymize(decode_line(read))
                try:
                    self.wordings.add(said, anonymous.values)
                except ValueError as error:
                    raise InputError(str(error), f"{prefix}.{TEXT}", line) from None
                read, said = encode_line(anonymous.graph), masked(said)
            if settings.normalize_inverses:
                read = [token if is_word(token) else uninverted(token) or token for token in read]
            counts.update({*read, *said})
            self.one_sided |= set(read).symmetric_difference(said)
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        self.roles = {role: count for role, count in ranked if role[0] == ROLE}
        self.words = {word: count for word, count in ranked if is_word(word) and word[0] != "<"}
