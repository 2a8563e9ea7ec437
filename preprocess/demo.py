"""Writes a synthetic corpus to OUT/{train,valid,test}/demo.amr.

A small seeded grammar builds each graph together with its sentence. Clauses nest, and have invented
names, numbers, negation, relative clauses and shared subjects. No sentence occurs twice, so the
held-out ones can be said only by composing and copying. A score on it is not a result.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import penman

from fairseq_amr.corpus.files import staged

SIZES = {"train": 4000, "valid": 100, "test": 100}

PEOPLE = "baker pilot farmer sailor doctor child painter miner judge nurse poet tailor"
ANIMALS = "otter heron fox goat badger owl"
THINGS = "lantern basket map kettle ladder letter boat drum apple key coin blanket wagon bell"
PLACES = "garden harbor market forest kitchen valley"
TRAITS = "old young tall quiet clever hungry"
LOOKS = "red green blue wooden tiny broken"
TRANSITIVE = "find-01 carry-01 paint-02 sell-01 hide-01 borrow-01 repair-01 lose-02 wash-01 buy-01"
INTRANSITIVE = "sleep-01 sing-01 laugh-01 dance-01 work-01 swim-01"
CONTROL = "want-01 try-01 hope-01 refuse-01 plan-01"
REPORTING = "say-01 believe-01 know-01"
SYLLABLES = "ba bel cor da el fen gi har is jo ka lo mar ne o pel qui ro sa tam u vel wen xa yor zi"


class Phrase(NamedTuple):
    graph: str
    text: str
    variable: str


class Grammar:
    """One graph's worth of variables, and the rules that use them."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._initials: Counter[str] = Counter()

    def sentence(self) -> Phrase:
        rules = [self._clause, self._report, self._conjunction, self._cause, self._question]
        (rule,) = self._chance.choices(rules, weights=[6, 2, 2, 1, 1])
        graph, text, variable = rule()
        return Phrase(graph, text[0].upper() + text[1:] + "." * (not text.endswith("?")), variable)

    def _report(self) -> Phrase:
        speaker, content = self._agent(), self._clause()
        concept = self._pick(REPORTING)
        text = f"{speaker.text} {_third_person(concept)} that {content.text}"
        return self._node(concept, f":ARG0 {speaker.graph} :ARG1 {content.graph}", text)

    def _conjunction(self) -> Phrase:
        agent = self._agent()
        first, second = self._predicate(agent.graph), self._predicate(agent.variable)
        text = f"{agent.text} {first.text} and {second.text}"
        return self._node("and", f":op1 {first.graph} :op2 {second.graph}", text)

    def _cause(self) -> Phrase:
        effect, cause = self._clause(), self._clause()
        text = f"{effect.text} because {cause.text}"
        return self._node("cause-01", f":ARG0 {cause.graph} :ARG1 {effect.graph}", text)

    def _question(self) -> Phrase:
        predicate = self._predicate(self._node("amr-unknown").graph)
        return predicate._replace(text=f"who {predicate.text}?")

    def _clause(self) -> Phrase:
        agent = self._agent()
        predicate = self._predicate(agent.graph, agent.variable)
        return predicate._replace(text=f"{agent.text} {predicate.text}")

    def _predicate(self, agent: str, controller: str = "", *, finite: bool = True) -> Phrase:
        """A verb phrase. With a `controller`, it may hold an infinitive of the same subject."""
        edges, words = [f":ARG0 {agent}"], []
        if controller and self._maybe(0.3):
            concept, action = self._pick(CONTROL), self._predicate(controller, finite=False)
            edges.append(f":ARG1 {action.graph}")
            words.append(f"to {action.text}")
        elif self._maybe(0.65):
            concept, thing = self._pick(TRANSITIVE), self._thing()
            edges.append(f":ARG1 {thing.graph}")
            words.append(thing.text)
        else:
            concept = self._pick(INTRANSITIVE)
            if self._maybe(0.6):
                place = self._named("city") if self._maybe(0.5) else self._noun(PLACES)
                edges.append(f":location {place.graph}")
                words.append(f"in {place.text}")
        verb = _third_person(concept) if finite else _lemma(concept)
        if finite and self._maybe(0.25):
            edges.insert(0, ":polarity -")
            verb = f"does not {_lemma(concept)}"
        return self._node(concept, " ".join(edges), " ".join([verb, *words]))

    def _agent(self) -> Phrase:
        if self._maybe(0.45):
            return self._named("person")
        if self._maybe(0.15):
            noun, verb = self._pick(PEOPLE), self._pick(INTRANSITIVE)
            text = f"the {noun} who {_third_person(verb)}"
            return self._node(noun, f":ARG0-of {self._node(verb).graph}", text)
        return self._noun(f"{PEOPLE} {ANIMALS}", TRAITS)

    def _thing(self) -> Phrase:
        if self._maybe(0.35):
            noun, number = (
                self._pick(THINGS),
                self._chance.randint(2, 10 ** self._chance.randint(1, 4)),
            )
            return self._node(noun, f":quant {number}", f"{number} {noun}s")
        if self._maybe(0.2):
            noun, owner = self._pick(THINGS), self._named("person")
            return self._node(noun, f":poss {owner.graph}", f"{owner.text}'s {noun}")
        return self._noun(THINGS, LOOKS)

    def _noun(self, nouns: str, adjectives: str = "") -> Phrase:
        noun = self._pick(nouns)
        if adjectives and self._maybe(0.4):
            adjective = self._pick(adjectives)
            return self._node(
                noun, f":mod {self._node(adjective).graph}", f"the {adjective} {noun}"
            )
        return self._node(noun, text=f"the {noun}")

    def _named(self, kind: str) -> Phrase:
        words = [
            "".join(self._pick(SYLLABLES) for _ in range(self._chance.randint(2, 4))).capitalize()
            for _ in range(1 + self._maybe(0.3))
        ]
        parts = " ".join(f':op{number} "{word}"' for number, word in enumerate(words, 1))
        return self._node(kind, f":name {self._node('name', parts).graph}", " ".join(words))

    def _node(self, concept: str, edges: str = "", text: str = "") -> Phrase:
        self._initials[concept[0]] += 1
        count = self._initials[concept[0]]
        variable = concept[0] + (str(count) if count > 1 else "")
        return Phrase(f"({variable} / {concept} {edges})", text, variable)

    def _pick(self, words: str) -> str:
        return self._chance.choice(words.split())

    def _maybe(self, probability: float) -> bool:
        return self._chance.random() < probability


def _lemma(concept: str) -> str:
    return concept.partition("-")[0]


def _third_person(concept: str) -> str:
    verb = _lemma(concept)
    if verb.endswith("ry"):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith("sh") else "s")


def write_corpus(out: Path, sizes: dict[str, int]) -> None:
    chance = random.Random(1)
    seen = set()
    with staged(out) as draft:
        for split, size in sizes.items():
            entries = ["# A synthetic corpus, made by the grammar in preprocess/demo.py."]
            while len(entries) <= size:
                graph, text, _ = Grammar(chance).sentence()
                if text not in seen:
                    seen.add(text)
                    tree = penman.parse(graph)
                    tree.metadata = {"id": f"synthetic.{split}.{len(entries)}", "snt": text}
                    entries.append(penman.format(tree, indent=4, compact=True))
            (draft / split).mkdir(parents=True)
            (draft / split / "demo.amr").write_text("\n\n".join(entries) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    write_corpus(parser.parse_args().out, SIZES)
