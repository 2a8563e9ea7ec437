"""Fetching a base model, from a stand-in for the hub's client."""

import pytest
from support import parsers

from fairseq_amr.errors import ModelError
from fairseq_amr.systems.neural.hub import ENCODERS, open_base

hub = pytest.importorskip("huggingface_hub")


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """Lists each file that is fetched, with whether the client would have shown its progress."""
    served, cached, files = parsers.write_encoder(tmp_path / "hub"), tmp_path / "a" / "b" / "c", {}
    cached.mkdir(parents=True)

    def download(name, file, revision):
        if not (cached / file).exists():
            files[file] = not hub.utils.are_progress_bars_disabled()
            (cached / file).write_bytes((served / file).read_bytes())
        return str(cached / file)

    monkeypatch.setattr(hub, "hf_hub_download", download)
    return files


def test_only_the_first_use_fetches_and_says_so(fetched, caplog):
    open_base("some/encoder", "", ENCODERS)
    assert fetched["model.safetensors"]
    assert "fetching some/encoder" in caplog.text
    fetched.clear()
    caplog.clear()
    open_base("some/encoder", "", ENCODERS)
    assert not (fetched or caplog.text)


def test_no_weights_are_fetched_for_a_model_of_another_kind(fetched):
    with pytest.raises(ModelError, match="must be a T5 or a BART"):
        open_base("some/encoder", "")
    assert list(fetched) == ["config.json"]


def test_offline_before_the_first_use_the_error_says_what_to_do(monkeypatch):
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="has not been downloaded yet"):
        open_base("some/encoder", "0" * 40, ENCODERS)
