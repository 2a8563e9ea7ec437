"""Divides the generated sentences among the corpora, and scores each.

Writes WORK/output/NAME.{valid,test}.txt, WORK/dev_scores.json and WORK/scores.json.
"""

import argparse
import json
import sys
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

from fairseq_amr.corpus.files import write_text
from fairseq_amr.errors import AmrError
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import References, read_references
from fairseq_amr.evaluation.scores import score
from fairseq_amr.model_folder import read_manifest


def score_split(work: Path, split: str) -> dict[str, dict[str, Any]]:
    folder = work / "corpus" / split
    # In the order that `prepare` reads.
    corpora = {corpus: read_references([str(corpus)]) for corpus in sorted(folder.iterdir())}
    whole = References(
        str(folder),
        [each for references in corpora.values() for each in references.sentences],
        [entry for references in corpora.values() for entry in references.require_entries()],
    )
    sentences = iter(read_output(work / "output" / f"generate-{split}.txt", whole))
    results = {}
    for corpus, references in corpora.items():
        hypotheses = list(islice(sentences, len(references.sentences)))
        with write_text(work / "output" / f"{corpus.stem}.{split}.txt") as out:
            out.writelines(f"{sentence}\n" for sentence in hypotheses)
        results[corpus.stem] = score(hypotheses, references).to_json()
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--beam", type=int)
    parser.add_argument("--lenpen", type=float)
    parser.add_argument(
        "--plain", action="store_true", help="the output is from WORK/model's own search"
    )
    args = parser.parse_args()
    if args.plain:
        search = {"search": read_manifest(args.work / "model").search}
    elif args.beam is None or args.lenpen is None:
        parser.error("the output of fairseq-generate needs --beam and --lenpen")
    else:
        search = {"search": {"beam": args.beam, "lenpen": args.lenpen}}
    for split, name in (("valid", "dev_scores.json"), ("test", "scores.json")):
        results = score_split(args.work, split)
        with write_text(args.work / name) as out:
            json.dump({corpus: each | search for corpus, each in results.items()}, out, indent=2)
        for corpus, each in results.items():
            print(
                f"{split:<6}{corpus:<14} BLEU {each['bleu']:5.1f}  chrF++ {each['chrf++']:5.1f}  "
                f"coverage {each['coverage']:.2f}"
            )
        if len(results) > 1:
            print(f"{split:<6}{'mean':<14} BLEU {mean(r['bleu'] for r in results.values()):5.1f}")


if __name__ == "__main__":
    try:
        main()
    except AmrError as error:
        sys.exit(str(error))
