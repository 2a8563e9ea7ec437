"""Which field of a JSON object, or which column of a table, holds the graph and the sentence."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr.errors import InputError

GRAPH_NAMES = ("amr", "graph", "penman", "raw_amr", "amr_graph")
SENTENCE_NAMES = (
    *("sent", "sentence", "snt", "text", "sentences", "references"),
    *("reference", "utt", "utterance"),
)
_MOST_LISTED = 30


class Chosen(NamedTuple):
    """The names, as a file spells them, of the fields that make an entry."""

    graph: str
    sentence: str | None
    id: str | None


@dataclass(frozen=True, kw_only=True)
class Fields:
    """The names that the user gave. Where there is none, the usual names are tried in order.

    >>> Fields(sentence="english").choose(["ID", "Raw AMR", "text", "English"], "column")
    Chosen(graph='Raw AMR', sentence='English', id='ID')
    """

    graph: str | None = None
    sentence: str | None = None

    def choose(self, names: Collection[str], noun: str) -> Chosen:
        """Raise InputError, which lists the names, if the graph or a named field is not there."""
        graph = self.graph_among(names)
        if graph is None and self.graph is None:
            raise InputError(
                f"no {noun} has a usual name for a graph ({', '.join(GRAPH_NAMES)}); "
                f"name one with --graph-field. {_listing(names, noun)}"
            )
        if graph is None:
            raise _absent(self.graph, "--graph-field", names, noun)
        others = [name for name in names if name != graph]
        return Chosen(graph, self.sentence_among(others, noun, names), find(["id"], others))

    def graph_among(self, names: Collection[str]) -> str | None:
        """Find the graph's field."""
        return find(GRAPH_NAMES if self.graph is None else [self.graph], names)

    def sentence_among(
        self, names: Collection[str], noun: str, listed: Collection[str]
    ) -> str | None:
        """Find the sentence's field, which has to be there only if the user named it."""
        if self.sentence is None:
            return find(SENTENCE_NAMES, names)
        if (found := find([self.sentence], names)) is None:
            raise _absent(self.sentence, "--sentence-field", listed, noun)
        return found

    def flags(self) -> list[str]:
        """Give the flags that pass these names on to another command."""
        given = {"graph": self.graph, "sentence": self.sentence}
        return [f"--{kind}-field={name}" for kind, name in given.items() if name is not None]


USUAL_FIELDS = Fields()


def find(wanted: Iterable[str], names: Collection[str]) -> str | None:
    """Find the first wanted name: as it is spelled, or else in any case and with any spacing."""
    plain = {_plain(name): name for name in reversed(list(names))}
    for name in wanted:
        if name in names:
            return name
        if _plain(name) in plain:
            return plain[_plain(name)]
    return None


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _absent(name: str | None, flag: str, names: Collection[str], noun: str) -> InputError:
    return InputError(f"there is no {noun} {name!r} for {flag}. {_listing(names, noun)}")


def _listing(names: Collection[str], noun: str) -> str:
    shown = [repr(name[:40]) for name in list(names)[:_MOST_LISTED]]
    more = f" and {len(names) - len(shown):,} more" * (len(names) > len(shown))
    return f"The {noun}s are: {', '.join(shown) or 'none'}{more}"
