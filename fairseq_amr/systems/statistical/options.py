"""The systems and the choices of their training. Importing this is cheap."""

from dataclasses import dataclass

SYSTEMS = {  # fixed, so that a manifest cannot choose what gets imported
    "phrase_based": "PhraseBased",
    "snrg": "Snrg",
    "tree_to_string": "TreeToString",
    "tsp": "Tsp",
    "lattice": "Nitrogen",
    "ltag": "Fergus",
}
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
