"""The choices of a statistical system's training. Importing this is cheap."""

from dataclasses import dataclass

LINEARIZERS = ("depth-first", "majority", "classifier")
RULE_KINDS = ("basic", "synthetic", "abstract")


@dataclass(frozen=True, kw_only=True)
class Options:
    order: int = 4  # of the language model
    beam: int = 20
    rounds: int = 5  # of tuning
    tuning_pairs: int = 200  # the most from each validation file
    canonical: bool = True  # or else graphs stay as they were written
    linearizer: str = "classifier"  # for phrase_based
    rules: tuple[str, ...] = RULE_KINDS  # for tree_to_string, beside the handwritten ones
