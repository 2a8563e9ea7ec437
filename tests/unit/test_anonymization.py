"""From `prepare --anonymize` to restored sentences."""

from types import SimpleNamespace

import pytest
import torch
from support.graphs import parse
from support.models import DICTIONARY, fit, registered, save

import fairseq_amr
from fairseq_amr.corpus.vocabulary import build_dictionary
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.graph.line import encode_line
from fairseq_amr.plugin.dataset import sample_of
from fairseq_amr.systems.baselines.networks import Seq2SeqAnon, Seq2SeqAnonConfig
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.tokens.anonymization.entities import anonymize
from fairseq_amr.tokens.anonymization.spans import masked
from fairseq_amr.tokens.settings import Settings


def named(variable, kind, name):
    parts = " ".join(f':op{i} "{word}"' for i, word in enumerate(name.split(), 1))
    return f"({variable} / {kind} :name ({variable}n / name {parts}))"


def visit(person, country, month):
    arguments = f":ARG0 {named('p', 'person', person)} :ARG1 {named('c', 'country', country)}"
    return f"(v / visit-01 {arguments} :time (d / date-entity :month {month}))"


def boats(number):
    return f"(s / sink-01 :ARG1 (b / boat :quant {number}))"


CORPUS = {
    visit("Ada Byron", "Chile", 3): "Ada Byron visited Chile in March.",
    visit("Bolo", "New Zealand", 7): "Bolo visited New Zealand in July.",
    boats(2): "Just two boats sank.",
    boats(2).replace("b / ", "x / "): "Just two boats sank.",
    boats(12): "Just twelve boats sank.",
}


@pytest.fixture
def prepare(cli, write, tmp_path):
    corpus = write("corpus.amr", "\n\n".join(f"# ::snt {t}\n{g}" for g, t in CORPUS.items()))

    def call(*flags, status=0):
        cli("prepare", "--train", corpus, "--out", tmp_path, "--anonymize", *flags, status=status)
        return tmp_path / "train"

    return call


def lines(prefix, side):
    return prefix.with_suffix(side).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("graph", "line", "values"),
    [
        (
            f"(a / and :op1 {named('x', 'gene', 'MEK 1')} :op2 {named('y', 'gene', 'Ras')} :op3 x)",
            "( and :op1 ( other_0 ) :op2 ( other_1 ) :op3 #1 )",
            {"other_0": "MEK 1", "other_1": "Ras"},
        ),
        (
            "(d / date-entity :year 1999 :day 2 :quant (m / more-than :op1 5) :li 4)",
            "( date-entity :year year_0 :day day_0 :quant ( more-than :op1 quantity_0 ) :li 4 )",
            {"year_0": "1999", "day_0": "2", "quantity_0": "5"},
        ),
        (
            "(p / person :name (n / amr-unknown))",
            "( person :name ( amr-unknown ) )",
            {},
        ),
        ("(p / person_3)", "( other_0 )", {"other_0": "person_3"}),
    ],
)
def test_entities_become_placeholders(graph, line, values):
    anonymous = anonymize(parse(graph))
    assert (" ".join(encode_line(anonymous.graph)), anonymous.values) == (line, values)


def test_prepared_text_masks_entities_and_still_gives_the_references(prepare):
    prefix = prepare()
    texts = [line.split() for line in lines(prefix, ".text")]
    assert {" ".join(masked(text)) for text in texts} == {
        "person_0 visited location_0 in month_0_name ￭.",
        "⇧ just quantity_0 boats sank ￭.",
    }
    assert list(map(Settings.read(prefix.parent).finish, texts)) == list(CORPUS.values())


def test_seq2seq_anon_learns_and_restores_unseen_entities_after_export(prepare, tmp_path):
    prefix = prepare()
    dictionary = build_dictionary(prefix)
    graphs, sentences = (
        [dictionary.encode_tokens(line.split()) for line in lines(prefix, side)]
        for side in (".graph", ".text")
    )
    torch.manual_seed(0)
    config = Seq2SeqAnonConfig(encoder_embed_dim=12, model_dim=12)
    model = registered(Seq2SeqAnon)(config, dictionary).eval()
    pairs = model.driver_type([model]).pairs(Split(graphs=graphs, sentences=sentences))
    fit(model, sample_of(pairs.batch(range(len(CORPUS)))))
    graphs = [visit("Zoë O'Dwyer", "Sri Lanka", 12), boats(2), boats(12)]
    assert fairseq_amr.load(save(model, tmp_path / "model")).generate(graphs) == [
        "Zoë O'Dwyer visited Sri Lanka in December.",
        "Just two boats sank.",  # as in training
        "Just 12 boats sank.",  # once is not enough
    ]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], "Lu Xun in May"), (["--lowercase", "--sentencepiece", 300], "lu xun in may")],
)
def test_restoring_drops_an_invented_placeholder(prepare, flags, expected):
    dictionary = build_dictionary(prepare(*flags))
    model = Seq2SeqAnon(Seq2SeqAnonConfig(), dictionary)
    slots = dict.fromkeys(["person_0", "in", "month_0_name", "person_1"])
    graph = SimpleNamespace(slot_ids=slots, values={"person_0": "Lu Xun", "month_0": "5"})
    said = [dictionary.num_words + slot for slot in range(4)]
    assert dictionary.sentence(model.driver_type([model])._tokens(said, graph)) == expected


def test_new_graphs_are_prepared_like_a_model_without_a_training_split(prepare, cli, write):
    like = prepare().parent
    cli("prepare", "--like", like, "--test", write("new.amr", boats(9)), "--out", like / "new")
    assert lines(like / "new" / "test", ".graph") == ["( sink :ARG1 ( boat :quant 9 ) )"]
    assert lines(like / "new" / "test", ".text") == [""]


def test_what_cannot_work_is_refused(prepare):
    prepare("--align", "auto", status=2)
    with pytest.raises(ModelError, match="prepare --anonymize"):
        Seq2SeqAnon(Seq2SeqAnonConfig(), DICTIONARY)
    text = prepare().with_suffix(".text")
    text.write_bytes(text.read_bytes().replace(b"#quantity_0", b"#year_0"))
    with pytest.raises(InputError, match="the graph has no year_0"):
        build_dictionary(text.with_suffix(""))
