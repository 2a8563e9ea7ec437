"""Which field of a JSON object, or which column of a table, holds the graph and the sentence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from fairseq_amr.errors import InputError

GRAPH_NAMES = ("amr", "graph", "penman", "raw_amr", "amr_graph")
SENTENCE_NAMES = ("sent", "sentence", "snt", "text", "sentences", "references", "utt", "utterance")
_MOST_LISTED = 30


@dataclass(frozen=True, kw_only=True)
class Fields:
    """The names that the user gave. Where there is none, the usual names are tried in order.

    >>> names = ["ID", "Raw AMR", "text", "English"]
    >>> Fields().graphs(names), Fields(sentence="english").sentences(names)
    (['Raw AMR'], ['English'])
    """

    graph: str | None = None
    sentence: str | None = None

    def graphs(self, names: Collection[str]) -> list[str]:
        """List the names that may hold the graph, the likeliest first."""
        return matching(GRAPH_NAMES if self.graph is None else (self.graph,), names)

    def sentences(self, names: Collection[str]) -> list[str]:
        """List the names that may hold the sentence, the likeliest first."""
        return matching(SENTENCE_NAMES if self.sentence is None else (self.sentence,), names)

    def require_graph(self, names: Collection[str], noun: str) -> None:
        """Raise InputError, which lists the names, if none of them is the graph's."""
        if self.graphs(names):
            return
        if self.graph is not None:
            raise _absent(self.graph, "--graph-field", names, noun)
        raise InputError(
            f"no {noun} has a usual name for a graph ({', '.join(GRAPH_NAMES)}); "
            f"name one with --graph-field. {listing(names, noun)}"
        )

    def require_sentence(self, names: Collection[str], noun: str) -> None:
        """Likewise for the sentence, which has to be there only if the user named it."""
        if self.sentence is not None and not self.sentences(names):
            raise _absent(self.sentence, "--sentence-field", names, noun)

    def flags(self) -> list[str]:
        """Give the flags that pass these names on to another command."""
        given = {"graph": self.graph, "sentence": self.sentence}
        return [f"--{kind}-field={name}" for kind, name in given.items() if name is not None]


USUAL_FIELDS = Fields()


def matching(wanted: Iterable[str], names: Collection[str]) -> list[str]:
    """Find each wanted name: as it is spelled, or else in any case and with any spacing."""
    spellings = defaultdict(list)
    for name in names:
        spellings[_plain(name)].append(name)
    exact_first = (sorted(spellings[_plain(name)], key=name.__ne__) for name in wanted)
    return [name for found in exact_first for name in found]


def distinct(names: Sequence[str]) -> list[str]:
    """Number the names that come again.

    >>> distinct(["note", "note", "note_2"])
    ['note', 'note_3', 'note_2']
    """
    taken, found = set(names), dict[str, None]()
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for name in names:
        numbered = (f"{name}_{number}" for number in numbers[name])
        new = next(each for each in numbered if each not in taken) if name in found else name
        found[new] = None
        taken.add(new)
    return list(found)


def _plain(name: str) -> str:
    return "_".join(name.replace("-", " ").casefold().split())


def _absent(name: str, flag: str, names: Collection[str], noun: str) -> InputError:
    return InputError(f"there is no {noun} {name!r} for {flag}. {listing(names, noun)}")


def listing(names: Collection[str], noun: str) -> str:
    """Show the user which names a record has."""
    shown = [repr(name[:40]) for name in list(names)[:_MOST_LISTED]]
    more = f" and {len(names) - len(shown):,} more" * (len(names) > len(shown))
    return f"The {noun}s are: {', '.join(shown) or 'none'}{more}"
