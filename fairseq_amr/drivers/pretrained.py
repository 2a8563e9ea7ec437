"""For the pretrained system."""

from fairseq_amr.drivers.graph import GraphDriver


class PretrainedDriver(GraphDriver):
    pass
