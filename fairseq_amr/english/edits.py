"""Replaces single words of a sentence, and leaves all else as it stands.

>>> from fairseq_amr.english.sentence import Words
>>> edited(Words("A dog barks, and it'll bite."), {0: "", 1: "dogs", 2: "bark", 6: "won't"})
"Dogs bark, and it won't bite."
"""

from fairseq_amr.english.sentence import Words

Edits = dict[int, str]  # the new text for each place: any number of words


def edited(words: Words, edits: Edits) -> str:
    """Apply edits. A new word inherits the capital of the one that it replaces."""
    sentence = words.sentence
    for place in sorted(edits, reverse=True):
        old, new = words.texts[place], edits[place]
        before, after = sentence[: words.starts[place]], sentence[words.starts[place] + len(old) :]
        is_clitic = not old[0].isalnum()
        if not new and not is_clitic:
            after = after.removeprefix(" ")
        rest = new + after
        if old[0].isupper():
            rest = rest[:1].upper() + rest[1:]
        sentence = before + " " * (is_clitic and bool(new) and words.touches(place)) + rest
    return sentence
