"""The manual's examples run, its other commands parse, and its links lead somewhere."""

import csv
import re
import shlex
import shutil

import pytest
from demo import write_corpus
from fairseq import options
from support.commands import ROOT, run
from support.models import PAIRS, batch, build

from fairseq_amr.cli import _parser

_PATTERNS = ("*.md", "docs/*.md", "fairseq_amr/**/*.md", "recipes/*/*.md")
PAGES = sorted(page for pattern in _PATTERNS for page in ROOT.glob(pattern))
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))

# These take minutes, or a corpus, a server or the network. They are parsed, or have other tests.
NOT_RUN = re.compile(
    r"recipes/|tests/run|pip |AMR_DATA|torchrun|\[--|benchmarks/|serve|curl|verify"
)
# The shell's own function comes before the command, and keeps each training short.
BRIEFLY = 'fairseq-train() { command fairseq-train "$@" --max-update 2 --num-workers 0; }'
STOCK = {
    "fairseq-preprocess": options.get_preprocessing_parser,
    "fairseq-train": options.get_training_parser,
    "fairseq-generate": options.get_generation_parser,
}


def text_of(page, section=""):
    """The whole page, or what stands under one `##` heading."""
    text = page.read_text(encoding="utf-8")
    return text.split(f"\n## {section}\n")[1].split("\n## ")[0] if section else text


def blocks(page, language, section=""):
    return re.findall(
        rf"^```{language}\n(.*?)^```", text_of(page, section), re.MULTILINE | re.DOTALL
    )


def script(*names):
    """The lines of these pages, or of their `#Sections`, that can run anywhere."""
    places = (name.partition("#") for name in names)
    text = "".join(each for page, _, part in places for each in blocks(ROOT / page, "bash", part))
    lines = text.replace("\\\n", "").splitlines()
    lines = [line for line in lines if not NOT_RUN.search(line) and "activate" not in line]
    return "\n".join(["set -euo pipefail", BRIEFLY, *lines])


@pytest.fixture
def folder(tmp_path):
    """With the files that the examples suppose a reader to have."""
    write_corpus(tmp_path / "made", {"train": 40, "valid": 4, "test": 4})
    for split, names in {
        "train": ["train.amr", "corpus.amr"],
        "valid": ["dev.amr"],
        "test": ["test.amr", "graphs.amr"],
    }.items():
        for name in names:
            shutil.copy(tmp_path / "made" / split / "demo.amr", tmp_path / name)
    (tmp_path / "fairseq_amr").symlink_to(ROOT / "fairseq_amr")
    return tmp_path


def test_the_readme_alone_leads_to_sentences_and_to_a_fine_tuned_model(folder):
    result = run("bash", "-c", script("README.md"), cwd=folder)
    (shown,) = blocks(ROOT / "README.md", "text")
    assert result.stdout.startswith(shown)
    with (folder / "sentences.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = [(row["id"], row["generated"]) for row in csv.DictReader(table)]
    assert rows == [
        ("1", "Zoë didn't sell two boats."),
        ("2", "The dog chased the cat yesterday."),
    ]
    assert (folder / "my-model" / "manifest.json").is_file()
    assert "chrf++" in result.stdout


def test_from_scratch_to_generating(folder):
    """tests/commands/test_stock_commands.py has the start from a stored model."""
    run("bash", "-c", script("docs/training.md#From scratch", "docs/generating.md"), cwd=folder)
    assert len((folder / "sentences.txt").read_text(encoding="utf-8").splitlines()) == 4
    assert (folder / "work" / "model" / "manifest.json").is_file()


def test_checking_and_the_statistical_systems(folder):
    (folder / "books.txt").write_text("Joan saw the man with binoculars.\nThe man saw Joan.\n")
    result = run("bash", "-c", script("docs/input.md", "docs/systems.md"), cwd=folder)
    assert "Joan" in result.stdout


@pytest.mark.parametrize("name", ["README.md", "docs/api.md", "docs/wording.md"])
def test_python_examples(name):
    examples = blocks(ROOT / name, "python")
    assert examples
    for example in examples:
        exec(example, {})


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", text_of(ROOT / "README.md"), re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


def test_the_readmes_scores_are_those_of_the_results():
    score = re.compile(r"(?<=[| *])\d+\.\d+(?=[* ]+\|)")
    shown = score.findall(text_of(ROOT / "README.md", "Built-in models"))
    sections = ("The built-in models", "The parser and the check of relations")
    results = "".join(text_of(ROOT / "docs/results.md", each) for each in sections)
    assert shown
    assert set(shown) <= set(score.findall(results))


def test_the_example_encoder_fits_a_decoder():
    names, model = {}, build("small")
    exec(*blocks(ROOT / "docs/architecture.md", "python"), names)
    sample = batch(model, PAIRS)
    model.encoder = names["LabelEncoder"](model.dictionary, model.encoder.embedding)
    scores, _ = model(**sample["net_input"])
    assert scores.shape[:2] == sample["model_target"].shape


def commands(page):
    text = "".join(blocks(page, "bash")).replace("\\\n", "")
    text = re.sub(r"<<'END'\n.*?^END$", "", text, flags=re.MULTILINE | re.DOTALL)
    for line in text.splitlines():
        for command in re.split(r" \| | && | \|$", line):
            command = re.sub(r"[][]| >.*| \.\.\.", "", command)
            yield shlex.split(command, comments=True)


@every_page
def test_commands_parse_and_scripts_exist(page, monkeypatch):
    for reads_files in ("parsers.settle_preprocessing", "training.settle_start"):
        monkeypatch.setattr(f"fairseq_amr.plugin.commands.{reads_files}", lambda *_: None)
    for words in commands(page):
        for path in (word for word in words if re.fullmatch(r"[a-z_/0-9]+\.(sh|py)", word)):
            assert (ROOT / path).is_file()
        if words[:1] == ["fairseq-amr"]:
            _parser().parse_args(words[1:])
        elif words[:1] and words[0] in STOCK:
            place = words.index("--user-dir")  # the plugin is registered already
            flags = words[1:place] + words[place + 2 :]
            parser = STOCK[words[0]]()
            if words[0] == "fairseq-preprocess":
                parser.parse_args(flags)
            else:
                options.parse_args_and_arch(parser, flags)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
