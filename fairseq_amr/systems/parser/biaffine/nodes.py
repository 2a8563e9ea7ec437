"""Which nodes each word says: a short chain of labels, as in Lyu, Cohen and Titov (2021).

"teachers" says `teach-01`, then `person`, and then ends. At each step a word chooses among ending,
the labels that it offers itself, and the labels that any word can generate.
"""

from collections import Counter
from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.mixture import IMPOSSIBLE, Likelihood
from fairseq_amr.systems.parser.biaffine.encoder import LabelEmbedding
from fairseq_amr.tokens.dictionary import UNK

END = 0  # the first choice, and the key of no label


class NodeTagger(nn.Module):
    generated: Tensor  # (choices,) the key of each label that any word can say; END if unused

    def __init__(
        self, embedding: LabelEmbedding, *, dim: int, choices: int, dropout: float
    ) -> None:
        super().__init__()
        label_dim = embedding.words.size(1)
        self.embedding = embedding
        self.register_buffer("generated", torch.full([choices], END))
        self.of_word = nn.Linear(dim, 2 * dim)
        self.of_said = nn.Linear(label_dim, 2 * dim, bias=False)
        self.dropout = Dropout(dropout)
        self.queries = nn.Linear(2 * dim, 2 * label_dim)
        self.output = nn.Linear(label_dim, choices)

    def choose_generated(self, keys: Iterable[int]) -> None:
        """Fill the free choices with the commonest of the labels that no word offered."""
        counts = Counter(key for key in keys if key // 2 != UNK)
        known = dict.fromkeys([END, *self.generated.tolist()])
        chosen = [*(known | dict(counts.most_common()))][: len(self.generated)]
        self.generated[: len(chosen)] = self.generated.new_tensor(chosen)

    def choice_of(self, keys: Tensor) -> Tensor:
        """Give each label's place among the generated ones, or END."""
        choices = keys.new_full([2 * len(self.embedding.words)], END)
        choices[self.generated] = torch.arange(len(self.generated), device=keys.device)
        choices[END] = END
        return choices[keys.clamp_min(0)]

    def forward(self, states: Tensor, words: Tensor, said: Tensor, offers: Tensor) -> Tensor:
        """Give the log-probabilities of some steps: (batch, steps, choices + offers).

        Args:
            states: (batch, words, dim)
            words: (batch, steps) whose step each is.
            said: (batch, steps, label_dim) the sum of the labels that the word has said before.
            offers: as in `SentenceBatch`.
        """
        rows = torch.arange(len(words), device=words.device)[:, None]
        hidden = F.gelu(self.of_word(states)[rows, words] + self.of_said(said))
        generating, copying = self.queries(self.dropout(hidden)).chunk(2, dim=2)
        unused = F.pad(self.generated[1:] == END, (1, 0))
        generated = F.linear(generating, self.output.weight, self.output.bias - 1e4 * unused)
        copied = copying @ self.embedding(offers[..., 2:]).mT
        copied = copied.float().masked_fill(words[..., None] != offers[:, None, :, 0], IMPOSSIBLE)
        return torch.cat([generated.float(), copied], dim=2).log_softmax(2)

    def likelihood(
        self, states: Tensor, offers: Tensor, nodes: Tensor, labels: Tensor
    ) -> Likelihood:
        """Score the steps that say the nodes, whose vectors are `labels`, and then the ends."""
        owners, keys, rows = nodes[..., :3].unbind(2)
        (batch, length), count, choices = states.shape[:2], nodes.size(1), len(self.generated)
        every_word = torch.arange(length, device=states.device).expand(batch, -1)
        words = torch.cat([owners.clamp_min(0), every_word], dim=1)
        before = (words[..., None] == owners[:, None]).tril(-1)  # (batch, steps, nodes)
        scores = self(states, words, before.to(labels) @ labels, offers)

        choice = self.choice_of(keys)
        targets = F.pad(torch.stack([choice, choices + rows], dim=2), (0, 0, 0, length), value=END)
        possible = F.pad(torch.stack([choice != END, rows >= 0], dim=2), (0, 0, 0, length))
        possible[:, count:, 0] = True
        generated, copied = scores.gather(2, targets).masked_fill(~possible, IMPOSSIBLE).unbind(2)
        generated = generated.masked_fill(~possible.any(2), 0)  # nothing to learn from this label
        used = F.pad(self.generated[1:] != END, (1, 0), value=True).to(scores)
        return Likelihood(generated, copied, scores[..., :choices] @ (used / used.sum()))
