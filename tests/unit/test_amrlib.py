"""Programs written for amrlib, on a generator and a parser that only record what they are given."""

import sys
from pathlib import Path
from types import SimpleNamespace

import penman
import pytest
from support import parsers
from support.graphs import line, parse

from fairseq_amr import Hypothesis, ModelError, amrlib, load

BARK = "(b / bark-01 :ARG0 (d / dog))"
HINTED = "(bark-01 :ARG0 (dog :refer-number plural) :tense past)"


class Recorder:
    def generate_scored(self, graphs, **options):
        self.graphs, self.options = graphs, options
        return [[Hypothesis(f"{n}a", 0), Hypothesis(f"{n}b", 0)] for n in range(len(graphs))]


@pytest.fixture
def model(monkeypatch):
    def load(path, device):
        recorder.path, recorder.device = path, device
        return recorder

    recorder = Recorder()
    monkeypatch.setattr(amrlib, "load", load)
    return recorder


@pytest.fixture
def parsed(monkeypatch):
    def parse(texts, *, model, split, device):
        assert not split
        calls.append(texts)
        return [f"# ::snt {text}\n(x / {text.split()[0]})" for text in texts]

    calls = []
    monkeypatch.setattr(amrlib, "parse", parse)
    monkeypatch.setattr(amrlib, "load_parser", lambda path, device: None)
    return calls


def test_the_keywords_of_loading(model):
    gtos = amrlib.load_gtos_model(
        model_dir="m", model_fn="pytorch_model.bin", device=1, num_beams=4, disable_progress=False
    )
    gtos.batch_size = 8
    gtos.generate([BARK])
    assert (model.path, model.device) == ("m", "cuda:1")
    assert model.options.items() >= {"beam": 4, "batch_size": 8, "progress": True}.items()
    gtos.generate([BARK], True)
    assert not model.options["progress"]
    with pytest.warns(UserWarning, match="no effect: tok_name_or_path"):
        amrlib.load_gtos_model("m", "checkpoint_best.pt", tok_name_or_path="t5-base")
    assert model.path == Path("m/checkpoint_best.pt")


def test_each_graph_has_a_group_of_answers_of_the_same_size(model):
    gtos = amrlib.load_gtos_model(num_ret_seq=3)
    answers, clips = gtos.generate([BARK, BARK])
    assert gtos.get_ans_group(answers, 1) == ["1a", "1b", "1b"]
    assert clips == [False, False]


@pytest.mark.parametrize(
    "graph",
    [
        f"# ::id 1\n# ::snt Dogs barked.\n{BARK}",
        f'# ::tokens ["Dogs", "barked", "."]\n# ::pos_tags ["NNS", "VBD", "."]\n{BARK}',
        penman.decode(f"# ::snt Dogs barked.\n{BARK}"),
    ],
)
@pytest.mark.parametrize("flag", ["use_tense", "reannotate"])
def test_use_tense_takes_the_hints_from_the_entrys_sentence(model, graph, flag):
    gtos = amrlib.load_gtos_model()
    gtos.generate([graph], **{flag: True})
    assert line(parse(model.graphs[0])) == HINTED
    gtos.generate([graph])
    assert model.graphs == [graph]


def test_use_tense_goes_on_without_a_sentence(model):
    with pytest.warns(UserWarning, match="1 of 2 graphs have no ::snt"):
        amrlib.load_gtos_model().generate([BARK, "(broken"], use_tense=True)
    assert model.graphs == [BARK, "(broken"]


def test_tags_become_hints_and_strings_stay(model):
    tagged = '# ::snt a~NN b\n(b / bark-01~VBD :time~IN "x~NN y"~NNP :ARG0 (d / dog~NNS))'
    amrlib.load_gtos_model().generate([tagged])
    assert model.graphs == [
        '# ::snt a~NN b\n(b / bark-01 :tense past :time "x~NN y" '
        ":ARG0 (d / dog :refer-number plural))"
    ]


def test_with_the_built_in_model_a_broken_graph_keeps_its_place():
    gtos = amrlib.GtosModel(load(device="cpu"))
    with pytest.warns(UserWarning, match=r"graphs\[0\]"):
        sents, clips = gtos.generate(
            ["(b / bark-01", f"# ::snt Dogs barked.\n{BARK}"], use_tense=True
        )
    assert clips == [True, False]
    assert sents[0] == "" and "dogs barked" in sents[1].lower()


def test_parse_sents_gives_one_graph_or_none_for_each_string(parsed):
    stog = amrlib.load_stog_model(batch_size=4, num_beams=1)
    with pytest.warns(UserWarning, match="1 of 71 sentences"):
        graphs = stog.parse_sents([" ", *(f"w{n} goes. It ends." for n in range(70))])
    assert graphs[0] is None and graphs[70] == "# ::snt w69 goes. It ends.\n(x / w69)"
    assert stog.parse_sents(["dogs bark"], add_metadata=False) == ["(x / dogs)"]


def test_a_stored_parsers_graphs_go_back_through_use_tense(model, tmp_path):
    network, task, pairs = parsers.new_parser(parsers.write_encoder(tmp_path / "base"))
    parsers.train(network, task, pairs, 60)
    stog = amrlib.load_stog_model(parsers.stored(network, tmp_path / "parser"), device="cpu")
    amrlib.load_gtos_model().generate(stog.parse_sents(["I washed my two cats."]), use_tense=True)
    assert line(parse(model.graphs[0])) == (
        "(wash-01 :ARG0 (i) :ARG1 (cat :quant 2 :poss #1 :refer-number plural) :tense past)"
    )


def test_a_parser_of_amrlibs_is_refused_with_advice(tmp_path):
    (tmp_path / "amrlib_meta.json").write_text("{}")
    with pytest.raises(ModelError, match="with no folder"):
        amrlib.load_stog_model(tmp_path)


def test_the_spacy_extension_parses_each_sentence(parsed, monkeypatch):
    methods = {}

    def kind(name):
        return SimpleNamespace(
            set_extension=lambda _, method, force: methods.update({name: method})
        )

    monkeypatch.setitem(sys.modules, "spacy.tokens", SimpleNamespace(Doc=kind(0), Span=kind(1)))
    amrlib.setup_spacy_extension()
    spans = [SimpleNamespace(text="Go. "), SimpleNamespace(text="Stay.")]
    methods[0](SimpleNamespace(sents=spans))
    methods[1](spans[0])
    assert parsed == [["Go.", "Stay."], ["Go."]]
