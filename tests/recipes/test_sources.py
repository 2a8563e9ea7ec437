import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from sources import SOURCES, Source, fetch

from fairseq_amr.errors import InputError

SOURCE = Source(
    "corpus",
    "owner/repo/abc/a b",
    ["part.txt"],
    hashlib.sha256(b"abc").hexdigest(),
    ("whole.txt", 3),
)


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.delenv("AMR_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("sources.RETRIES", 1)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_cut_checked_and_kept(host, write, tmp_path):
    remote = write("host/owner/repo/abc/a b/whole.txt", "abcdef")
    (path,) = fetch(SOURCE, tmp_path, host)
    remote.unlink()
    assert fetch(SOURCE, tmp_path, host) == [path]
    assert path.read_text() == "abc"


def test_a_download_keeps_its_subfolder(host, write, tmp_path):
    write("host/owner/repo/abc/a b/dev/part.txt", "abc")
    source = SOURCE._replace(names=["dev/part.txt"], first_part=None)
    assert fetch(source, tmp_path, host) == [tmp_path / "corpus" / "dev" / "part.txt"]


def test_a_download_is_tried_again(host, write, tmp_path, monkeypatch):
    write("host/owner/repo/abc/a b/whole.txt", "abcdef")
    answers = [lambda handler: handler.send_error(503), SimpleHTTPRequestHandler.do_GET]
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda self: answers.pop(0)(self))
    (path,) = fetch(SOURCE, tmp_path, host)
    assert path.read_text() == "abc" and not answers


def test_a_failed_or_altered_download_leaves_nothing(host, write, tmp_path):
    with pytest.raises(InputError, match="set AMR_DATA"):
        fetch(SOURCE, tmp_path, host)
    write("host/owner/repo/abc/a b/whole.txt", "abXdef")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(SOURCE, tmp_path, host)
    assert not list(tmp_path.glob("corpus/*"))


def test_the_pinned_checksums_are_those_of_the_corpora(amr_data, tmp_path, capsys):
    for source in SOURCES.values():
        fetch(source, tmp_path)
    assert capsys.readouterr().err == ""
