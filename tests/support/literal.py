"""Wang, Wan and Jin's (2020) equations, one node and one word at a time, with no masks or batches.

It shares only the weights with the product. Words are strings, so there are no copy slots either.
"""

import math

import torch


class LiteralModel:
    def __init__(self, model, dictionary):
        self.weights = {name: value.double() for name, value in model.state_dict().items()}
        self.config = model.config
        self.dictionary = dictionary
        self.words = dictionary.symbols[: dictionary.num_words]

    def affine(self, name, x):
        return self.weights[f"{name}.weight"] @ x + self.weights.get(f"{name}.bias", 0)

    def layer_norm(self, name, x):
        scaled = (x - x.mean()) / torch.sqrt(x.var(unbiased=False) + 1e-5)
        return scaled * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def embed(self, word):
        row = self.words.index(word if word in self.words else "<unk>")
        table = self.weights["encoder.embedding.table"]
        return self.affine("encoder.embedding.projection", table[row])

    def multi_head(self, name, query, attended, bias=None):  # Eq. 1, 2 and 7
        dim = self.config.model_dim
        d_k = dim // self.config.attention_heads
        w_q = self.weights[f"{name}.query.weight"]
        w_k, w_v = self.weights[f"{name}.key_value.weight"].split(dim)
        heads = []
        for start in range(0, dim, d_k):
            x = slice(start, start + d_k)
            exps = [torch.exp((w_q[x] @ query) @ (w_k[x] @ r) / math.sqrt(d_k)) for r in attended]
            if bias is not None:
                exps = torch.stack(exps) * bias[start // d_k].exp()
            terms = [e / sum(exps) * (w_v[x] @ r) for e, r in zip(exps, attended, strict=True)]
            heads.append(sum(terms, torch.zeros(d_k).double()))
        return self.affine(f"{name}.output", torch.cat(heads))

    def encode(self, labels, edges):
        head = tail = [self.embed(label) for label in labels]  # Eq. 4
        roles = self.weights["encoder.roles.weight"]
        for t in range(self.config.encoder_layers):
            layer = f"encoder.layers.{t}"
            triples = []
            for i, role, j in edges:  # Eq. 5
                joined = torch.cat([head[i], roles[self.dictionary.role_id(role)], tail[j]])
                triples.append((i, j, self.affine(f"{layer}.triple", joined)))
            new_head, new_tail = [], []
            for v in range(len(labels)):
                leaving = [r for i, _, r in triples if i == v]
                arriving = [r for _, j, r in triples if j == v]
                g_out = self.multi_head(f"{layer}.outgoing", head[v], leaving)
                g_in = self.multi_head(f"{layer}.incoming", tail[v], arriving)
                both = torch.cat([g_out, g_in])
                scale = math.sqrt(len(both)) if self.config.scale_fusion_gate else 1
                s = torch.sigmoid(self.affine(f"{layer}.fusion", both) / scale)  # Eq. 8
                inner = self.affine(f"{layer}.feed_forward.0", s * g_out + (1 - s) * g_in)
                gelu = inner * (1 + torch.erf(inner / math.sqrt(2))) / 2
                o_head, o_tail = self.affine(f"{layer}.feed_forward.2", gelu).chunk(2)  # Eq. 9
                new_head.append(self.layer_norm(f"{layer}.head_norm", o_head + head[v]))
                new_tail.append(self.layer_norm(f"{layer}.tail_norm", o_tail + tail[v]))
            head, tail = new_head, new_tail
        pairs = zip(head, tail, strict=True)
        return [self.affine("encoder.output", torch.cat(pair)) for pair in pairs]  # Eq. 10

    def position(self, i):
        dim = self.config.model_dim
        waves = [
            (math.cos if k % 2 else math.sin, 10000 ** ((k - k % 2) / dim)) for k in range(dim)
        ]
        return torch.tensor([wave(i / period) for wave, period in waves]).double()

    def stem(self, word):
        known = word in self.words
        return (
            self.weights["decoder.feedback.stems"][self.words.index(word)].item() if known else word
        )

    def said(self, previous, labels):
        """For --copy-feedback: how far each node has been said."""
        words, stems = list(map(self.stem, previous)), list(map(self.stem, labels))
        return torch.tensor([min(words.count(s) / stems.count(s), 2) for s in stems]).double()

    def feedback(self, previous, labels, nodes):
        named = torch.tensor([self.stem(previous[-1]) == self.stem(label) for label in labels])
        unsaid = (1 - self.said(previous, labels)).clamp_min(0)
        last = named.double() @ torch.stack(nodes) / max(named.sum(), 1)
        rest = unsaid @ torch.stack(nodes) / (1 + unsaid.sum())
        return self.affine("decoder.feedback.projection", torch.cat([last, rest]))

    def decode(self, previous, labels, nodes):
        states = [self.embed(word) + self.position(i) for i, word in enumerate(previous)]  # Eq. 11
        if self.config.copy_feedback:
            for i in range(len(previous)):
                states[i] += self.feedback(previous[: i + 1], labels, nodes)
        for t in range(self.config.decoder_layers):
            layer = f"decoder.layers.{t}"
            new_states = []
            for i, h in enumerate(states):
                a = self.multi_head(f"{layer}.self_attention", h, states[: i + 1])  # Eq. 12
                b = self.layer_norm(f"{layer}.self_norm", a + h)
                bias = None
                if self.config.copy_feedback:
                    per_head = 4 * self.weights["decoder.feedback.attention_weights"][t]
                    bias = torch.outer(per_head, self.said(previous[: i + 1], labels))
                a = self.multi_head(f"{layer}.graph_attention", b, nodes, bias)  # Eq. 13
                b = self.layer_norm(f"{layer}.graph_norm", a + b)
                inner = self.affine(f"{layer}.feed_forward.0", b).clamp_min(0)
                o = self.affine(f"{layer}.feed_forward.2", inner)
                new_states.append(self.layer_norm(f"{layer}.final_norm", o + b))
            states = new_states
        return states

    def distribution(self, h, previous, labels, nodes):
        """The probability of each word, and the part of it that comes from copying."""
        name = "decoder.generator"
        theta = torch.sigmoid(self.affine(f"{name}.gate", h)).item()  # Eq. 14
        if self.config.share_all_embeddings:
            table = self.weights["encoder.embedding.table"]
            logits = table @ self.affine(f"{name}.output.resize", h)
            logits += self.weights[f"{name}.output.bias"]
        else:
            logits = self.affine(f"{name}.output", h)
        generated = dict(zip(self.words, (logits.exp() / logits.exp().sum()).tolist(), strict=True))
        bias = torch.zeros(len(nodes))
        if self.config.copy_feedback:
            bias = 4 * self.affine("decoder.feedback.copy_weight", h) * self.said(previous, labels)
        if self.config.project_copy_scores:
            h = self.affine(f"{name}.query", h) / math.sqrt(len(h))
        exps = [math.exp(h @ node + b) for node, b in zip(nodes, bias, strict=True)]  # Eq. 16
        copied = dict.fromkeys([*self.words, *labels], 0.0)
        for label, e in zip(labels, exps, strict=True):
            copied[label] += (1 - theta) * e / sum(exps)
        return {w: theta * generated.get(w, 0) + copied[w] for w in copied}, copied  # Eq. 17
