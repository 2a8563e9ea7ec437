import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from support.commands import ROOT, field, run

pytestmark = pytest.mark.xdist_group("trained")


def test_a_wheel_installed_elsewhere_generates_and_serves_the_stock_commands(trained, tmp_path):
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(ROOT / "fairseq_amr", source / "fairseq_amr")
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source)
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    python, command = venv / "bin" / "python", venv / "bin" / "fairseq-amr"
    run(*pip, "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"))
    # Borrow the dependencies. Python runs no .pth file of a borrowed folder, so neither this
    # clone nor its start-up hook comes along.
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    model = shutil.copytree(trained.model, tmp_path / "moved model")
    result = run(command, "generate", trained.test, "--model", model, "--plain", cwd=tmp_path)
    assert result.stdout.splitlines() == trained.sentences
    built_in = run(command, "generate", stdin="(s / sleep-01 :ARG0 (o / otter))", cwd=tmp_path)
    assert "otter" in built_in.stdout.lower()
    for name in ("builtin/best/README.md", "web/static/vendor/dagre/README.txt"):
        assert (packages / "fairseq_amr" / name).is_file()

    user_dir = Path(run(command, "user-dir", cwd=tmp_path).stdout.strip())
    assert user_dir == packages / "fairseq_amr"
    flags = ["--user-dir", user_dir, "--task", "amr_graph", "--path", trained.best, "--beam", 3]
    result = run(python, "-m", "fairseq_cli.generate", trained.data, *flags, cwd=tmp_path)
    assert field(result, "D") == trained.sentences
