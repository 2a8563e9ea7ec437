"""Answers `POST /generate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.generating.hypothesis import Outcome
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.model import Model
from fairseq_amr.web import limits
from fairseq_amr.web.reading import read_graphs
from fairseq_amr.web.records import Record, result_record
from fairseq_amr.web.scheduler import Scheduler
from fairseq_amr.web.schema import GenerateRequest, Refusal, Reply


class _Said(NamedTuple):
    record: Record
    doubts: list[str]
    complaint: str | None  # why it is not faithful


@dataclass(frozen=True)
class _Search:
    worker: Model
    nbest: int
    beam: int | None
    faithful: bool
    tense: str | None
    paraphrases: int | None
    seed: int

    def __call__(self, entries: Sequence[Entry]) -> list[_Said]:
        said = []
        for hypotheses in self.worker.generate_scored(
            [to_penman(entry.graph) for entry in entries],
            nbest=self.nbest,
            beam=self.beam,
            faithful=self.faithful,
            tense=self.tense,
            paraphrases=self.paraphrases or None,
            seed=self.seed,
            workers=1,  # other processes would take no turns
        ):
            give_way()
            outcome = Outcome(hypotheses)
            said.append(_Said(result_record(hypotheses), outcome.doubts(), outcome.complaint()))
        return said


async def answer(
    request: GenerateRequest, models: Mapping[str, Model], scheduler: Scheduler
) -> Reply:
    name = next(iter(models)) if request.model is None else request.model
    if name not in models:
        raise Refusal(422, f"model: must be one of {', '.join(models)}")
    if request.paraphrases and (request.nbest > 1 or not request.faithful):
        raise Refusal(422, "paraphrases: cannot go with nbest, or with faithful set to false")
    beam = max(request.beam or limits.USUAL_BEAM, request.nbest, request.paraphrases or 0)
    read = partial(read_graphs, request.graphs, beam, keep_going=request.keep_going)
    entries, work = await scheduler.read(read, sum(map(len, request.graphs)))

    options = request.model_dump(exclude={"graphs", "model", "strict", "keep_going", "timeout"})
    sound = [each for each in entries if isinstance(each, Entry)]
    outcomes = iter(await scheduler.run(_Search(models[name], **options), sound, work))
    results: list[Record] = [
        _result(request, index, entry, next(outcomes))
        if isinstance(entry, Entry)
        else {"id": None, **result_record([]), "warnings": [], "error": entry.problem}
        for index, entry in enumerate(entries)
    ]
    for result in results if request.paraphrases else ():
        result["paraphrases"] = [each["sentence"] for each in result["nbest"]]
    sentences = [each["sentence"] for each in results]
    return Reply({"model": name, "sentences": sentences, "results": results})


def _result(request: GenerateRequest, index: int, entry: Entry, outcome: _Said | Refusal) -> Record:
    result: Record
    if isinstance(outcome, Refusal):
        result = {"id": entry.id, **result_record([]), "warnings": [*entry.warnings]}
        refusal = Refusal(outcome.status, outcome.cause, index, entry.line)
    else:
        record, doubts, complaint = outcome
        if complaint and not record["nbest"]:  # no paraphrase passed, so no report says why
            doubts = [complaint]
        result = {"id": entry.id, **record, "warnings": [*entry.warnings, *doubts]}
        if not (complaint and request.strict):
            return result
        refusal = Refusal(422, complaint, index, entry.line)
    if not request.keep_going:
        raise refusal
    return result | {"error": refusal.problem}
