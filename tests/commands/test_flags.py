"""Each flag of the stock commands works or is refused, and so is a start that does not fit."""

import shlex
import shutil
import sys

import pytest
import torch
from fairseq import options
from support.commands import DATA, PLUGIN, TINY, field, generate, logged, run, train

from fairseq_amr.systems.neural.checkpoint import read_checkpoint
from fairseq_amr.systems.neural.storage import read_model

pytestmark = pytest.mark.xdist_group("trained")

PARSERS = {
    "train": options.get_training_parser,
    "generate": options.get_generation_parser,
    "interactive": options.get_interactive_generation_parser,
}


def parse(command, *flags):
    words = ["--task", "amr_graph", *map(str, flags)]
    if command == "preprocess":
        return options.get_preprocessing_parser().parse_args(words)
    return options.parse_args_and_arch(PARSERS[command](), words)


def refusal(command, *flags):
    with pytest.raises(SystemExit) as caught:
        parse(command, *flags)
    return str(caught.value)


@pytest.mark.parametrize(
    ("command", "flags", "cause"),
    [
        ("generate", "--retain-dropout", "--retain-dropout is refused"),
        ("generate", "--unkpen 2", "no sentence ever has <unk>"),
        ("generate", "--print-alignment", "--format jsonl"),
        ("generate", "--constraints", "does not support"),
        ("generate", "--remove-bpe", "as `fairseq-amr prepare` chose"),
        ("generate", "--iter-decode-max-iter 3", "would have no effect"),
        ("generate", "--hide-labels 3", "would have no effect"),
        ("generate", "--scoring bleu", "token ids"),
        ("generate", "--beam 2 --nbest 3", "--nbest must be"),
        ("generate", "--beam 5 --diverse-beam-groups 2", "a multiple"),
        ("generate", "--score-reference --lenpen 2", "does no search"),
        ("generate", "--num-shards 2 --shard-id 2", "below --num-shards"),
        ("generate", "--min-len 9 --max-len-b 5", "must not be above"),
        ("interactive", "--score-reference", "has references"),
        ("interactive", "--num-shards 2", "would have no effect"),
        ("interactive", "--results-path out", "would have no effect"),
        ("train", "--criterion label_smoothed_cross_entropy", "use --criterion copy_generator"),
        ("train", "--reconstruct-graph 1", "needs --criterion copy_generator"),
        ("train", "--bf16 --fp16", "cannot go with --bf16"),
        ("train", "--store-ema", "fairseq-amr average"),
        ("train", "--write-checkpoints-asynchronously", "no best checkpoint"),
        ("train", "--optimizer fused_adam --fp16-adam-stats", "needs --optimizer adam"),
        ("train", "--best-checkpoint-metric bleu", "needs --eval-bleu"),
        ("train", "--maximize-best-checkpoint-metric", "the highest loss"),
        ("train", """--eval-bleu --eval-bleu-args '{"baem": 1}'""", "no option of the search"),
        ("train", "--restore-file nowhere.pt", "No such file"),
        ("train", "--init-model default --encoder-embed-path v.txt", "sets all weights"),
        ("train", "--init-model default --attention-heads 2", "has --attention-heads=4"),
        ("train", "--init-model default --arch graph_transformer_large", "has --model-dim=160"),
        ("train", "--fp16-init-scale 2", "needs --fp16"),
        ("train", "--init-model default --no-copy-feedback", "do not fit --no-copy-feedback"),
    ],
)
def test_what_would_be_ignored_or_go_wrong_is_refused(command, flags, cause, tmp_path):
    own = ["--arch", "graph_transformer", "--save-dir", tmp_path] if command == "train" else []
    assert cause in refusal(command, "data", *own, *shlex.split(flags))


def test_the_defaults_are_right(tmp_path):
    assert parse("generate", "data", "--unkpen", 0).scoring == "sacrebleu"
    flags = ["data", "--save-dir", tmp_path, "--eval-bleu", "--best-checkpoint-metric", "bleu"]
    args = parse("train", *flags, "--arch", "graph_transformer_small")
    assert args.maximize_best_checkpoint_metric


def test_other_tasks_are_left_alone():
    assert options.get_preprocessing_parser().parse_args(["--alignfile", "a"]).alignfile == "a"


def test_init_model_sets_what_was_not_typed_and_lets_a_head_be_added(tmp_path):
    flags = ["data", "--save-dir", tmp_path, "--criterion", "copy_generator", "--dropout", 0.4]
    flags += ["--arch", "graph_transformer_global", "--init-model", "default"]
    flags += ["--reconstruct-graph", 0.3]
    args = parse("train", *flags)
    assert (args.model_dim, args.track_function_words) == (160, True)
    assert (args.dropout, args.reconstruct_graph) == (0.4, 0.3)


def test_bleu_is_that_of_the_sentences_without_being_asked(trained):
    flags = ["--path", trained.best, "--beam", 3, "--num-workers", 0]
    result = run("fairseq-generate", trained.data, *PLUGIN, *flags)
    assert result.stdout.splitlines()[-1] == trained.generated.stdout.splitlines()[-1]


def test_shards_divide_the_graphs_and_their_logs_can_be_scored_together(trained, cli, write):
    shards = [
        generate(trained.data, trained.best, "--num-shards=2", f"--shard-id={n}") for n in (0, 1)
    ]
    assert [field(each, "D") for each in shards] == [
        trained.sentences[::2],
        trained.sentences[1::2],
    ]
    logs = ("".join(each.stdout for each in shards), trained.generated.stdout)
    joined, whole = (
        cli("score", "--ref", trained.test, "--hyp", write("log", x)).out for x in logs
    )
    assert joined == whole


class TestAStartFromACheckpoint:
    def flags(self, trained, saved, *more, data=None):
        return ["train", data or trained.data, *TINY, "--save-dir", saved, *more]

    @pytest.fixture
    def changed(self, trained, tmp_path):
        """The same dictionary, with the test pairs in the place of a split."""

        def call(split):
            data = shutil.copytree(trained.data, tmp_path / "bin")
            for path in list(data.glob("test.*")):
                shutil.copy(path, data / path.name.replace("test", split, 1))
            return data

        return call

    @pytest.mark.parametrize("flag", ["--finetune-from-model", "--restore-file", "--continue-once"])
    def test_an_option_that_changes_no_shape_must_agree_too(self, trained, tmp_path, flag):
        flags = self.flags(trained, tmp_path, flag, trained.best)
        assert "has --attention-heads=4" in refusal(*flags, "--attention-heads", 2)
        assert "has --scale-fusion-gate" in refusal(*flags, "--no-scale-fusion-gate")
        assert "do not fit" in refusal(*flags, "--arch", "graph_transformer_faithful")

    def test_a_run_from_before_the_gate_was_scaled_resumes_without_it(self, tmp_path):
        sample = DATA / "stored" / "v5-canonical"
        shutil.copy(sample / "checkpoint.pt", tmp_path / "checkpoint_last.pt")
        flags = (sample / "train-flags.txt").read_text().split()
        assert not parse("train", sample / "bin", *flags, "--save-dir", tmp_path).scale_fusion_gate

    @pytest.mark.parametrize(
        ("split", "reset"),
        [("train", "--reset-dataloader --reset-meters"), ("valid", "--reset-meters")],
    )
    def test_changed_data_is_not_resumed(self, trained, changed, split, reset):
        flags = self.flags(trained, trained.saved, data=changed(split))
        assert f"the {split} split has changed" in refusal(*flags)
        assert "has changed" in refusal(*flags, "--reset-dataloader")  # it keeps the best score
        parse(*flags, *reset.split())

    def test_a_run_is_not_resumed_in_the_place_of_another_model(self, trained):
        flags = self.flags(trained, trained.saved, "--init-model", trained.model)
        assert "did not start from" in refusal(*flags)

    def test_a_start_is_known_by_its_weights_and_not_its_path(self, trained, cli, tmp_path):
        start = shutil.copytree(trained.model, tmp_path / "start")
        flags = [*TINY, "--init-model", start]
        train(trained.data, tmp_path, *flags, "--max-update", 1, "--disable-validation")
        assert not parse("train", trained.data, *flags, "--save-dir", tmp_path).init_model
        cli("export", tmp_path / "checkpoint_last.pt", "--out", start)
        assert "did not start from" in refusal(
            "train", trained.data, *flags, "--save-dir", tmp_path
        )

    def test_a_finished_run_says_that_it_trains_nothing(self, trained, caplog):
        parse(*self.flags(trained, trained.saved, "--max-epoch", 9))
        assert "at the end of its training" not in caplog.text
        parse(*self.flags(trained, trained.saved, "--max-epoch", 8))
        assert "at the end of its training" in caplog.text

    def test_average_refuses_other_options(self, trained, cli, tmp_path):
        state = read_checkpoint(trained.best)
        state["cfg"]["model"]["attention_heads"] = 2
        torch.save(state, tmp_path / "other.pt")
        paths = [trained.best, tmp_path / "other.pt"]
        result = cli("average", *paths, "--out", tmp_path / "mean.pt", status=1)
        assert "has --attention-heads=2" in result.err


class TestPreprocess:
    def refusal(self, trained, out, *flags):
        prefix = ["--trainpref", trained.work / "text" / "train"]
        return refusal("preprocess", *prefix, "--destdir", out, *flags)

    @pytest.mark.parametrize(
        ("flags", "cause"),
        [
            ("--dataset-impl raw", "must be one of"),
            ("--alignfile a", "prepare --align"),
            ("-s text -t graph", "give -s graph -t text"),
            ("--nwordstgt 5", "give --nwordssrc"),
            ("--bpe gpt2", "is refused"),
            ("--validpref nowhere", "nowhere.graph: not found"),
        ],
    )
    def test_flags_that_cannot_work(self, trained, tmp_path, flags, cause):
        assert cause in self.refusal(trained, tmp_path, *flags.split())

    @pytest.mark.parametrize("setting", ["--inflect", "--lowercase", "--as-written"])
    def test_text_with_other_settings_than_the_dictionary(self, trained, cli, tmp_path, setting):
        cli("prepare", "--test", trained.test, "--out", tmp_path, setting)
        other = ["--testpref", tmp_path / "test"]
        assert "prepare --like" in self.refusal(trained, tmp_path / "bin", *other)
        other += ["--srcdict", trained.model / "dictionary.txt"]
        assert "prepare --like" in self.refusal(trained, tmp_path / "bin", *other)

    def test_a_folder_never_gets_a_second_dictionary(self, trained, tmp_path):
        data = shutil.copytree(DATA / "stored" / "v5-canonical" / "bin", tmp_path / "bin")
        before = {path: path.read_bytes() for path in data.iterdir()}
        for flags in ([], ["--tgtdict", trained.model / "dictionary.txt"]):
            assert "has a dictionary already" in self.refusal(trained, data, *flags)
        assert {path: path.read_bytes() for path in data.iterdir()} == before

    def test_a_changed_corpus_is_binarized_again_with_the_same_dictionary(self, trained, tmp_path):
        data = shutil.copytree(trained.data, tmp_path / "bin")
        flags = ["-s", "graph", "-t", "text", "--joined-dictionary", "--destdir", data]
        flags += ["--srcdict", trained.model / "dictionary.txt"]
        run("fairseq-preprocess", *PLUGIN, *flags, "--trainpref", trained.work / "text" / "test")
        for side in ("graph", "text"):
            new, old = (data / f"{split}.graph-text.{side}.bin" for split in ("train", "test"))
            assert new.read_bytes() == old.read_bytes()


def test_half_precision_trains_on_a_cpu_and_the_papers_gate_can_be_asked_for(trained, tmp_path):
    flags = [*TINY, "--fp16", "--fp16-init-scale", 1, "--no-scale-fusion-gate", "--max-update", 2]
    (record,) = logged(train(trained.data, tmp_path, *flags), "valid")
    assert float(record["valid_loss"]) < 20
    assert not read_model(tmp_path / "checkpoint_last.pt").options["scale_fusion_gate"]
    assert read_model(trained.best).options["scale_fusion_gate"]


@pytest.mark.parametrize(
    ("code", "task", "spins"),
    [
        ("import fairseq_cli", "amr_graph", "2000"),
        ("import fairseq_cli", "translation", "None"),
        ("import fairseq_amr; fairseq_amr.register()", "", "2000"),
    ],
)
def test_openmp_is_told_to_spin_briefly_before_torch_loads(code, task, spins, monkeypatch):
    for name in ("GOMP_SPINCOUNT", "OMP_WAIT_POLICY"):
        monkeypatch.delenv(name, raising=False)
    stop_at_torch = (
        "import os, sys\n"
        "def show(): os.write(1, str(os.getenv('GOMP_SPINCOUNT')).encode()); os._exit(0)\n"
        "sys.addaudithook(lambda what, args: what == 'import' and args[0] == 'torch' and show())\n"
    )
    result = run(sys.executable, "-c", f"{stop_at_torch}{code}; import torch", "--task", task)
    assert result.stdout == spins
