"""`é` is one character in some files and two in others. Scoring reads both as the one (NFC)."""

import unicodedata

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line, encode_line


def composed(text: str) -> str:
    r"""Only spellings that Unicode holds to be the same are joined, so `²` is not `2`.

    >>> composed("Zoe\u0308²") == "Zo\u00eb²"
    True
    """
    return unicodedata.normalize("NFC", text)


def composed_graph(graph: Graph) -> Graph:
    line = " ".join(encode_line(graph))
    return graph if composed(line) == line else decode_line(composed(line).split())
