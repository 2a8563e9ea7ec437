"""The routes, over a real connection."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from support.commands import DATA, ROOT

import fairseq_amr
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError
from fairseq_amr.web import limits
from fairseq_amr.web.schema import GenerateResponse

from .serving import WANT, Reciter, client_of, connect, error_of, serving

pytestmark = pytest.mark.xdist_group("web")
STORED = DATA / "stored"
BROKEN = "(s / sing-01\n  :time\n  :ARG0 (b / bird))"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def models():
    return {
        "reciter": Reciter(),
        "forgetful": Reciter(omits=("17", "boy")),
        "cache": fairseq_amr.load(STORED / "0.1.0-cache/model"),
        "snrg": fairseq_amr.load(STORED / "grammar-v1/snrg"),
    }


@pytest.fixture(scope="module")
def client(models):
    with serving(models) as url, client_of(url) as client:
        yield client


@pytest.fixture
def reciter(models):
    models["reciter"].calls.clear()
    yield models["reciter"]
    models["reciter"].may_search.set()


def generate(client, *graphs, **options):
    response = client.post("/generate", json={"graphs": graphs, **options})
    assert response.status_code == 200, response.text
    GenerateResponse.model_validate_json(response.text, strict=True)
    return response.json()


def refused(client, status, *graphs, **options):
    return error_of(client.post("/generate", json={"graphs": graphs, **options}), status)


def wide(size):
    return f"(a / and {' '.join(f':op{n} {n}' for n in range(1, size))})"


@pytest.mark.parametrize(
    ("name", "folder"), [("cache", "0.1.0-cache/model"), ("snrg", "grammar-v1/snrg")]
)
def test_a_result_is_what_the_command_line_gives(client, cli, write, name, folder):
    graphs = [f"# ::id one\n{WANT}", "(s / sing-01 :ARG0 (n / nurse :quant 5))"]
    options = ["--model", STORED / folder, "--format", "jsonl", "--nbest", 2, "--beam", 3]
    printed = cli("generate", write("in.amr", "\n\n".join(graphs)), *options).out.splitlines()
    answer = generate(client, *graphs, model=name, nbest=2, beam=3)
    assert answer["model"] == name
    assert answer["sentences"] == [json.loads(line)["sentence"] for line in printed]
    for result, line in zip(answer["results"], printed, strict=True):
        expected = {k: v for k, v in json.loads(line).items() if k not in ("file", "line")}
        assert result == expected | {"warnings": []}


def test_options_reach_the_first_model(client, reciter):
    assert generate(client, WANT)["sentences"] == ["want boy go"]
    generate(client, WANT, beam=4, nbest=2, faithful=False)
    (result,) = generate(client, WANT, tense="past", paraphrases=2, seed=7)["results"]
    assert result["paraphrases"] == ["want boy go", "boy go"]
    usual = {"nbest": 1, "beam": None, "faithful": True, "workers": 1}
    usual |= {"tense": None, "paraphrases": None, "seed": 0}
    assert [options for _, options in reciter.calls] == [
        usual,
        usual | {"nbest": 2, "beam": 4, "faithful": False},
        usual | {"tense": "past", "paraphrases": 2, "seed": 7},
    ]


def test_tense_and_paraphrases_are_what_the_model_gives(client, models):
    options = {"tense": "past", "paraphrases": 3, "seed": 5}
    graphs = ["(s / sing-01 :ARG0 (n / nurse))", WANT]
    results = generate(client, *graphs, model="snrg", **options)["results"]
    expected = models["snrg"].generate_scored(graphs, **options)
    assert [each["paraphrases"] for each in results] == [
        [each.sentence for each in hypotheses] for hypotheses in expected
    ]


def test_a_graph_with_no_faithful_paraphrase_says_so(client, reciter, monkeypatch):
    monkeypatch.setattr(reciter, "_recite", lambda *_: [])
    (result,) = generate(client, WANT, paraphrases=2)["results"]
    assert (result["sentence"], result["paraphrases"]) == ("", [])
    assert result["warnings"] == [refused(client, 422, WANT, paraphrases=2, strict=True).cause]


def test_no_graphs_get_no_sentences(client):
    assert generate(client)["results"] == []


def test_warnings_come_with_their_result(client):
    (result,) = generate(client, "(a / and :op1 (b / boy)\n :op2 (b / bird))")["results"]
    assert result["warnings"][0].startswith("graphs[0]:2: ")


def test_a_broken_graph_is_named_with_line_and_cause(client, reciter):
    error = refused(client, 422, WANT, BROKEN)
    assert (error.graph, error.line, error.cause) == (1, 2, "role ':time' has no value")
    assert error.message == "graphs[1]:2: role ':time' has no value"
    assert not reciter.calls


def test_keep_going_answers_the_other_graphs(client):
    answer = generate(client, BROKEN, WANT, "(r / refuse)", "(c / crash)", "", keep_going=True)
    assert answer["sentences"] == ["", "want boy go", "", "", ""]
    assert [each.get("error", {}).get("graph") for each in answer["results"]] == [0, None, 2, 3, 4]


def test_strict_refuses_a_sentence_that_lacks_anything(client):
    counted, options = "(c / cat :quant 17)", {"model": "forgetful", "strict": True}
    (result,) = generate(client, WANT, **options, keep_going=True)["results"]
    assert result["report"]["unsaid"] == [{"kind": "concept", "text": "boy", "nodes": [1]}]
    assert result["error"]["cause"] == "the sentence lacks 'boy'"
    error = refused(client, 422, "(c / cat)", counted, **options)
    assert (error.graph, error.cause) == (1, "the sentence lacks the number 17")
    (result,) = generate(client, counted, **options, keep_going=True)["results"]
    assert result["sentence"] == "cat" and "error" in result


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"graphs": [', 400, "invalid JSON at character 12"),
        (b'{"graphs": ["\xff"]}', 400, "parsing the body"),
        pytest.param(b"[" * 100_000, 400, "parsing the body", id="deep"),
        (b"", 422, "must be an object"),
        (b'["(a / a)"]', 422, "must be an object"),
        (b"{}", 422, "graphs: Field required"),
        (b'{"graphs": "(a / a)"}', 422, "graphs: Input should be a valid list"),
        (b'{"graphs": ["(a / a)", 3]}', 422, "graphs[1]: a graph must be a string"),
        (b'{"graphs": ["(a / a) (b / b)"]}', 422, "expected one graph, found 2"),
        (b'{"graphs": ["(a / \\ud800)"]}', 422, "graphs[0]"),
        (b'{"graphs": [], "beam": 0}', 422, "beam: "),
        (b'{"graphs": [], "beam": NaN}', 422, "beam: "),
        (b'{"graphs": [], "nbest": true}', 422, "nbest: "),
        (b'{"graphs": [], "file": "a.amr"}', 422, "unknown option; there are graphs, model"),
        (b'{"graphs": [], "tense": "perfect"}', 422, "tense: Input should be 'past'"),
        (b'{"graphs": [], "seed": -1}', 422, "seed: "),
        (b'{"graphs": [], "timeout": 0}', 422, "timeout: "),
        (b'{"graphs": [], "timeout": NaN}', 422, "timeout: "),
        (b'{"graphs": [], "paraphrases": 2, "nbest": 2}', 422, "paraphrases: cannot go with"),
        (b'{"graphs": [], "paraphrases": 2, "faithful": false}', 422, "paraphrases: cannot go"),
    ],
)
def test_a_bad_body_is_explained(client, body, status, cause):
    assert cause in error_of(client.post("/generate", content=body, headers=JSON), status).message


def test_a_request_cannot_name_a_path(client):
    error = refused(client, 422, WANT, model=str(STORED / "0.1.0-cache/model"))
    assert error.message == "model: must be one of reciter, forgetful, cache, snrg"
    assert refused(client, 422, str(STORED / "0.1.0-cache/test.amr")).graph == 0
    for name in ("%2e%2e/page.py", "..%2fpage.py", f"{ROOT}/fairseq_amr/web/static/main.js"):
        error_of(client.get(f"/_page/{name}"), 404)


@pytest.mark.parametrize(("concept", "status"), [("crash", 500), ("refuse", 422)])
def test_a_models_failure_shows_no_path(client, concept, status):
    error = refused(client, status, WANT, f"(c / {concept})")
    assert error.graph == 1 and "/srv" not in error.message


@pytest.mark.parametrize(
    ("graphs", "beam", "cause"),
    [
        ([WANT] * (limits.MAX_GRAPHS + 1), 1, "257 graphs in a request"),
        ([wide(limits.MAX_GRAPH_SIZE + 1)], 1, "501 nodes in a graph"),
        ([wide(20_000)], 1, "characters in a graph"),
        ([wide(16)] * 2, 1000, "nodes times beam"),
    ],
)
def test_too_much_work_is_refused_unsearched(client, reciter, graphs, beam, cause):
    assert cause in refused(client, 413, *graphs, beam=beam).cause
    assert not reciter.calls


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_it_ends(client, chunked):
    size = limits.MAX_BODY_BYTES + 1
    headers = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {size}"
    body = b"%x\r\n%b\r\n" % (size, b" " * size) if chunked else b""
    with connect(client, headers, body) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_client_that_sends_all_of_a_large_body_can_read_why(client):
    assert "1,048,576 bytes" in refused(client, 413, " " * 8 * limits.MAX_BODY_BYTES).cause


def test_a_form_from_another_site_is_refused(client):
    body, headers = json.dumps({"graphs": [WANT]}), {"Content-Type": "text/plain"}
    error_of(client.post("/generate", content=body, headers=headers), 415)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost", "LocalHost:80", "127.0.0.1:8000", "[::1]:8000")),
        *((host, 403) for host in ("site.test", "localhost.site.test", "127.0.0.1.test:80", "")),
    ],
)
def test_on_loopback_the_host_header_must_be_local(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


def test_a_public_server_answers_to_any_name():
    with serving({"reciter": Reciter()}, local_name=None) as url:
        assert httpx.get(url, headers={"Host": "site.test"}, trust_env=False).status_code == 200


def test_concurrent_requests_get_their_own_answers(client, reciter):
    def ask(number):
        concept, nbest = "crash" if number % 16 == 5 else "cat", 1 + number % 2
        graph = f"(c / {concept} :quant {number})"
        (result,) = generate(client, graph, nbest=nbest, keep_going=True)["results"]
        expected = [] if concept == "crash" else [f"cat {number}", str(number)][:nbest]
        assert [each["sentence"] for each in result["nbest"]] == expected

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(ask, range(96)))


def test_the_description_has_only_the_public_routes(client, models):
    description = client.get("/openapi.json").json()
    assert list(description["paths"]) == ["/generate", "/parse", "/verify", "/health"]
    (example,) = description["components"]["schemas"]["GenerateRequest"]["properties"]["graphs"][
        "examples"
    ]
    generate(client, *example)
    assert client.get("/health").json()["models"] == list(models)
    error_of(client.get("/docs"), 404)
    error_of(client.get("/generate"), 405)


def test_the_page_may_load_only_its_own_files(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_the_layout_library_is_as_it_was_published():
    folder = ROOT / "fairseq_amr/web/static/vendor/dagre"
    checksum = hashlib.sha256((folder / "dagre.esm.js").read_bytes()).hexdigest()
    assert checksum in (folder / "README.txt").read_text()


@pytest.mark.parametrize("path", sorted((DATA / "cases").glob("*.amr")), ids=lambda path: path.stem)
def test_the_page_reads_text_as_check_reads_a_file(client, path):
    graphs, error_lines = [], set()
    with suppress(InputError):  # an empty file
        for raw in raw_entries([path]):
            try:
                graphs.append(raw.parse().graph)
            except InputError as error:
                error_lines.add(error.line)
    body = json.dumps({"text": path.read_bytes().decode(errors="surrogateescape")})
    entries = client.post("/_page/read", content=body, headers=JSON).json()["entries"]
    sent_back = [entry["graph"]["penman"] for entry in entries if "graph" in entry]
    assert [single_entry(text, "").parse().graph for text in sent_back] == graphs
    marked = {entry["problems"][0]["line"] for entry in entries if "graph" not in entry}
    assert marked <= error_lines and bool(marked) == bool(error_lines)
