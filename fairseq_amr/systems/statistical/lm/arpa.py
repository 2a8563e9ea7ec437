"""The ARPA text format of SRILM, IRSTLM and KenLM, whose logarithms are decimal."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from fairseq_amr.errors import InputError
from fairseq_amr.systems.statistical.lm.model import END, UNKNOWN, Ngram, NgramModel

_LOG_10 = math.log(10)
_MISSING_UNKNOWN = -100 * _LOG_10  # as KenLM assumes for a closed vocabulary
_NEVER = -99.0
_COUNT = re.compile(r"ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,15})")
_SECTION = re.compile(r"\\([0-9]{1,3})-grams:")


def arpa_lines(model: NgramModel) -> Iterator[str]:
    levels: list[list[Ngram]] = [[] for _ in range(model.order)]
    for ngram in model.probabilities:
        levels[len(ngram) - 1].append(ngram)
    yield "\\data\\"
    yield from (f"ngram {size}={len(level)}" for size, level in enumerate(levels, 1))
    for size, level in enumerate(levels, 1):
        yield from ("", f"\\{size}-grams:")
        for ngram in level:
            line = f"{model.probabilities[ngram] / _LOG_10:.6f}\t{' '.join(ngram)}"
            backoff = model.backoffs.get(ngram)
            yield line if backoff is None else f"{line}\t{backoff / _LOG_10:.6f}"
    yield from ("", "\\end\\")


def read_arpa(lines: Iterable[str], source: str) -> NgramModel:
    probabilities: dict[Ngram, float] = {}
    backoffs: dict[Ngram, float] = {}
    promised: dict[int, int] = {}
    size = 0
    for number, line in enumerate((line.strip(" \t\r") for line in lines), 1):
        if section := _SECTION.fullmatch(line):
            size = int(section[1])
        elif line == "\\end\\":
            break
        elif not size and (count := _COUNT.fullmatch(line)):
            promised[int(count[1])] = int(count[2])
        elif size and line:
            try:
                ngram, probabilities[ngram], backoff = _entry(line, size)
            except ValueError:
                raise InputError(f"not an ARPA entry for a {size}-gram", source, number) from None
            if backoff and size < max(promised, default=0):
                backoffs[ngram] = backoff
    if not promised or (END,) not in probabilities:
        raise InputError("not a language model in ARPA format", source)
    found = Counter(map(len, probabilities))
    for size in sorted({*promised, *found}):
        if found[size] != (stated := promised.get(size, 0)):
            cause = f"has {found[size]:,} {size}-grams, but its header says {stated:,}"
            raise InputError(cause, source)
    for ngram in probabilities:
        if len(ngram) > 1:
            backoffs.setdefault(ngram[:-1], 0.0)
    probabilities.setdefault((UNKNOWN,), _MISSING_UNKNOWN)
    return NgramModel(probabilities, backoffs)


def _entry(line: str, size: int) -> tuple[Ngram, float, float]:
    first, *fields = re.split("[ \t]+", line)
    if len(fields) not in (size, size + 1):
        raise ValueError(line)
    probability, backoff = float(first), float(fields.pop()) if len(fields) > size else 0.0
    probability = max(probability, _NEVER)  # some tools write -inf
    if not math.isfinite(probability + backoff):
        raise ValueError(line)
    return tuple(fields), probability * _LOG_10, backoff * _LOG_10
