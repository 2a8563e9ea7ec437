"""fairseq's Transformer in CTranslate2, in fp32."""

import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from speedbench.data import LINEAR, Split, read_tokens
from speedbench.sampling import check_lengths, forced_batches
from speedbench.setting import BEAM, Setting
from speedbench.worker import Pass, Unavailable, Worker


class Translator:
    def __init__(self, setting: Setting) -> None:
        try:
            import ctranslate2
        except ImportError as error:
            raise Unavailable(f"{error}; install the `benchmark` extra") from None
        if setting.device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise Unavailable("this build of CTranslate2 finds no GPU")
        self._setting = setting
        self._folder = setting.derived / f"ctranslate2-{ctranslate2.__version__}"
        if not self._folder.exists():  # elsewhere, to keep fairseq out of this process's memory
            converter = Worker(setting, "conversion:convert", self._folder)
            try:
                converter.wait()
            finally:
                converter.close()
        test = Split(setting.recipe / "text", "test")
        self._sample, self._median = test.sample(setting.sizes.graphs), test.median_pair()
        self._words = test.words
        self._sources = read_tokens(setting.derived / "text" / f"test.{LINEAR}")
        self._replicas = 1

    def batchings(self) -> list[dict[str, int]]:
        """The threads work on one batch together, or each on a batch of its own."""
        layouts = {1, self._setting.threads if self._setting.device == "cpu" else 1}
        return [
            {"batch": size, "replicas": replicas}
            for replicas in sorted(layouts)
            for size in self._setting.sizes.batches
        ]

    def warm_up(self) -> None:
        self._pass(self._sample[:4], 2)

    def run(self, batching: dict[str, int], offset: float) -> Pass:
        self._use(batching["replicas"])
        return self._pass(self._sample, batching["batch"])

    def single(self) -> Pass:
        self._use(1)
        return self._pass([self._median], 1)

    def describe(self) -> dict[str, Any]:
        words = sum(self._words[index] for index in self._sample)
        return {"graphs": len(self._sample), "reference_words": words}

    def take_gpu_peak(self) -> None:
        """CTranslate2 does not report it."""

    def _use(self, replicas: int) -> None:
        if replicas != self._replicas:
            self._replicas = replicas
            self.__dict__.pop("_translator", None)
            self.warm_up()

    @cached_property
    def _translator(self) -> Any:
        import ctranslate2

        return ctranslate2.Translator(
            str(self._folder),
            self._setting.device,
            compute_type="float32",
            inter_threads=self._replicas,
            intra_threads=self._setting.threads // self._replicas,
            max_queued_batches=-1,
        )

    def _pass(self, indices: Sequence[int], size: int) -> Pass:
        sources = {index: len(self._sources[index]) + 1 for index in indices}
        # Longest first, so that replicas finish together.
        batches = forced_batches(sources, {i: self._words[i] for i in indices}, size)[::-1]
        translator = self._translator
        start = time.perf_counter()
        # The end of a sentence cannot be forced here, so one more word stands for that step.
        pending = [
            translator.translate_batch(
                [self._sources[index] for index in batch.indices],
                beam_size=BEAM,
                min_decoding_length=batch.length + 1,
                max_decoding_length=batch.length + 1,
                asynchronous=True,
            )
            for batch in batches
        ]
        words = 0
        for batch, results in zip(batches, pending, strict=True):
            sentences = [" ".join(each.result().hypotheses[0][:-1]) for each in results]
            words += check_lengths(batch, [len(sentence.split()) for sentence in sentences])
        return Pass(time.perf_counter() - start, len(indices), words)
