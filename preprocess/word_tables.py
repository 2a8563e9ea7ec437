"""Rebuilds the package's tables of rolesets, related words and demonyms from their sources."""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from fairseq_amr.english.stems import stem

TABLES = Path(__file__).parents[1] / "fairseq_amr/english/tables"
PREPOSITIONS = {"COM": "with", "DIR": "from", "EXT": "by", "GOL": "to", "PRP": "for", "SRC": "from"}
PLAIN_ROLES = {
    "benef": "for",
    "instrument": "using",
    "(start|starting) (point|state)|source|ablative": "from",
    "end (point|state)|destination|goal": "to",
    "(secondary )?(attribut|predication)": "as",
}


def rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        yield from csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)


def related_words(rolesets: Path) -> dict[str, set[str]]:
    """Map each lemma to those of its rolesets' aliases that a stemmer does not find."""
    related = defaultdict(set)
    for row in rows(rolesets):
        lemma, _, sense = row["roleset"].replace("_", "-").rpartition(".")
        for alias in row["aliases"].split("|"):
            word = alias.partition("/")[0].lower()
            if re.fullmatch("[a-z]{3,}", word) and sense[0] != "9" and stem(word) != stem(lemma):
                related[lemma].add(word)
    return related


def arguments(rolesets: Path) -> dict[str, set[str]]:
    """Map each roleset, spelled as in AMR, to the numbers of its arguments."""
    numbers: dict[str, set[str]] = defaultdict(set)
    for row in rows(rolesets):
        found = re.findall(r"(?:^|\|)ARG([0-9]+):", row["roles"] or "")
        numbers[re.sub("[_.]", "-", row["roleset"])].update(found)
    return numbers


def role_names(rolesets: Path) -> dict[str, set[str]]:
    """Map each roleset to its arguments, each as its number and, from 2 on, a few words."""
    names: dict[str, set[str]] = defaultdict(set)
    for row in rows(rolesets):
        for number, tag, note in re.findall(r"ARG([0-9]+):([^:|]*):([^|]*)", row["roles"] or ""):
            name = role_name(tag, note) if int(number) > 1 else ""
            names[re.sub("[_.]", "-", row["roleset"])].add(f"{number} {name}".strip())
    return names


def role_name(tag: str, note: str) -> str:
    """Shorten PropBank's note on a role, after the preposition that its function tag suggests."""
    note = re.sub(r"\(.*?(\)|$)|(\b(of|for|to|on) )?\barg ?[0-9m]\b('s)?|^ext,", " ", note.lower())
    for pattern, name in PLAIN_ROLES.items():
        if re.match(pattern, note.strip()):
            return name
    pieces = (re.findall("[a-z]+", piece) for piece in re.split(r"[,;:/]| or | if | -+ ", note))
    words = [w for w in next(filter(None, pieces), []) if w not in ("a", "an", "the")][:3]
    preposition = PREPOSITIONS.get(tag.upper(), "")
    if not {*words}.isdisjoint({"direction", *PREPOSITIONS.values()}):
        preposition = ""
    return " ".join([preposition, *words]).strip()


def demonyms(countries: Path) -> dict[str, set[str]]:
    """Map the common and the official name of each country to its adjectives."""
    adjectives: dict[str, set[str]] = defaultdict(set)
    for row in rows(countries):
        for name in (row["name"], row["official"]):
            adjectives[name] |= {each.strip() for each in re.split("[,/]", row["demonym"])} - {""}
    return {name: each for name, each in adjectives.items() if each}


def write_table(name: str, table: Mapping[str, set[str]]) -> None:
    lines = ("\t".join([key, *sorted(table[key])]) + "\n" for key in sorted(table))
    (TABLES / name).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolesets", type=Path, help="a table of roleset, aliases, roles")
    parser.add_argument("countries", type=Path, help="one with name, official and demonym")
    args = parser.parse_args()
    write_table("related_words.tsv", related_words(args.rolesets))
    write_table("rolesets.tsv", arguments(args.rolesets))
    write_table("role_names.tsv", role_names(args.rolesets))
    write_table("demonyms.tsv", demonyms(args.countries))
