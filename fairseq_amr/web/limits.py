"""What one request may ask for, which bounds the server's memory.

docs/serving.md states them for users.
"""

from fairseq_amr.graph.graph import Graph

MAX_BODY_BYTES = 2**20
MAX_GRAPHS = 256  # or sentences
MAX_GRAPH_CHARACTERS = 100_000  # checked before parsing, which is what makes a refusal quick
MAX_GRAPH_SIZE = 500
MAX_SENTENCE_CHARACTERS = 5_000
# The graphs' sizes times the beam. A character of English to parse counts as one too.
MAX_WORK = 30_000
USUAL_BEAM = 6  # stands for the model's own in that product
MAX_WAITING = 2_048  # graphs or sentences, in one lane of the scheduler
TIMEOUT = 600  # seconds

MAX_PAGE_ENTRIES = 5_000  # in the editor
MAX_FILE_ENTRIES = 100_000
MAX_FILE_BYTES = 2**26  # both as it is sent and unpacked
MAX_TABLE_CHARACTERS = 2 * MAX_FILE_BYTES
MAX_FILES = 8  # that are kept at once


def size_of(graph: Graph) -> int:
    """Its nodes, counted again at each re-entrancy, since some models read every mention."""
    return len(graph.edges) + 1
