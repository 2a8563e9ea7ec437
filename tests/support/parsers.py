"""A tiny biaffine parser over a RoBERTa with random weights."""

from collections import Counter
from dataclasses import asdict

import torch

from fairseq_amr.graph.line import encode_line, is_word
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.dataset import sample_of
from fairseq_amr.plugin.dictionary import StockDictionary
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.neural.storage import DefaultSearch, StoredModel, export
from fairseq_amr.systems.parser.biaffine.network import BiaffineConfig, BiaffineParser
from fairseq_amr.tokens.settings import Settings
from support.graphs import parse
from support.models import registered
from support.pretrained import _bart_tokenizer, transformers

PAIRS = {
    "Boys want to go.": "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))",
    "Ada Byron didn't sleep.": "(s / sleep-01 :polarity - :ARG0 (p / person "
    ':name (n / name :op1 "Ada" :op2 "Byron")))',
    "I washed my two cats.": "(w / wash-01 :ARG0 (i / i) :ARG1 (c / cat :quant 2 :poss i))",
    "Figs, tea and mice": "(a / and :op1 (f / fig) :op2 (t / tea) :op3 (m / mouse))",
    "The teacher can swim.": "(p / possible-01 :ARG1 (s / swim-01 :ARG0 (q / person "
    ":ARG0-of (t / teach-01))))",
}
SIZES = {"encoder_embed_dim": 16, "model_dim": 32, "lstm_dim": 16, "encoder_layers": 1}
SIZES |= {"decoder_layers": 1, "generated_labels": 16, "base_layers": 1, "dropout": 0.0}


def write_encoder(folder, seed=0, dropout=0.1):
    torch.manual_seed(seed)
    tokenizer = _bart_tokenizer()
    tokenizer.add_special_tokens({"cls_token": "<s>", "sep_token": "</s>"})
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": dropout}
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes)
    transformers.RobertaModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def new_parser(base, pairs=PAIRS, **options):
    """Give the network, its task and its training pairs."""
    torch.manual_seed(1)
    graphs = list(map(parse, pairs.values()))
    tokens = Counter(token for graph in graphs for token in encode_line(graph))
    words = {token: count for token, count in tokens.items() if is_word(token)}
    roles = {token: count for token, count in tokens.items() if token.startswith(":")}
    dictionary = StockDictionary.build(Settings(keep_senses=True), words, roles)
    config = BiaffineConfig(base_model=str(base), **SIZES | options)
    model = registered(BiaffineParser)(config, dictionary)
    task = AmrGraphTask(AmrGraphConfig(), dictionary)
    task.driver = model.driver_type([model])
    lines, sentences = (
        list(map(dictionary.encode_graph, graphs)),
        list(map(task.driver.source, pairs)),
    )
    return model, task, task.driver.pairs(Split(graphs=lines, sentences=sentences, training=True))


def train(model, task, pairs, steps):
    sample = sample_of(pairs.batch(range(len(pairs))))
    optimizer = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(steps):
        optimizer.zero_grad()
        CopyGeneratorCriterion(task)(model, sample)[0].backward()
        optimizer.step()


def stored(model, folder):
    member = StoredModel(
        source=folder,
        kind=BiaffineParser,
        options=asdict(model.config),
        dictionary=model.dictionary,
        weights=model.state_dict(),
    )
    export([member], DefaultSearch(beam=1), folder)
    return folder
