"""`/parse` and `/verify`. Most tests stand in for the parser, which has tests of its own."""

import json

import pytest
from support import parsers

import fairseq_amr
from fairseq_amr import api
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.grounding.report import report_on
from fairseq_amr.web import limits, parsing
from fairseq_amr.web.schema import ParseResponse, VerifyResponse

from .serving import WANT, Endless, Reciter, client_of, connect, error_of, serving

pytestmark = pytest.mark.xdist_group("web")
BODIES = {"parse": {"text": "Cats."}, "verify": {"graphs": [WANT], "sentences": ["Cats."]}}
either_route = pytest.mark.parametrize("route", BODIES)


def parse(texts, *, split, device):
    assert not split
    if "Refuse." in texts:
        raise InputError("too long for the parser", "/srv/models/private")
    return [f"# ::snt {text}\n(x / {text.split()[0].lower().strip('.')})" for text in texts]


def verify(graphs, sentences, *, device):
    read = (single_entry(graph, "graph").parse().graph for graph in graphs)
    return list(map(report_on, read, sentences))


@pytest.fixture(scope="module")
def client():
    with serving({"reciter": Reciter()}) as url, client_of(url) as client:
        yield client


@pytest.fixture(autouse=True)
def stand_ins(monkeypatch):
    monkeypatch.setattr(fairseq_amr, "parse", parse)
    monkeypatch.setattr(fairseq_amr, "verify", verify)


def test_each_sentence_of_a_text_gets_its_graph(client):
    response = client.post("/parse", json={"text": "Cats like Dr. Lee. Dogs bark."})
    ParseResponse.model_validate_json(response.text, strict=True)
    assert response.json()["graphs"] == [
        {"sentence": "Cats like Dr. Lee.", "graph": "# ::snt Cats like Dr. Lee.\n(x / cats)"},
        {"sentence": "Dogs bark.", "graph": "# ::snt Dogs bark.\n(x / dogs)"},
    ]
    assert client.post("/parse", json={"text": " \n"}).json() == {"graphs": []}


def test_each_pair_gets_its_report(client):
    body = {"graphs": [WANT, WANT], "sentences": ["The boy wants to go.", "The boy goes."]}
    response = client.post("/verify", json=body)
    reports = VerifyResponse.model_validate_json(response.text, strict=True).reports
    assert [[each.text for each in report.unsaid] for report in reports] == [[], ["want"]]


def test_with_a_real_parser_the_answers_are_those_of_the_api(client, monkeypatch, tmp_path):
    network, _, _ = parsers.new_parser(parsers.write_encoder(tmp_path / "base"))
    folder = parsers.stored(network, tmp_path / "parser")
    monkeypatch.undo()
    monkeypatch.setattr(api, "locate_parser", lambda _: folder)
    sentences, graphs = list(parsers.PAIRS), list(parsers.PAIRS.values())
    parsed = client.post("/parse", json={"text": "\n".join(sentences)}).json()["graphs"]
    assert [each["graph"] for each in parsed] == api.parse(sentences)
    response = client.post("/verify", json={"graphs": graphs, "sentences": sentences})
    VerifyResponse.model_validate_json(response.text, strict=True)
    expected = [report.to_json() for report in api.verify(graphs, sentences)]
    assert response.json()["reports"] == json.loads(json.dumps(expected))


@pytest.mark.parametrize(
    ("route", "body", "status", "message"),
    [
        ("parse", [], 422, 'such as {"text"'),
        ("parse", {"text": ["Cats."]}, 422, "text: "),
        ("parse", {"text": "", "model": "a/b"}, 422, "unknown option; there are text, timeout"),
        ("parse", {"text": "Cats \ud800."}, 422, "surrogate"),
        ("parse", {"text": "Cats sleep. Refuse."}, 422, "sentence 2: too long for the parser"),
        ("parse", {"text": "a" * (limits.MAX_WORK + 1)}, 413, "30,001 characters of English"),
        ("parse", {"text": "Go.\n\n" * 257}, 413, "257 sentences"),
        ("verify", {"graphs": [WANT], "sentences": []}, 422, "one for each graph, not 0 for 1"),
        ("verify", {"graphs": [WANT], "sentences": [3]}, 422, "graphs[0]: its sentence must be"),
        ("verify", {"graphs": [WANT, "(a"], "sentences": ["", ""]}, 422, "graphs[1]:1: "),
        ("verify", {"graphs": [WANT], "sentences": ["a" * 5_001]}, 413, "graphs[0]: 5,001 char"),
    ],
)
def test_a_bad_request_is_explained(client, route, body, status, message):
    headers = {"Content-Type": "application/json"}
    response = client.post(f"/{route}", content=json.dumps(body), headers=headers)
    assert message in error_of(response, status).message


@either_route
def test_the_guards_hold(client, route):
    error_of(client.post(f"/{route}", json=BODIES[route], headers={"Host": "site.test"}), 403)
    error_of(client.post(f"/{route}", data={"text": "Cats."}), 415)


@either_route
def test_the_parser_takes_turns_and_stops_when_its_client_hangs_up(client, route, monkeypatch):
    assert client.post(f"/{route}", json=BODIES[route]).status_code == 200  # which loads it
    monkeypatch.setattr(fairseq_amr, route, search := Endless())
    body = json.dumps(BODIES[route]).encode()
    with connect(client, f"Content-Length: {len(body)}", body, f"/{route}"):
        assert search.began.acquire(timeout=60)
        assert client.post("/generate", json={"graphs": [WANT]}).status_code == 200
    assert search.stopped.acquire(timeout=60)
    error_of(client.post(f"/{route}", json=BODIES[route] | {"timeout": 0.05}), 504)


@either_route
def test_a_parser_that_cannot_be_loaded_is_explained_and_tried_again(route, monkeypatch, caplog):
    def fail(*_, **__):
        raise ModelError("cannot open /srv/models/private")

    with serving({"reciter": Reciter()}) as url, client_of(url) as client:
        with monkeypatch.context() as broken:
            broken.setattr(fairseq_amr, route, fail)
            message = error_of(client.post(f"/{route}", json=BODIES[route]), 501).message
            assert "downloaded" in message and "/srv" not in message and "/srv" in caplog.text
            broken.setattr(parsing, "find_spec", lambda name: None)
            message = error_of(client.post(f"/{route}", json=BODIES[route]), 501).message
            assert 'pip install ".[pretrained]"' in message
        assert client.post(f"/{route}", json=BODIES[route]).status_code == 200
