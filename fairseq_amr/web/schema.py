"""The bodies of requests, replies and errors, from which the OpenAPI description is made."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import JSONResponse

from fairseq_amr.errors import AmrError, locate
from fairseq_amr.limits import MAX_BEAM, MAX_PARAPHRASES, MAX_SEED

EXAMPLE = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"
EXAMPLE_SENTENCE = "The boy wants to go."
_Width = Annotated[int, Field(ge=1, le=MAX_BEAM)]
_Graphs = Annotated[
    list[str],
    Field(
        description="Each is one PENMAN graph, with or without metadata.",
        examples=[[EXAMPLE]],
        fail_fast=True,
    ),
]


class Timed(BaseModel):
    """What the body of every public request has."""

    model_config = ConfigDict(extra="forbid", strict=True)

    timeout: float | None = Field(
        None,
        gt=0,
        allow_inf_nan=False,
        description="Seconds until the server gives up. By default, and at most, its `--timeout`.",
    )


class GenerateRequest(Timed):
    graphs: _Graphs
    model: str | None = Field(None, description="A name from /health. By default the first.")
    beam: _Width | None = Field(None, description="By default the one stored with the model.")
    nbest: _Width = Field(1, description="Hypotheses for each graph. A narrower beam is widened.")
    tense: Literal["past", "present", "future"] | None = Field(
        None, description="For each main clause that has no `:tense` of its own."
    )
    paraphrases: int | None = Field(
        None,
        ge=0,
        le=MAX_PARAPHRASES,
        description="Up to so many different wordings, each of which passes the check.",
    )
    seed: int = Field(0, ge=0, le=MAX_SEED, description="The same seed gives the same paraphrases.")
    faithful: bool = Field(True, description="False asks for the model's own, plain search.")
    strict: bool = Field(False, description="A sentence that is not faithful is an error.")
    keep_going: bool = Field(
        False, description="A graph's error goes in its result, and the other graphs are answered."
    )


class ParseRequest(Timed):
    text: str = Field(
        description="English, of any number of sentences.", examples=[EXAMPLE_SENTENCE]
    )


class VerifyRequest(Timed):
    graphs: _Graphs
    sentences: list[str] = Field(
        description="One for each graph, in order.", examples=[[EXAMPLE_SENTENCE]], fail_fast=True
    )


@dataclass(frozen=True)
class Problem:
    __pydantic_config__ = ConfigDict(extra="ignore")  # or it would inherit that of `Result`
    message: Annotated[str, Field(description="The other three fields in one line.")]
    graph: Annotated[int | None, Field(description="The index in `graphs`, from 0.")]
    line: Annotated[int | None, Field(description="The line in that graph's string, from 1.")]
    cause: str


class ErrorResponse(BaseModel):
    error: Problem


class Word(BaseModel):
    text: str
    start: int = Field(description="In code points of the sentence.")
    end: int
    node: int | None = Field(description="The node that it came from, if any.")


class Unsaid(BaseModel):
    kind: str = Field(
        description="concept, pronoun, name, number, negation, bound, unit, relation or hint."
    )
    text: str
    nodes: list[int]


class Addition(BaseModel):
    kind: str = Field(description="Any kind of `unsaid` but hint; or else roles, order or loop.")
    text: str
    start: int = Field(description="In code points of the sentence.")
    end: int


class Doubt(BaseModel):
    """An edge of the graph that the sentence may say otherwise."""

    source: int
    role: str
    target: int
    message: str


class Report(BaseModel):
    """Nodes are numbered as `fairseq-amr check --json` lists them."""

    faithful: bool = Field(description="Whether nothing is unsaid, added or doubted.")
    words: list[Word]
    unsaid: list[Unsaid]
    added: list[Addition]
    doubted: list[Doubt]
    checks: list[str] = Field(description="The names of the checks that ran.")


class ScoredSentence(BaseModel):
    """Some systems add keys that say how they came to it, such as `actions` and `phrases`."""

    __qualname__ = "Hypothesis"  # its name in the OpenAPI document
    model_config = ConfigDict(extra="allow", title=__qualname__)

    sentence: str
    score: float = Field(description="Higher is better. Scores of two models do not compare.")
    reached_limit: bool = Field(description="It was stopped at the length limit.")
    report: Report


class Result(BaseModel):
    """The best hypothesis for a graph, and all of them in `nbest`."""

    model_config = ConfigDict(extra="allow")

    id: str | None = Field(description="The graph's `::id`.")
    sentence: str = Field(description="Empty for a broken graph.")
    score: float | None
    report: Report | None
    nbest: list[ScoredSentence]
    paraphrases: list[str] = Field([], description="If asked for: the sentences of `nbest`.")
    warnings: list[str]
    error: Problem | None = Field(None, description="Only with `keep_going`.")


class GenerateResponse(BaseModel):
    model: str
    sentences: list[str] = Field(description="One for each graph, in order.")
    results: list[Result] = Field(description="One for each graph, in order.")


class ParsedSentence(BaseModel):
    sentence: str
    graph: str = Field(description="In PENMAN, with the sentence as its `::snt`.")


class ParseResponse(BaseModel):
    graphs: list[ParsedSentence] = Field(description="One for each sentence of the text, in order.")


class VerifyResponse(BaseModel):
    reports: list[Report] = Field(description="One for each graph, in order.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    models: list[str] = Field(description="The names that a request can choose from.")


class Reply(JSONResponse):
    def render(self, content: object) -> bytes:
        # Escaped, because a request can hold half a surrogate pair, and UTF-8 cannot.
        return json.dumps(content, separators=(",", ":"), allow_nan=False, default=vars).encode()


class Refusal(AmrError):
    """A request, or one graph of it, gets no sentence. `graph` counts from 0, `line` from 1."""

    def __init__(
        self, status: int, cause: str, graph: int | None = None, line: int | None = None
    ) -> None:
        super().__init__(locate(cause, None if graph is None else graph_name(graph), line))
        self.status, self.cause = status, cause
        self.problem = Problem(str(self), graph, line, cause)

    def reply(self, headers: Mapping[str, str] | None = None) -> Reply:
        return Reply({"error": self.problem}, self.status, headers)


def graph_name(index: int) -> str:
    return f"graphs[{index}]"
