"""The sequence model's input: the simplified linearisation of Konstas et al. (2017).

It has no variables and no brackets round the root or a leaf, which makes it the shortest form in
use. A re-entrancy repeats its node's label.

>>> " ".join(linearise("( want :ARG0 ( boy ) :ARG1 ( go :polarity - :ARG0 #1 ) )".split()))
'want :ARG0 boy :ARG1 ( go :polarity - :ARG0 boy )'
"""

from collections.abc import Sequence

from fairseq_amr.graph.line import CLOSE, OPEN, REFERENCE, is_word


def linearise(line: Sequence[str]) -> list[str]:
    """From the tokens of a graph as `fairseq-amr prepare` writes it."""
    labels = [token for token in line if is_word(token)]
    tokens: list[str] = []
    for token in line[1:-1]:
        if token == CLOSE and tokens[-2] == OPEN:
            del tokens[-2]
        else:
            tokens.append(labels[int(token[1:])] if token.startswith(REFERENCE) else token)
    return tokens
