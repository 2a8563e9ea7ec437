"""Where a sentence says a number: in the right form, and beside what it counts.

"June 6, 15 months ago" has the digits of 15 June, and "sold 40 cars" those of 40%. Neither says it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from fairseq_amr.english.numbers import IMPLICIT_ONE, MONTHS, parse_number
from fairseq_amr.english.numerals import Form, Numeral
from fairseq_amr.english.stems import lemmas
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence, GraphIndex, Span, in_turn
from fairseq_amr.grounding.rules import DERIVED, LIKELY, SAME
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS

_AROUND_A_NUMBER = frozenset(
    {"about", "almost", "approximately", "around", "nearly", "over", "under", "between", "or"}
    | {"value-interval", "multiple", *wordings.BOUNDS}
)
_RANGE = frozenset({"to", "-", "–", "and", "or", ",", "through"})
_CLOSERS = frozenset({",", ";", ".", ")", "and", ""})
_TAGS = frozenset({"(", ":", "x", "×", "-", "–"})  # between a noun and its count
_COPULAS = frozenset({"is", "are", "was", "were", "be", "been"})
_OF_A_NOUN = re.compile(r":(ARG|op)[0-9]+|:unit")
_REACH = 4  # words from a numeral to its noun


def value_of(text: str) -> Fraction | None:
    """Return the value of a number in a graph. A clock time is in minutes.

    >>> [float(value_of(text)) for text in ("-.5", "3/4", "1:30")]
    [-0.5, 0.75, 90.0]
    """
    if ":" in text or "/" in text:
        first, second, *_ = map(parse_number, re.split("[:/]", text))
        if first is None or second is None:
            return None
        return 60 * first + second if ":" in text else first / second if second else None
    value = parse_number(re.sub(r"^\.", "0.", text.lstrip("+-")))
    return -value if value and text[0] == "-" else value


def counted_by(index: GraphIndex, item: Item) -> int | None:
    """Return the node whose word should follow a number: the thing counted, or its unit."""
    node, role = item.head, item.role
    while role.startswith(":op") and index.label(node) in _AROUND_A_NUMBER:
        node, role = index.concepts[node].parent, index.concepts[node].role
    if role != ":quant":
        return None
    unit = index.child(node, ":unit")
    return node if unit is None else unit


class Quantities:
    def __init__(self, evidence: Evidence, items: Sequence[Item]) -> None:
        self._evidence, self._words, self._index = evidence, evidence.words, evidence.index
        self._counted = {counted_by(self._index, item) for item in items}
        self._by_value: dict[tuple[Fraction, Form], list[Numeral]] = defaultdict(list)
        self._by_start: dict[int, list[Numeral]] = defaultdict(list)
        self._turn = 0.0  # of the item that is being matched
        for numeral in evidence.numerals:
            self._by_value[numeral.value, numeral.form].append(numeral)
            self._by_start[numeral.start].append(numeral)

    def spans(self, item: Item) -> list[Span]:
        """List the spans that could say a number, best first."""
        self._turn = item.turn
        value, kind = value_of(item.text), self._index.label(item.head)
        if value is None:  # too long to be read as a number
            return list(self._evidence.find([(item.text,)]))
        if ":" in item.text:
            found = self._with(value % (24 * 60), Form.CLOCK)
            found += self._evidence.find([(item.text,)])
        elif kind == "date-entity":
            found = list(self._in_date(item, value))
        elif kind == "percentage-entity":
            found = [*self._with(value, Form.CARDINAL), *self._with(value / 100, Form.CARDINAL)]
            found = [span for span in found if self._is_share(span, value)]
        elif kind == "ordinal-entity":
            found = list(self._ranks(value))
        else:
            found = list(self._counts(item, value))
        return sorted(found, key=lambda span: -span.strength)

    def _with(self, value: Fraction, *forms: Form) -> list[Span]:
        return [
            Span(each.start, each.end, DERIVED if form is Form.LOOSE else SAME)
            for form in forms
            for each in in_turn(self._by_value.get((value, form), ()), self._turn)
        ]

    def _counts(self, item: Item, value: Fraction) -> Iterator[Span]:
        noun = counted_by(self._index, item)
        is_in_range = self._index.label(item.head) in ("value-interval", "between")
        if value == 1 and not is_in_range:  # first, so that it goes before a stray "one" or "once"
            yield from self._implicit_one(item, noun)
        forms = [Form.CARDINAL, Form.LOOSE, *[Form.ORDINAL] * (noun is None)]
        holder = self._index.concepts[item.head]
        above = self._index.label(holder.parent)
        is_alone = noun == item.head and above not in _AROUND_A_NUMBER
        if noun is None or "multiple" in (holder.text, above):
            forms.append(Form.PLURAL)
        elif above == "rate-entity" or holder.text == "temporal-quantity":
            forms.append(Form.ORDINAL)  # "every third day"
        for span in [*self._with(value, *forms), *self._scaled_later(value)]:
            if value > 0 and noun is not None and self._follows_minus(span):
                continue
            if noun is None:
                yield from [span] * (self._is_times(span) or not self._is_frequency(item))
            elif (fit := self._fit(span, noun, is_alone=is_alone)) is not None:
                yield span._replace(strength=min(span.strength, fit))

    def _follows_minus(self, span: Span) -> bool:
        return self._words[span.start - 1] == "minus" and self._words[span.start - 2] != "or"

    def _is_frequency(self, item: Item) -> bool:
        holder = self._index.concepts[item.head]
        is_rate = (holder.text, holder.role, item.role) == ("rate-entity", ":frequency", ":ARG1")
        return item.text != "1" and (is_rate or item.role == ":frequency")

    def _is_times(self, span: Span) -> bool:
        """As in "twice", "four times" and "four more times"."""
        near = (self._words[place] for place in range(span.start, span.end + _REACH))
        return any(word in ("twice", "thrice", "times", "time", "x", "occasions") for word in near)

    def _scaled_later(self, value: Fraction) -> Iterator[Span]:
        """Find the first number of "3 to 5 million"."""
        for scale in (100, 10**3, 10**6, 10**9):
            for span in self._with(value / scale, Form.CARDINAL):
                others = self._by_start.get(span.end + 1, ())
                if self._words[span.end] in _RANGE and any(n.value > value for n in others):
                    yield span

    def _fit(self, span: Span, noun: int, *, is_alone: bool = False) -> float | None:
        """Rate a numeral by the first noun after it. None means that it counts something else.

        `is_alone` says that it has no range or unit whose noun it could share.
        """
        owners = self._evidence.owners
        if noun in owners.get(span.start - 1, ()) and not self._words[span.start - 1].isalpha():
            return SAME  # a currency sign
        if self._is_percentage(span) and self._words[span.end + 1] not in ("point", "points"):
            return None
        said = self._evidence.spans.get(noun, ())
        ends_a_phrase = self._words[span.end] in (",", "and", ")")
        if is_alone and ends_a_phrase and said and min(said).start > span.start:
            return None  # "48, 41 spoons and rugs"
        if is_alone and said and self._is_adrift(span, noun):
            return None
        own = self._index.branch(noun)
        for place in range(span.end, span.end + _REACH):
            word, nodes = self._words[place], owners.get(place, set())
            if noun in nodes:
                return SAME
            if word in FUNCTION_WORDS or not (word[:1].isalpha() or word == "-"):
                break
            if nodes and nodes.isdisjoint(own):
                is_rival = all(map(self._is_noun, nodes)) and noun in self._evidence.spans
                if is_rival or word.endswith("ed"):
                    return None if is_rival else DERIVED
        return DERIVED

    def _is_adrift(self, span: Span, noun: int) -> bool:
        """Tell whether the count of a list's item has lost its noun: "pears, five, two plums".

        It may follow its noun, as in "pears (5)", and share one: "two red and five green pears".
        """
        index, words = self._index, self._words
        label, _, role, parent, _ = index.concepts[noun]
        if not (role.startswith(":op") and index.label(parent) == "and") or index.counts[label] > 1:
            return False
        has_no_noun = words[span.end] in _CLOSERS or span.end in self._by_start
        before = self._evidence.owners.get(span.start - 2, ())
        is_tagged = words[span.start - 1] in _TAGS
        has_no_noun &= words[span.start] != "half"  # "a pear and a half"
        has_no_noun &= words[span.start - 1] not in _COPULAS  # "and the guests were five"
        return has_no_noun and not (is_tagged and noun in before)

    def _is_noun(self, node: int) -> bool:
        index = self._index
        is_argument = any(_OF_A_NOUN.fullmatch(edge.role) for edge in index.incoming[node])
        has_arguments = any(_OF_A_NOUN.fullmatch(edge.role) for edge in index.outgoing[node])
        return node in self._counted or (is_argument and not has_arguments)

    def _implicit_one(self, item: Item, noun: int | None) -> Iterator[Span]:
        """A singular noun says 1 by itself, and a plural does under `multiple`: "for days"."""
        if noun is None:
            yield from self._evidence.find([(word,) for word in IMPLICIT_ONE], LIKELY)
            return
        label = self._index.label(noun)
        is_many = self._index.label(self._index.concepts[item.head].parent) != "rate-entity"
        is_many &= self._index.concepts[item.head].role.startswith(":op")
        is_many |= item.role != ":quant"
        if self._index.child(noun, ":name") is not None or label in ("person", "thing"):
            yield from self._evidence.find([(word,) for word in IMPLICIT_ONE], LIKELY)
        for span in self._evidence.spans.get(noun, ()):
            word = self._words[span.start]
            if is_many or not (word != label and word.endswith("s") and label in lemmas(word)):
                yield Span(span.start, span.start, DERIVED)

    def _is_percentage(self, span: Span) -> bool:
        start = span.end + (self._words[span.end] == "-")
        return any(self._words.has(start, phrase) for phrase in wordings.PERCENT)

    def _is_share(self, span: Span, value: Fraction) -> bool:
        """A percent sign may come only at the end of a range, and "half" needs none."""
        if value not in (each.value for each in self._by_start[span.start]):
            return not (self._is_percentage(span) or self._words[span.start][0].isdigit())
        for _ in range(_REACH):
            if self._is_percentage(span):
                return True
            later = self._by_start.get(span.end + 1)
            if self._words[span.end] not in _RANGE or not later:
                break
            span = Span(later[0].start, later[0].end)
        return False

    def _ranks(self, value: Fraction) -> Iterator[Span]:
        if value < 0:
            last = list(self._evidence.find(wordings.phrases("last final latest")))
            if value == -1:
                yield from last
            elif last:
                yield from self._with(-value, Form.ORDINAL)
            yield from self._evidence.find([("penultimate",)] * (value == -2))
        yield from self._with(value, Form.ORDINAL, Form.LOOSE)
        for span in self._with(value, Form.CARDINAL):  # "chapter 3", but not "three chapters"
            before = self._words[span.start - 1]
            has_noun = before in (".", "#") or (before.isalpha() and before not in FUNCTION_WORDS)
            if has_noun and not any(map(self._is_noun, self._evidence.owners.get(span.end, ()))):
                yield span._replace(strength=DERIVED)

    def _in_date(self, item: Item, value: Fraction) -> Iterator[Span]:
        words, role = self._words, item.role
        counts = self._with(value, Form.CARDINAL, Form.LOOSE)
        ranks = self._with(value, Form.ORDINAL)
        if role == ":month":
            yield from self._months(value)
            yield from filter(self._is_in_numeric_date, counts)
        elif role == ":day":
            month = self._index.child(item.head, ":month")
            names = [] if month is None else self._months(value_of(self._index.label(month)))
            for span in counts + ranks:
                is_near = any(self._are_one_date(span, name) for name in names)
                if is_near or self._is_in_numeric_date(span) or (not names and span in ranks):
                    yield span
                elif not names and not words[span.end].isalpha():
                    yield span._replace(strength=DERIVED)
        elif role == ":decade":
            yield from self._with(value, Form.PLURAL) + self._with(value % 100, Form.PLURAL)
        elif role in (":quarter", ":century"):
            nouns = list(self._evidence.find([(role[1:],)]))
            self._evidence.record((), nouns)
            yield from ranks if nouns else ()
            yield from (span for span in counts if words[span.start].startswith("q"))
        elif role == ":time":
            yield from counts + self._with(60 * value, Form.CLOCK)
        else:
            yield from (span for span in counts if self._fit(span, item.head) is not None)
            yield from filter(self._is_in_numeric_date, self._with(value % 100, Form.CARDINAL))

    def _months(self, value: Fraction | None) -> list[Span]:
        if value is None or value not in range(1, len(MONTHS) + 1):
            return []
        name, words = MONTHS[int(value) - 1], self._words
        spellings = dict.fromkeys((name, name[:3], name[:4]))
        starts = (n for each in spellings for n in in_turn(words.places(each), self._turn))
        is_ambiguous = name in ("march", "may") and not words.sentence.islower()
        return [Span(n, n + 1) for n in starts if not (is_ambiguous and words.texts[n].islower())]

    def _is_in_numeric_date(self, span: Span) -> bool:
        words = self._words
        sides = ((span.start - 1, span.start - 2), (span.end, span.end + 1))
        return any(words[mark] in ("/", "-", "–") and words[n].isdigit() for mark, n in sides)

    def _are_one_date(self, day: Span, month: Span) -> bool:
        """As in "June 3", "the 3rd of June" and "3 to 5 June"."""
        between = range(min(day.end, month.end), max(day.start, month.start))
        return len(between) <= 2 * _REACH and all(
            self._words[place] in ("of", "the", ".", "day", "until", *_RANGE)
            or place in self._by_start
            for place in between
        )
