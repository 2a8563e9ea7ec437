"""T5 through Hugging Face's `generate`, on PENMAN as amrlib feeds it.

The weights are not fine-tuned, so each output is forced to the reference's length in T5's tokens.
amrlib batches graphs in input order; here they are sorted by length, which spares T5 the padding.
"""

from pathlib import Path
from typing import Any

import torch

from speedbench.data import Split
from speedbench.engines.on_torch import TorchEngine
from speedbench.engines.penman_input import Pair, penman_pairs
from speedbench.sampling import check_lengths, forced_batches
from speedbench.setting import Setting
from speedbench.worker import Pass, Unavailable

_LONGEST_INPUT = 512  # T5's limit; amrlib too cuts a graph short


class _Loaded(TorchEngine):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        folder = Path(setting.t5)
        weights = [*folder.glob("*.safetensors"), *folder.glob("*.bin")]
        self._random = folder.is_dir() and not weights
        try:
            import transformers

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(setting.t5)
            kind: Any = transformers.T5ForConditionalGeneration
            if self._random:
                model = kind(transformers.T5Config.from_pretrained(setting.t5))
            else:
                model = kind.from_pretrained(setting.t5)
        except ImportError as error:
            raise Unavailable(f"{error}; install the `benchmark` extra") from None
        except (OSError, ValueError) as error:
            raise Unavailable(f"cannot load {setting.t5}: {str(error).splitlines()[0]}") from None
        self._model = model.to(setting.device, torch.float32).eval()

    def _lengths(self, pairs: list[Pair]) -> list[int]:
        """Each reference's tokens, with its end."""
        return list(map(len, self._tokenizer([pair.sentence for pair in pairs]).input_ids))

    @torch.inference_mode()
    def _pass(self, pairs: list[Pair], size: int) -> Pass:
        tokenizer, lengths = self._tokenizer, dict(enumerate(self._lengths(pairs)))
        start = self.now()
        graphs = [" ".join(pair.graph.split()) for pair in pairs]
        sources = tokenizer(graphs, truncation=True, max_length=_LONGEST_INPUT).input_ids
        words = 0
        for batch in forced_batches(dict(enumerate(map(len, sources))), lengths, size):
            rows = {"input_ids": [sources[index] for index in batch.indices]}
            outputs = self._model.generate(
                **tokenizer.pad(rows, return_tensors="pt").to(self.setting.device),
                num_beams=self.setting.beam,
                early_stopping=True,
                min_new_tokens=batch.length,
                max_new_tokens=batch.length,
            )[:, 1:].tolist()
            check_lengths(batch, [len(row) - row.count(tokenizer.eos_token_id) for row in outputs])
            sentences = tokenizer.batch_decode(outputs, skip_special_tokens=True)
            words += sum(len(sentence.split()) for sentence in sentences)
        return Pass(self.now() - start, len(pairs), words)


class FirstSentence(_Loaded):
    def __init__(self, setting: Setting, graph: str, sentence: str) -> None:
        super().__init__(setting)
        self._pass([Pair(graph, sentence)], 1)


class T5(_Loaded):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        if not self._random:
            self._tokenizer.save_pretrained(setting.work / "t5")
            self._model.config.save_pretrained(setting.work / "t5")
        test = Split(setting.recipe / "text", "test")
        indices = [test.median_pair(), *test.sample(setting.sizes.t5_graphs)]
        self._median, *self._sample = penman_pairs(setting, indices)

    def batchings(self) -> list[dict[str, int]]:
        return [{"batch": size} for size in self.setting.sizes.t5_batches]

    def warm_up(self) -> None:
        self._pass(self._sample[:1], 1)

    def run(self, batching: dict[str, int], offset: float) -> Pass:
        return self._pass(self._sample, batching["batch"])

    def single(self) -> Pass:
        return self._pass([self._median], 1)

    def describe(self) -> dict[str, Any]:
        return {
            "graphs": len(self._sample),
            "reference_words": sum(len(pair.sentence.split()) for pair in self._sample),
            "tokens": sum(self._lengths(self._sample)),
            "weights": "random" if self._random else "pretrained",
        }
