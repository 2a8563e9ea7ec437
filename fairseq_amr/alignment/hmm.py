"""Forward-backward for an HMM whose states are a graph's nodes.

It is the alignment model of Vogel, Ney and Tillmann (1996). Each word is said by a node, reached by
a jump from the node that spoke last, or by the null word, which leaves that node as it is.
"""

from typing import NamedTuple

import numpy as np


class Expectations(NamedTuple):
    links: np.ndarray  # (batch, words, nodes) the chance that the node says the word
    jumps: np.ndarray  # (batch, nodes, nodes) the expected number of each jump


def forward_backward(
    start: np.ndarray, moves: np.ndarray, said: np.ndarray, unsaid: np.ndarray
) -> Expectations:
    """
    start: (batch, nodes) the node that counts as having spoken before the first word
    moves: (batch, nodes, nodes) the chance of a jump from one node to another
    said: (batch, words, nodes) the weight of a node saying a word
    unsaid: (batch, words) the weight of the null word saying it, above 0
    """
    size, length, _ = said.shape
    before, arrived = np.empty(said.shape), np.empty(said.shape)
    totals = np.empty((size, length, 1))
    state = start
    for word in range(length):
        before[:, word] = state
        arrived[:, word] = (state[:, None] @ moves)[:, 0]
        state = arrived[:, word] * said[:, word] + state * unsaid[:, word, None]
        totals[:, word] = state.sum(1, keepdims=True)
        state = state / totals[:, word]
    onward = np.empty(said.shape)  # of saying this word and all that follow
    rest = np.ones(start.shape)
    for word in reversed(range(length)):
        rest = rest / totals[:, word]
        onward[:, word] = rest * said[:, word]
        rest = (moves @ onward[:, word, :, None])[:, :, 0] + rest * unsaid[:, word, None]
    return Expectations(arrived * onward, (before.transpose(0, 2, 1) @ onward) * moves)
