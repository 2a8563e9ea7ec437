"""Makes the statistical systems fail on one graph, in a way that no later step can mend."""

from dataclasses import replace

from fairseq_amr.systems.statistical.model import StatisticalSystem

MUMBLED = "(m / mumble-01 :ARG0 (o / otter))"


def mumble(monkeypatch):
    propose = StatisticalSystem.propose

    def mumbling(system, graphs, *others):
        for index, found in propose(system, graphs, *others):
            if graphs[index].nodes[0].label == "mumble-01":
                found = [replace(each, sentence="Hm.") for each in found]
            yield index, found

    monkeypatch.setattr(StatisticalSystem, "propose", mumbling)
