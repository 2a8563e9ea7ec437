"""fairseq imports this when given `--user-dir`, which registers the whole plugin."""

from fairseq_amr.plugin import criterion, fused_adam, models, task  # noqa: F401
