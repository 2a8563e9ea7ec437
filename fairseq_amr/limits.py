"""The sizes past which input is refused. docs/input.md states them for users."""

MAX_NODES = 10_000
MAX_EDGES = 20_000
MAX_DEPTH = 300  # penman's parser takes two of Python's 1,000 stack frames a level
MAX_LABEL_CHARACTERS = 2_000
MAX_SENTENCE_CHARACTERS = 100_000
MAX_ENTRY_CHARACTERS = 10_000_000  # also the longest line

# In each cache of facts about words, since a server meets new ones for ever.
REMEMBERED_WORDS = 10_000
MAX_BEAM = 1000
MAX_PARAPHRASES = 100
MAX_SEED = 2**63 - 1
