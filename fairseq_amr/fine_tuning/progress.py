"""Follows the log of fairseq-train with a progress bar, and a line for each validation."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from tqdm import tqdm

_RECORD = re.compile(r"\| (train_inner|valid) \| (\{.*\})")


class Progress:
    def __init__(self, updates: int, report: Callable[[str], None]) -> None:
        self._updates, self._report = updates, report
        self._bar: tqdm | None = None

    def __call__(self, line: str) -> None:
        if not (found := _RECORD.search(line)):
            return
        with suppress(ValueError, KeyError):  # the lines of several workers can run together
            record = json.loads(found[2])
            if found[1] == "valid":
                self._validated(record)
            else:
                self._advance(int(record["num_updates"]), record["loss"])

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _advance(self, update: int, loss: str) -> None:
        if self._bar is None:  # only now is it known where a resumed run starts
            self._bar = tqdm(total=self._updates, initial=update, unit="update", disable=None)
        self._bar.set_postfix(loss=loss, refresh=False)
        self._bar.update(update - self._bar.n)

    def _validated(self, record: dict[str, str]) -> None:
        place = f"update {int(record['valid_num_updates']):,} of {self._updates:,}"
        bleu = f", greedy BLEU {record['valid_bleu']}" if "valid_bleu" in record else ""
        with tqdm.external_write_mode():
            self._report(f"{place}: dev loss {record['valid_nll_loss']}{bleu}")
