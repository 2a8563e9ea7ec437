"""What one request may ask for, so that it cannot hold up the others for long.

docs/serving.md states them for users.
"""

from fairseq_amr.graph.graph import Graph

MAX_BODY_BYTES = 2**20
MAX_GRAPHS = 256
MAX_GRAPH_CHARACTERS = 100_000  # checked before parsing, which is what makes a refusal quick
MAX_GRAPH_SIZE = 500
MAX_PARAPHRASES = 20
MAX_WORK = 30_000  # the graphs' sizes times the beam
USUAL_BEAM = 6  # stands for the model's own in that product
MAX_WAITING_GRAPHS = 2_048  # of all requests together
MAX_PAGE_ENTRIES = 5_000


def size_of(graph: Graph) -> int:
    """Its nodes, counted again at each re-entrancy, since some models read every mention."""
    return len(graph.edges) + 1
