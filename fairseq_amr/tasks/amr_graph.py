"""fairseq imports this when given `--user-dir`, which registers the whole plugin."""

import fairseq_amr.plugin.task  # noqa: F401
