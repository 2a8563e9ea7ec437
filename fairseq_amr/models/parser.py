"""A text-to-AMR model."""

from fairseq_amr.models.base import GraphModel


class Parser(GraphModel):
    system = "parser"
