"""Makes the plugin known to fairseq from Python, as `--user-dir` does from the command line."""

import importlib.util
import logging

from fairseq_amr._startup import share_cores
from fairseq_amr.errors import AmrError, needs_extra


def require_fairseq() -> None:
    if importlib.util.find_spec("fairseq") is None:
        raise AmrError(needs_extra("this needs fairseq", "train"))


def register() -> None:
    """Register the task, the architectures and the criterion. Calling it again does nothing.

    Call it before using fairseq's own Python API: fairseq does not scan a `user_dir` whose package
    has been imported already.
    """
    require_fairseq()
    share_cores()
    # Importing fairseq calls logging.basicConfig, which does nothing if the root has a handler.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        importlib.import_module("fairseq_amr.tasks.amr_graph")
    finally:
        logging.root.removeHandler(placeholder)
