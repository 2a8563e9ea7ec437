"""English from Abstract Meaning Representation graphs.

    model = fairseq_amr.load("my/model")
    model.generate(["(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"])

The names in `__all__` and the module `fairseq_amr.amrlib` are public; all else may change.
Importing the package imports neither torch nor fairseq.
"""

from fairseq_amr.api import load, parse, verify
from fairseq_amr.errors import AmrError, InputError, ModelError, UnfaithfulError
from fairseq_amr.generating.hypothesis import Hypothesis
from fairseq_amr.grounding.report import Report
from fairseq_amr.model import Model, validate
from fairseq_amr.registration import register

__all__ = [
    "AmrError",
    "Hypothesis",
    "InputError",
    "Model",
    "ModelError",
    "Report",
    "UnfaithfulError",
    "load",
    "parse",
    "register",
    "validate",
    "verify",
]
__version__ = "0.1.0"
