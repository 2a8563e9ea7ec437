import sys

from support import parsers
from support.commands import ROOT, run

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.model_folder import locate_model
from fairseq_amr.systems.neural.storage import read_model

GOLD = {
    "train": ("Owls sang.", "(s / sing-01 :ARG0 (o / owl))"),
    "valid": ("Boys want to go.", parsers.PAIRS["Boys want to go."]),
    "test": ("Hens sleep.", "(s / sleep-01 :ARG0 (h / hen))"),
}


def test_the_recipe_goes_from_text_to_a_model_of_the_same_kind_as_default(write, tmp_path):
    model, task, pairs = parsers.new_parser(parsers.write_encoder(tmp_path / "base"))
    parsers.train(model, task, pairs, 60)
    for split, (sentence, graph) in GOLD.items():
        write(f"gold/{split}/pairs.amr", f"# ::snt {sentence}\n{graph}\n\n" * 2)
    settings = {
        "VENV": sys.prefix,
        "AMR_WORK": tmp_path / "my work",
        "AMR_CORPUS": tmp_path / "gold",
        "AMR_TEXT": write("text/some.txt", "\n".join(parsers.PAIRS)).parent,
        "AMR_PARSER": parsers.stored(model, tmp_path / "parser"),
        "AMR_UPDATES": 2,
    }
    environment = {name: str(value) for name, value in settings.items()}
    run("bash", ROOT / "recipes/built_in.sh", "default", tmp_path / "out", env=environment)

    silver = {entry.sentences[0] for entry in read_entries(tmp_path / "my work/silver")}
    assert silver == {"Ada Byron didn't sleep.", "I washed my two cats.", "The teacher can swim."}
    logs = tmp_path / "my work/logs"
    assert "loaded 5 examples" in (logs / "pretraining.log").read_text()  # with the gold
    assert "loaded 5 examples" not in (logs / "checkpoints.log").read_text()
    rebuilt, shipped = read_model(tmp_path / "out"), read_model(locate_model("default"))
    assert rebuilt.options == shipped.options and rebuilt.search == shipped.search
    assert rebuilt.dictionary.settings == shipped.dictionary.settings
    assert ":tense" in rebuilt.dictionary
    assert fairseq_amr.load(tmp_path / "out").generate_scored([GOLD["test"][1]])
