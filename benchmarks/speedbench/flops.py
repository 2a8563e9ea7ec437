"""The arithmetic that the paper's equations ask for, whatever the code does and with no padding."""

from speedbench.setting import DECODER_LAYERS, EMBEDDING_WIDTH, ENCODER_LAYERS, WIDTH


def training_flops(nodes: int, edges: int, words: int, vocabulary: int) -> int:
    """The matrix products of one pair, forward and backward."""
    steps, square = words + 1, WIDTH**2
    # An edge: the triple, and a key and a value for each direction. A node: a query and an output
    # for each direction, and a feed-forward block that gives two states.
    graph_layer = edges * (3 + 4) * square + nodes * (4 + 12) * square
    # A step: self-attention, the graph attention's query and output, and the feed-forward block.
    decoder_layer = steps * (4 + 2 + 8) * square + nodes * 2 * square
    decoder_layer += steps * (steps + 1 + 2 * nodes) * WIDTH  # the scores and weighted sums
    multiplications = (
        (nodes + steps) * EMBEDDING_WIDTH * WIDTH
        + ENCODER_LAYERS * graph_layer
        + nodes * 2 * square
        + DECODER_LAYERS * decoder_layer
        + steps * (vocabulary + nodes) * WIDTH
    )
    return 2 * 3 * multiplications  # each with an addition; backward costs twice forward
