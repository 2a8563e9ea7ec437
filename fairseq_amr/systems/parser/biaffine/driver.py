"""The biaffine parser reads the sentences of binarized pairs, and says their graphs."""

from collections.abc import Sequence
from typing import Any

from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.parser.biaffine.assembly import assemble
from fairseq_amr.systems.parser.biaffine.pairs import ABSENT, BiaffinePairs
from fairseq_amr.systems.parser.biaffine.reading import Reading
from fairseq_amr.systems.parser.biaffine.words import as_prepared
from fairseq_amr.systems.parser.driver import SentenceDriver

_WORDS_IN_A_BATCH, _GPU_FACTOR = 1_500, 4
_MOST_COUNTED = 50_000  # pairs, for the choice of the generated labels


class BiaffineDriver(SentenceDriver):
    needs_links = True
    most_words, indents = 100, True  # few training sentences are longer

    def source(self, line: str) -> list[int]:
        return super().source(as_prepared(line))

    def words_in_a_batch(self, options: SearchOptions) -> int:
        on_gpu = self.networks[0].dictionary_fingerprint.is_cuda
        return _WORDS_IN_A_BATCH * (_GPU_FACTOR if on_gpu else 1)

    def pairs(self, split: Split) -> BiaffinePairs:
        network = self.networks[0]
        pairs = BiaffinePairs(self._with_sentences(split), network.lexicon, network.encoder.base)
        if split.training:
            counted = range(0, len(pairs), len(pairs) // _MOST_COUNTED + 1)
            tables = (pairs[index].nodes for index in counted)
            keys = (key for each in tables for key in each[each[:, 2] == ABSENT, 1].tolist())
            network.decoder.nodes.choose_generated(keys)
        return pairs

    def inputs(self, sources: Sequence[Any]) -> BiaffinePairs:
        network, split = self.networks[0], Split(graphs=sources, sentences=sources)
        return BiaffinePairs(split, network.lexicon, network.encoder.base, has_graphs=False)

    def search(self, batch: Batch, options: SearchOptions, engine: Any = None) -> list[Any]:
        """It finds one graph for each sentence, with no beam."""
        network, sentences = self.networks[0], [each.sentence for each in batch.examples]
        reading, found = Reading(network, sentences, batch.source), []
        for scores, sentence in zip(reading.edges(reading.nodes()), sentences, strict=True):
            graph, score = assemble(
                scores, network.roles, propbank_only=network.config.propbank_only
            )
            found.append(iter([self._parsed(graph, score, sentence.is_cut)]))
        return found
