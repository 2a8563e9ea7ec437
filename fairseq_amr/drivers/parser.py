"""For the parser system."""

from fairseq_amr.drivers.graph import GraphDriver


class ParserDriver(GraphDriver):
    pass
