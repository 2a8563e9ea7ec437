"""Either untrained network, doing for each batch what `fairseq-generate` does."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from fairseq import utils

from speedbench.data import GRAPH, Split
from speedbench.engines.networks import build
from speedbench.engines.on_torch import TorchEngine
from speedbench.sampling import Batch, check_lengths, forced_batches
from speedbench.setting import BEAM, Setting
from speedbench.worker import Pass


class Generation(TorchEngine):
    def __init__(self, setting: Setting, source: str) -> None:
        super().__init__(setting)
        _, cfg, self._task, self._model = build(setting, source)
        self._ours = source == GRAPH
        # As from a checkpoint, which is what makes the stock encoder's fast path available.
        self._model.load_state_dict(self._model.state_dict())
        self._model.to(setting.device).prepare_for_inference_(cfg)
        self._search = dict(cfg.generation)
        self._tokenizer = self._task.build_tokenizer(cfg.tokenizer)
        self._task.load_dataset("test")
        self._dataset = self._task.dataset("test")

        test, lines = (Split(each / "text", "test") for each in (setting.recipe, setting.derived))
        self._sample, self._median = test.sample(setting.sizes.graphs), test.median_pair()
        self._words = lines.words
        self._sources = lines.nodes if self._ours else self._dataset.src_sizes.tolist()
        self._variants = [{}] if self._ours else self._encoder_paths()

    def batchings(self) -> list[dict[str, int]]:
        sizes = self.setting.sizes.batches
        return [{"batch": size, **variant} for variant in self._variants for size in sizes]

    def warm_up(self) -> None:
        self._pass(self._sample[:4], 4)

    def run(self, batching: dict[str, int], offset: float) -> Pass:
        if "fast_path" in batching:
            self._use_fast_path(bool(batching["fast_path"]))
        share = self._sample[batching.get("replica", 0) :: batching.get("replicas", 1)]
        return self._pass(share, batching["batch"])

    def single(self) -> Pass:
        return self._pass([self._median], 1)

    def describe(self) -> dict[str, Any]:
        return {
            "graphs": len(self._sample),
            "source_length": sum(self._sources[index] for index in self._sample),
            "reference_words": sum(self._words[index] for index in self._sample),
        }

    def seconds_of(self, part: str, indices: list[int]) -> float:
        return self.seconds(self._work(part, indices))

    def memory_of(self, part: str, indices: list[int]) -> float:
        return self.tensor_megabytes(self._work(part, indices))

    def _encoder_paths(self) -> list[dict[str, int]]:
        """The stock encoder's paths that are worth trying.

        The fast one crashes on fairseq's default left padding. Padded on the right, it skips the
        padding, and on a CPU it takes a quarter less time.
        """
        self._dataset.left_pad_source = False
        try:
            self._work("encoder", [self._sample[0], self._sample[-1]])()
        except RuntimeError:
            self._use_fast_path(False)
            return [{"fast_path": False}]
        return [{"fast_path": fast} for fast in ((False, True) if self.on_gpu else (True,))]

    def _use_fast_path(self, fast: bool) -> None:
        for layer in self._model.encoder.layers:
            layer.can_use_fastpath = fast

    def _work(self, part: str, indices: list[int]) -> Callable[[], Any]:
        if part == "generation":
            batch = Batch(indices, self._words[indices[0]])
            return partial(self._generate, self._generator(batch.length), batch)
        inputs = self._collate(indices)["net_input"]
        if self._ours:
            return partial(torch.no_grad()(self._model.encoder.forward), inputs["source"])
        return partial(torch.no_grad()(self._model.encoder.forward_torchscript), inputs)

    def _pass(self, indices: Sequence[int], size: int) -> Pass:
        sources, lengths = ({i: of[i] for i in indices} for of in (self._sources, self._words))
        seconds, words = 0.0, 0
        for batch in forced_batches(sources, lengths, size):
            generator = self._generator(batch.length)  # not timed: the command builds only one
            start = self.now()
            words += self._generate(generator, batch)
            seconds += self.now() - start
        return Pass(seconds, len(indices), words)

    def _generator(self, length: int) -> Any:
        forced = {"beam": BEAM, "min_len": length, "max_len_a": 0, "max_len_b": length}
        return self._task.build_generator([self._model], Namespace(**self._search | forced))

    def _collate(self, indices: list[int]) -> dict[str, Any]:
        sample = self._dataset.collater([self._dataset[index] for index in indices])
        return utils.move_to_cuda(sample) if self.on_gpu else sample

    def _generate(self, generator: Any, batch: Batch) -> int:
        task, target = self._task, self._task.target_dictionary
        sample = self._collate(batch.indices)
        lengths = []
        for row, (best, *_) in enumerate(task.inference_step(generator, [self._model], sample)):
            # The command makes strings of the source and the reference too.
            source = utils.strip_pad(sample["net_input"]["src_tokens"][row], target.pad())
            reference = utils.strip_pad(sample["target"][row], target.pad()).int().cpu()
            task.source_dictionary.string(source)
            self._finish(target.string(reference, escape_unk=True))
            tokens = best["tokens"].int().cpu()
            _, sentence, _ = utils.post_process_prediction(tokens, "", None, None, target)
            self._finish(sentence)
            # Ours spells a copied word in several ids; the peer may say `<s>`, which is not shown.
            lengths.append(len(sentence.split()) if self._ours else len(tokens) - 1)
        return check_lengths(batch, lengths)

    def _finish(self, sentence: str) -> str:
        return self._tokenizer.decode(sentence) if self._tokenizer else sentence
