"""Turns amrlib's two ways of giving a tense into hints: tags on concepts, and an entry's sentence.

>>> with_hints_for_tags('(b / bark-01~VBD :ARG0 (d / dog~NNS :quant 2~CD))')
'(b / bark-01 :tense past :ARG0 (d / dog :refer-number plural :quant 2))'
"""

import json
import re

import penman

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.grounding.hints import hinted

# NN is left out, because a tagger gives it to mass nouns and modifiers too.
_HINTS = {
    "VBD": " :tense past",
    "VBP": " :tense present",
    "VBZ": " :tense present",
    "NNS": " :refer-number plural",
}
_TAGGED = re.compile(
    r"""(?P<text> ^[ \t]*\#.* | "(?:[^"\\\n]|\\.)*" )
    | (?P<concept> /\s*[^\s()~"/]+ )? ~(?P<tag> [A-Z]{2,4}\$? ) (?=[\s()])""",
    re.VERBOSE | re.MULTILINE,
)
_TOKENS = re.compile(r"::tokens (\[.*\])")


def with_hints_for_tags(text: str) -> str:
    """Replace the Penn tags that amrlib glues to a graph's labels. Comments and strings stay."""

    def replaced(found: re.Match[str]) -> str:
        if found["concept"]:
            return found["concept"] + _HINTS.get(found["tag"], "")
        return found["text"] or ""

    return _TAGGED.sub(replaced, text) if "~" in text else text


def with_hints_from_sentence(graph: str | penman.Graph) -> str | penman.Graph | None:
    """Give a graph the hints that its own sentence shows. Return None if it has no sentence.

    A broken graph comes back as it is, so that the generator reports it in its place.
    """
    try:
        text = penman.encode(graph) if isinstance(graph, penman.Graph) else graph
        entry = single_entry(text, "graph").parse()
        sentence = next(filter(None, entry.sentences), None) or _joined_tokens(entry)
        return to_penman(hinted(entry.graph, sentence)) if sentence else None
    except (InputError, penman.PenmanError, RecursionError):
        return graph


def _joined_tokens(entry: Entry) -> str:
    """amrlib's annotated entries need no `::snt`: they list their tokens in JSON."""
    found = _TOKENS.search("\n".join(entry.comments))
    try:
        return " ".join(map(str, json.loads(found[1]))) if found else ""
    except ValueError:
        return ""
