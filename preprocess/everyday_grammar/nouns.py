"""Noun phrases. A pronoun's text is that of a subject, until `as_object` changes it."""

from everyday_grammar import words
from everyday_grammar.phrases import Draw, Phrase, counted, form, indefinite, lemma

_PRONOUNS = {
    "I": ("me", "my"),
    "you": ("you", "your"),
    "he": ("him", "his"),
    "she": ("her", "her"),
    "we": ("us", "our"),
    "they": ("them", "their"),
}


def as_object(noun: Phrase) -> str:
    return _PRONOUNS[noun.text][0] if noun.text in _PRONOUNS else noun.text


def be(subject: Phrase, *, past: bool = False) -> str:
    if subject.text == "I":
        return "was" if past else "am"
    return (("is", "are"), ("was", "were"))[past][subject.plural]


def present(subject: Phrase, verb: str) -> str:
    return verb if subject.plural or subject.text == "I" else form(verb, "VBZ")


def being(draw: Draw) -> Phrase:
    return draw.one_of(
        {simple_being: 14, _described_being: 4, _relative: 1.2, _native: 0.3, _pair: 0.5}
    )


def simple_being(draw: Draw) -> Phrase:
    return draw.one_of({pronoun: 3, _named_person: 4, common_being: 7, _company: 0.3})


def common_being(draw: Draw) -> Phrase:
    (kind,) = draw.chance.choices([words.PEOPLE, words.ANIMALS, words.GROUPS], [7, 3, 1])
    return the(draw, kind)


def thing(draw: Draw) -> Phrase:
    return _described(draw, words.THINGS, f"{words.QUALITIES} {words.COLORS}", plain=0.55)


def has_clause(text: str) -> bool:
    """Whether what follows might be read as a part of it."""
    return " who " in text or " that " in text


def place(draw: Draw) -> Phrase:
    if draw.maybe(0.5):
        return named_place(draw)
    return the(draw, f"{words.PLACES} {words.SITES}")


def named_place(draw: Draw) -> Phrase:
    kind, names = ("city", words.CITIES) if draw.maybe(0.6) else ("country", words.COUNTRIES)
    return _named(draw, kind, draw.pick(names))


def location(draw: Draw) -> Phrase:
    """With its preposition."""
    if draw.maybe(0.08):  # the corpora leave this "on" out of the graph
        surface = the(draw, words.SURFACES)
        return surface._replace(text=f"on {surface.text}")
    if draw.maybe(0.35):
        relation, landmark = draw.pick(words.SPATIAL), the(draw, f"{words.FIXTURES} {words.THINGS}")
        text = f"{relation.replace('-', ' ')} {landmark.text}"
        return draw.node(relation, f":op1 {landmark.graph}", text=text)
    where = place(draw)
    preposition = "at" if where.text.split()[-1] in words.SITES.split() else "in"
    return where._replace(text=f"{preposition} {where.text}")


def the(draw: Draw, nouns: str) -> Phrase:
    return draw.node(noun := draw.pick(nouns), text=f"the {noun}")


def pronoun(draw: Draw) -> Phrase:
    word = draw.pick(" ".join(_PRONOUNS))
    return draw.node(word.lower(), text=word)._replace(plural=word in ("you", "we", "they"))


def adjective(draw: Draw, adjectives: str, *, negated: bool = False) -> tuple[str, str]:
    """The edge that attaches it to a noun, and the word."""
    word = draw.pick(adjectives)
    concept, polarity = framed(draw, word), [":polarity -"] * negated
    return f"{':mod' if concept == word else ':ARG1-of'} {draw.leaf(concept, *polarity)}", word


def framed(draw: Draw, word: str) -> str:
    """The corpora have most adjectives both with a frame and without."""
    frames = {lemma(each): each for each in words.FRAMED.split()}
    return frames.get(word, word) if draw.maybe(0.7) else word


def _named(draw: Draw, kind: str, name: str) -> Phrase:
    parts = (f':op{number} "{word}"' for number, word in enumerate(name.split(), 1))
    return draw.node(kind, f":name {draw.leaf('name', *parts)}", text=name)


def _named_person(draw: Draw) -> Phrase:
    surname = f" {draw.pick(words.SURNAMES)}" * draw.maybe(0.2)
    return _named(draw, "person", draw.pick(words.FIRST_NAMES) + surname)


def _company(draw: Draw) -> Phrase:
    return _named(draw, "company", draw.pick(words.COMPANIES))


def _described_being(draw: Draw) -> Phrase:
    if draw.maybe(0.25):
        return _by_role(draw)
    return _described(draw, f"{words.PEOPLE} {words.ANIMALS}", words.TRAITS, plain=0)


def _described(draw: Draw, nouns: str, adjectives: str, *, plain: float) -> Phrase:
    noun = draw.pick(nouns)
    if draw.maybe(plain):
        return draw.node(noun, text=f"the {noun}")
    kinds = ["adjective", "owner", "number", "determiner", "negated"]
    (kind,) = draw.chance.choices(kinds, [5, 4, 3, 1.5, 1.2])
    if kind == "adjective":
        edge, word = adjective(draw, adjectives)
        return draw.node(noun, edge, text=f"the {word} {noun}")
    if kind == "negated":
        edge, word = adjective(draw, adjectives, negated=True)
        which = "who" if noun in words.PEOPLE.split() else "that"
        return draw.node(noun, edge, text=f"the {noun} {which} is not {word}")
    if kind == "owner":
        owner = simple_being(draw)
        return draw.node(noun, f":poss {owner.graph}", text=f"{_possessive(owner)} {noun}")
    if kind == "determiner":
        word = draw.pick("this that every another")
        return draw.node(noun, f":mod {draw.leaf(word)}", text=f"{word} {noun}")
    if draw.maybe(0.25):
        word = draw.pick("many some several")
        edge, text = f":quant {draw.leaf(word)}", f"{word} {form(noun, 'NNS')}"
    else:
        number = draw.chance.randint(2, draw.chance.choice([5, 10, 100, 900]))
        edge, text = f":quant {number}", counted(number, noun)
    return draw.node(noun, edge, text=text)._replace(plural=True)


def _possessive(owner: Phrase) -> str:
    return _PRONOUNS[owner.text][1] if owner.text in _PRONOUNS else f"{owner.text}'s"


def _by_role(draw: Draw) -> Phrase:
    if draw.maybe(0.7):
        frame, other, role = "have-rel-role-91", simple_being(draw), draw.pick(words.RELATIVES)
        text = f"{_possessive(other)} {role}"
    else:
        other = draw.one_of({_company: 1, lambda draw: the(draw, words.GROUPS): 1})
        frame, role = "have-org-role-91", draw.pick(words.OFFICES)
        text = f"the {role} of {other.text}"
    holding = draw.leaf(frame, f":ARG1 {other.graph}", f":ARG2 {draw.leaf(role)}")
    return draw.node("person", f":ARG0-of {holding}", text=text)


def _relative(draw: Draw) -> Phrase:
    head, negated = the(draw, words.PEOPLE), draw.maybe(0.25)
    concept = draw.pick(words.ACTS if (alone := draw.maybe(0.3)) else words.ON_BEINGS)
    verb = f"did not {lemma(concept)}" if negated else form(lemma(concept), "VBD")
    edges, role, text = [":polarity -"] * negated, ":ARG0-of", f"who {verb}"
    if not alone:
        other = simple_being(draw)
        if draw.maybe(0.55):
            edges, text = [*edges, f":ARG1 {other.graph}"], f"{text} {as_object(other)}"
        else:
            edges, role = [*edges, f":ARG0 {other.graph}"], ":ARG1-of"
            text = f"that {other.text} {verb}"
    return head.having(f"{role} {draw.leaf(concept, *edges)}", text=f"{head.text} {text}")


def _native(draw: Draw) -> Phrase:
    noun, origin = draw.pick(words.PEOPLE), named_place(draw)
    return draw.node(noun, f":source {origin.graph}", text=f"{indefinite(noun)} from {origin.text}")


def _pair(draw: Draw) -> Phrase:
    first, second = (draw.one_of({_named_person: 1, common_being: 1}) for _ in range(2))
    edges = f":op1 {first.graph}", f":op2 {second.graph}"
    return draw.node("and", *edges, text=f"{first.text} and {second.text}")._replace(plural=True)
