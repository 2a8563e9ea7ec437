"""How the service answers in JSON, and the one shape that all its errors have."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import JSONResponse

from fairseq_amr.errors import AmrError, locate


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Escaped, because a request can hold half a surrogate pair, and UTF-8 cannot.
        return json.dumps(content, separators=(",", ":"), allow_nan=False).encode("ascii")


class Refusal(AmrError):
    """A request, or one graph of it, gets no sentence. `graph` counts from 0, `line` from 1."""

    def __init__(
        self, status: int, cause: str, graph: int | None = None, line: int | None = None
    ) -> None:
        super().__init__(locate(cause, None if graph is None else graph_name(graph), line))
        self.status, self.cause, self.graph, self.line = status, cause, graph, line

    def to_json(self) -> dict[str, Any]:
        return {"message": str(self), "graph": self.graph, "line": self.line, "cause": self.cause}

    def reply(self, headers: Mapping[str, str] | None = None) -> Reply:
        return Reply({"error": self.to_json()}, self.status, headers)


def graph_name(index: int) -> str:
    return f"graphs[{index}]"
