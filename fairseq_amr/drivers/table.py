"""Which driver a model needs."""

from typing import Any

from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.drivers.base import Driver
from fairseq_amr.drivers.graph import GraphDriver
from fairseq_amr.drivers.parser import ParserDriver
from fairseq_amr.drivers.pretrained import PretrainedDriver

_SPECIAL: dict[str, Any] = {"parser": ParserDriver, "pretrained": PretrainedDriver}


def driver_type(model: Any) -> type[Driver]:
    return _SPECIAL.get(model.system, GraphDriver)


def driver_for(model: Any, dictionary: GraphDictionary, cfg: Any) -> Driver:
    return driver_type(model)(model, dictionary, cfg)
