"""Which driver a model needs."""

from typing import Any

from fairseq_amr.systems.neural.copying import GraphDriver
from fairseq_amr.systems.neural.driver import Driver
from fairseq_amr.systems.parser.driver import ParserDriver
from fairseq_amr.systems.pretrained.driver import PretrainedDriver
from fairseq_amr.tokens.dictionary import GraphDictionary

_SPECIAL: dict[str, Any] = {"parser": ParserDriver, "pretrained": PretrainedDriver}


def driver_type(model: Any) -> type[Driver]:
    return _SPECIAL.get(model.system, GraphDriver)


def driver_for(model: Any, dictionary: GraphDictionary, cfg: Any) -> Driver:
    return driver_type(model)(model, dictionary, cfg)
