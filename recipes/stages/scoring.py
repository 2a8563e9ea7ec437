"""Stage 6: generate the dev and test sets with the plain search, and score each corpus.

It leaves output/NAME.{valid,test}.txt, dev_scores.json and scores.json. Run as a program, it scores
WORK's checkpoint again in WORK/NAME, with more flags for fairseq-generate: WORK NAME [FLAG...].
"""

import json
import shutil
import sys
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from fairseq_amr.corpus.files import write_text
from fairseq_amr.errors import AmrError
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import References, read_references
from fairseq_amr.evaluation.scores import Scores, score
from fairseq_amr.model_folder import read_manifest
from fairseq_amr.pipeline import PLUGIN, Steps
from stages.folder import FAIRSEQ_AMR, WorkFolder

SCORE_FILES = {"valid": "dev_scores.json", "test": "scores.json"}


class Output(NamedTuple):
    sentences: list[str]
    references: References


Measure = Callable[[Mapping[str, Output]], dict[str, Scores]]  # both by the name of the corpus


class Search(NamedTuple):
    command: Callable[[Path, Path], list[str | Path]]  # for a split's folder and the file to write
    options: dict[str, Any]  # recorded beside the scores
    inputs: list[Path]
    flags: tuple[str, ...] = ()


def by_model(model: Path) -> Search:
    """Generate with `fairseq-amr generate`, by the search that the model folder holds."""

    def command(split: Path, out: Path) -> list[str | Path]:
        return [*FAIRSEQ_AMR, "generate", split, "--model", model, "--plain", "--out", out]

    return Search(command, read_manifest(model).search, [model])


def by_checkpoint(folder: WorkFolder, *flags: str) -> Search:
    """Generate with `fairseq-generate`, by the beam and length penalty of the exported model."""
    data, checkpoint = folder.made("bin"), folder.made("checkpoints/final.pt")
    stored = read_manifest(folder.made("model")).search
    options = {name: stored[name] for name in ("beam", "lenpen")}

    def command(split: Path, out: Path) -> list[str | Path]:
        search = f"""--gen-subset {split.name} --beam {options["beam"]} --lenpen {options["lenpen"]}
            --max-tokens 1000 --num-workers 0 --scoring sacrebleu""".split()
        program = [sys.executable, "-m", "fairseq_cli.generate"]
        results = ["--results-path", str(out.parent)]
        return [*program, data, *PLUGIN, "--path", checkpoint, *search, *results, *flags]

    return Search(command, options, [checkpoint, data], flags)


def amr_scores(outputs: Mapping[str, Output]) -> dict[str, Scores]:
    return {name: score(*output) for name, output in outputs.items()}


def score_step(
    folder: WorkFolder, corpus: Path, search: Search, measure: Measure = amr_scores
) -> None:
    """Generate and score both splits of the corpus, unless that is up to date."""
    quiet = Steps(folder.work, (), lambda _message: None)  # each faulty sentence has a warning

    def make(out: Path) -> None:
        for split, name in SCORE_FILES.items():
            generated = out / f"generate-{split}.txt"  # the name that fairseq-generate chooses
            quiet.run("generate", search.command(corpus / split, generated))
            outputs = _divide(generated, corpus / split)
            results = {
                part: scores.to_json() | {"search": search.options}
                for part, scores in measure(outputs).items()
            }
            with write_text(folder.work / name) as stream:
                json.dump(results, stream, indent=2)
            _show(split, results)

    if not all((folder.work / name).exists() for name in SCORE_FILES.values()):
        shutil.rmtree(folder.work / "output", ignore_errors=True)
    splits = [corpus / split for split in SCORE_FILES]
    names = [path.name for split in splits for path in sorted(split.iterdir())]
    settings = [json.dumps(search.options), *search.flags, *names]
    folder.step("output", make, settings, [*search.inputs, *splits])


def _divide(generated: Path, split: Path) -> dict[str, Output]:
    """Divide a split's sentences among its corpora, and write a file for each."""
    # In the order that `prepare` and `generate` read.
    corpora = {path.stem: read_references([str(path)]) for path in sorted(split.iterdir())}
    whole = [each for references in corpora.values() for each in references.sentences]
    sentences = iter(read_output(generated, References(str(split), whole, None)))
    outputs = {}
    for name, references in corpora.items():
        outputs[name] = Output(list(islice(sentences, len(references.sentences))), references)
        with write_text(generated.with_name(f"{name}.{split.name}.txt")) as out:
            out.writelines(f"{sentence}\n" for sentence in outputs[name].sentences)
    return outputs


def _show(split: str, results: Mapping[str, Mapping[str, Any]]) -> None:
    for name, each in results.items():
        line = f"{split:<6}{name:<14} BLEU {each['bleu']:5.1f}  chrF++ {each['chrf++']:5.1f}"
        print(line if each["coverage"] is None else f"{line}  coverage {each['coverage']:.2f}")
    if len(results) > 1 and "all" not in results:
        print(f"{split:<6}{'mean':<14} BLEU {mean(r['bleu'] for r in results.values()):5.1f}")


if __name__ == "__main__":
    trained, again = WorkFolder(Path(sys.argv[1])), WorkFolder(Path(*sys.argv[1:3]))
    try:
        score_step(again, trained.made("corpus"), by_checkpoint(trained, *sys.argv[3:]))
    except AmrError as error:
        sys.exit(str(error))
