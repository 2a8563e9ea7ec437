import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import fairseq_amr
from fairseq_amr.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")
fairseq_amr.register()


@pytest.fixture
def cli(capsys):
    """Runs `fairseq-amr` in this process. An exception that it lets out fails the test."""

    def call(*arguments, status=0):
        try:
            returned = main(list(map(str, arguments)))
        except SystemExit as stop:
            returned = stop.code
        out, err = capsys.readouterr()
        assert returned == status, err
        return SimpleNamespace(out=out, err=err)

    return call


@pytest.fixture
def write(tmp_path):
    def call(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return call


@pytest.fixture
def amr_data():
    if not os.environ.get("AMR_DATA"):
        pytest.skip("needs the open corpora in $AMR_DATA")
    return Path(os.environ["AMR_DATA"]).resolve()
