"""A long search holds up nobody, and stops when its answer is no longer wanted."""

import json

import pytest

from .serving import WANT, Endless, Reciter, client_of, connect, error_of, serving

BODY = json.dumps({"graphs": [WANT]}).encode()


def test_others_are_answered_during_a_search_and_it_stops_when_its_client_hangs_up():
    search = Endless()
    with serving({"endless": search, "reciter": Reciter()}) as url, client_of(url) as client:
        with connect(client, f"Content-Length: {len(BODY)}", BODY):
            assert search.began.acquire(timeout=60)
            answer = client.post("/generate", json={"graphs": [WANT], "model": "reciter"})
            assert answer.json()["sentences"] == ["want boy go"]
            assert client.get("/health").json()["status"] == "ok"
            assert not search.stopped.acquire(blocking=False)
        assert search.stopped.acquire(timeout=60)


@pytest.mark.parametrize(("servers", "asked"), [(600, 0.05), (0.05, None), (0.05, 600)])
def test_the_shorter_timeout_ends_a_request(servers, asked):
    with serving({"endless": Endless()}, timeout=servers) as url, client_of(url) as client:
        response = client.post("/generate", json={"graphs": [WANT], "timeout": asked})
        assert error_of(response, 504).cause.endswith("timeout of 0.05 s")


def test_a_body_that_never_ends_is_timed_out():
    with (
        serving({"reciter": Reciter()}, timeout=0.05) as url,
        client_of(url) as client,
        connect(client, f"Content-Length: {len(BODY)}", BODY[:5]) as connection,
    ):
        assert connection.recv(100).startswith(b"HTTP/1.1 504")


def test_stopping_the_server_stops_its_searches():
    search = Endless()
    with serving({"endless": search}) as url, client_of(url) as client:
        connection = connect(client, f"Content-Length: {len(BODY)}", BODY)
        assert search.began.acquire(timeout=60)
    with connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 503")
    assert search.stopped.acquire(timeout=60)
