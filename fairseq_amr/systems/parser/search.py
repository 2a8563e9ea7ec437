"""Beam search over the parser's moves. Every hypothesis is a whole graph after every move.

The beam chooses where to attach which word. Each choice then takes its best stem, kind and role
among those that repeat nothing. fairseq's search could take only one of the four at a step.
Left to itself the model ends early, so an ending pays for each content word that has no node.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from fairseq_amr.grounding.agreement import is_content
from fairseq_amr.nn.mixture import IMPOSSIBLE
from fairseq_amr.systems.parser.batch import WordBatch
from fairseq_amr.systems.parser.growth import (
    AGAIN,
    CONSTANT,
    NUM_KINDS,
    PLAIN,
    SAID_HERE,
    UNSAID,
    Growth,
    Move,
)
from fairseq_amr.systems.parser.word_cues import Word
from fairseq_amr.tokens.dictionary import UNK

_MOVES_PER_WORD, _SPARE_MOVES = 2, 10
_MOST_DEPTH = 30
_HOPELESS = 5.0  # nats below the best hypothesis of the same length
_PER_UNUSED = 3.0  # nats; chosen on dev
_STEMS_TRIED = 4
_ONCE_A_PARENT = re.compile(r":(ARG[0-9]|polarity|mode|name|domain)")
_FALLBACK_ROLE = ":mod"  # for a role too rare to be in the dictionary


class Parse(NamedTuple):
    growth: Growth
    score: float  # log-probability less that cost, over the steps to the power of `lenpen`
    reached_limit: bool


class _Partial(NamedTuple):
    sentence: int
    growth: Growth
    score: float


class _Choice(NamedTuple):
    row: int
    depth: int
    word: int
    score: float


class ParserSearch:
    def __init__(self, model: Any, *, beam: int, lenpen: float) -> None:
        self._model, self._decoder, self._stem_ids = model, model.decoder, model.decoder.stem_ids
        self._beam, self._lenpen = beam, lenpen

    @torch.inference_mode()
    def parse(self, batch: WordBatch, sentences: Sequence[Sequence[Word]]) -> list[list[Parse]]:
        """For each sentence, its parses, best first."""
        run = self._decoder.start(self._model.encoder(batch))
        live = [_Partial(index, Growth(), 0.0) for index in range(len(sentences))]
        ended: list[list[Parse]] = [[] for _ in sentences]
        content = run.tensor(
            [
                [is_content(word.text) for word in words] + [0] * (run.num_words - len(words))
                for words in sentences
            ]
        )
        while True:
            frontier = run.frontier([each.growth.trail for each in live])
            scores = frontier.scores[:, 0]
            unused = content[[each.sentence for each in live]] * (frontier.uses[:, 0] == 0)
            scores[:, 0] -= _PER_UNUSED * unused.sum(1)
            choices = self._choose(scores, run.num_words, live, sentences, ended)
            if not choices:
                break
            rows, depths, words = run.tensor([choice[:3] for choice in choices]).unbind(1)
            edges = self._decoder.edges(run.pointers, frontier, (rows, rows * 0, depths, words))
            of_stems = self._decoder.stems(
                edges, run.pointers.forms[rows, words], run.pointers.hidden[rows, words]
            )
            stems = self._name(of_stems, choices, live, sentences)
            ids = run.tensor([self._stem_ids.id_of(stem) for stem, _ in stems])
            live, kinds, roles = self._attach(edges, ids, stems, choices, live)
            run.advance(rows, words, ids, kinds, roles)
        return [sorted(each, key=lambda parse: -parse.score)[: self._beam] for each in ended]

    def _choose(
        self,
        scores: Tensor,
        num_words: int,
        live: list[_Partial],
        sentences: Sequence[Sequence[Word]],
        ended: list[list[Parse]],
    ) -> list[_Choice]:
        """Ends each hypothesis that can end, and gives the best ways to go on."""
        moves = scores[:, 1 : 1 + _MOST_DEPTH * num_words]
        best, places = moves.topk(min(self._beam, moves.size(1)), dim=1)
        offers = defaultdict(list)
        rows = zip(live, scores[:, 0].tolist(), best.tolist(), places.tolist(), strict=True)
        steps = len(live[0].growth.moves) + 1
        for row, ((sentence, growth, score), end, gains, found) in enumerate(rows):
            if score < IMPOSSIBLE / 2:
                continue
            is_full = steps > _MOVES_PER_WORD * len(sentences[sentence]) + _SPARE_MOVES
            if growth.moves:
                ended[sentence].append(Parse(growth, (score + end) / steps**self._lenpen, is_full))
            if not is_full:
                offers[sentence].append(_Choice(row, -1, -1, score + end))
                offers[sentence] += (
                    _Choice(row, place // num_words, place % num_words, score + gain)
                    for gain, place in zip(gains, found, strict=True)
                )
        choices = []
        for sentence, offered in offers.items():
            offered.sort(key=lambda choice: -choice.score)
            least = offered[0].score - _HOPELESS
            to_beat = max((parse.score for parse in ended[sentence]), default=IMPOSSIBLE)
            least = max(least, to_beat * (steps + 1) ** self._lenpen)  # if the next move were free
            choices += [c for c in offered if c.depth >= 0 and c.score >= least][: self._beam]
        return choices

    def _name(
        self,
        scores: Tensor,
        choices: list[_Choice],
        live: list[_Partial],
        sentences: Sequence[Sequence[Word]],
    ) -> list[tuple[str, float]]:
        """Each choice's best stem that neither its parent nor a sibling has at that word."""
        dictionary = self._stem_ids.dictionary
        scores[:, UNK] = IMPOSSIBLE
        best, labels = (each.tolist() for each in scores.topk(_STEMS_TRIED, dim=1))
        stems = []
        for (row, depth, word, _), gains, ids in zip(choices, best, labels, strict=True):
            sentence, growth, _ = live[row]
            near = [growth.moves[growth.trail[depth] - 1], *growth.children(depth)] if depth else []
            taken = {move.stem for move in near if move.word == word}
            forms = sentences[sentence][word].forms
            offered = (
                (self._stem_ids.stems.get(index) or forms[index - dictionary.num_words], gain)
                for index, gain in zip(ids, gains, strict=True)
                if gain > IMPOSSIBLE / 2
            )
            stems.append(next((x for x in offered if x[0] not in taken), (forms[0], IMPOSSIBLE)))
        return stems

    def _attach(
        self,
        edges: Tensor,
        ids: Tensor,
        stems: list[tuple[str, float]],
        choices: list[_Choice],
        live: list[_Partial],
    ) -> tuple[list[_Partial], Tensor, Tensor]:
        """The hypotheses after their moves, and the kind and role of each move."""
        pairs = list(zip(choices, stems, strict=True))
        said = ids.new_tensor([live[c.row].growth.said(stem, c.word) for c, (stem, _) in pairs])
        of_roles, of_kinds = self._decoder.details(edges, ids, said)
        is_root = not live[0].growth.moves
        of_kinds[said == UNSAID, AGAIN] = IMPOSSIBLE
        of_kinds[said == SAID_HERE, PLAIN:NUM_KINDS] = IMPOSSIBLE
        if is_root:
            of_kinds[:, CONSTANT] = IMPOSSIBLE
        filled = [
            (place, self._stem_ids.dictionary.role_id(move.role))
            for place, choice in enumerate(choices)
            for move in live[choice.row].growth.children(choice.depth)
            if _ONCE_A_PARENT.fullmatch(move.role)
        ]
        of_roles[ids.new_tensor(filled).view(-1, 2).unbind(1)] = IMPOSSIBLE
        (kind_gains, kinds), (role_gains, roles) = of_kinds.max(1), of_roles.max(1)
        if is_root:
            role_gains, roles = role_gains * 0, roles * 0
        gains = (kind_gains + role_gains).tolist()
        grown = []
        for (choice, (stem, named)), kind, role, gain in zip(
            pairs, kinds.tolist(), roles.tolist(), gains, strict=True
        ):
            sentence, growth, _ = live[choice.row]
            name = self._stem_ids.roles[role] if role else _FALLBACK_ROLE
            growth = growth.after(Move(choice.depth, choice.word, stem, kind, name))
            grown.append(_Partial(sentence, growth, choice.score + named + gain))
        return grown, kinds, roles
