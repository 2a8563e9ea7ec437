"""Reads the graphs and sentences of a request, and refuses those that are over the limits."""

from collections.abc import Sequence

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.files import encoding_fault
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.web import limits
from fairseq_amr.web.schema import Refusal, graph_name


def read_graphs(
    texts: Sequence[str], beam: int, *, keep_going: bool = False
) -> tuple[list[Entry | Refusal], int]:
    """Give the entries, and the work of a search for them. Only `keep_going` lists a Refusal."""
    check_size(len(texts), limits.MAX_GRAPHS, "graphs in a request")
    entries: list[Entry | Refusal] = []
    work = 0
    for index, text in enumerate(texts):
        give_way()
        try:
            entry = _read(text, index)
        except Refusal as refusal:
            if not keep_going:
                raise
            entries.append(refusal)
        else:
            entries.append(entry)
            work += limits.size_of(entry.graph) * beam
        if work > limits.MAX_WORK:
            cause = f"nodes times beam is over the limit of {limits.MAX_WORK:,} for a request"
            raise Refusal(413, f"{cause}; send fewer graphs at a time, or narrow the beam")
    return entries, work


def check_sentences(sentences: Sequence[str], *, of_graphs: bool) -> None:
    check_size(len(sentences), limits.MAX_GRAPHS, "sentences in a request")
    for index, sentence in enumerate(sentences):
        graph = index if of_graphs else None
        check_size(len(sentence), limits.MAX_SENTENCE_CHARACTERS, "characters in a sentence", graph)


def check_english(texts: Sequence[str]) -> int:
    """Give the work of parsing them."""
    characters = sum(map(len, texts))
    check_size(characters, limits.MAX_WORK, "characters of English in a request")
    for text in texts:
        if encoding_fault(text, "", 1):
            raise Refusal(422, "the English has a NUL character or half of a surrogate pair")
    return characters


def check_size(size: int, limit: int, what: str, index: int | None = None) -> None:
    if size > limit:
        cause = f"{size:,} {what}, over the service's limit of {limit:,}"
        raise Refusal(413, f"{cause}; the `fairseq-amr` command takes more", index)


def _read(text: str, index: int) -> Entry:
    check_size(len(text), limits.MAX_GRAPH_CHARACTERS, "characters in a graph", index)
    try:
        entry = single_entry(text, graph_name(index)).parse()
    except InputError as error:
        raise Refusal(422, error.cause, index, error.line or 1) from None
    check_size(limits.size_of(entry.graph), limits.MAX_GRAPH_SIZE, "nodes in a graph", index)
    return entry
