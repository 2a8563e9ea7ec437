"""The package as others install it, and what its start-up hook does to their Python."""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support.commands import DATA, ROOT, field, run

from fairseq_amr.errors import needs_extra

pytestmark = pytest.mark.xdist_group("installation")

PIP = [sys.executable, "-m", "pip"]
SAMPLE = DATA / "stored" / "v5-canonical"
OTTER = "(s / sleep-01 :ARG0 (o / otter))"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A git repository of the package, and a wheel."""
    folder = tmp_path_factory.mktemp("sources")
    source = folder / "source"
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "fairseq_amr", source / "fairseq_amr", ignore=caches)
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Source"]):
        run(*git, *words)
    run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, source)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{source.as_uri()}"}


@pytest.fixture(scope="module")
def large_libraries(tmp_path_factory):
    """Links to this environment's torch and NumPy, and to all that they need."""
    folder = tmp_path_factory.mktemp("large")
    wanted = [Requirement("torch"), Requirement("numpy")]
    for requirement in wanted:
        found = metadata.distribution(requirement.name)
        for name in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (folder / name).exists():
                (folder / name).symlink_to(found.locate_file(name))
        extras = [{"extra": extra} for extra in ("", *requirement.extras)]
        for each in map(Requirement, found.requires or []):
            if each not in wanted and (not each.marker or any(map(each.marker.evaluate, extras))):
                wanted.append(each)
    return folder


def new_environment(venv, libraries):
    """Python runs no .pth file of `libraries`, and pip changes nothing there."""
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(str(libraries))
    return venv / "bin" / "python", venv / "bin" / "fairseq-amr", packages


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_newest_pip_installs_it_without_a_compiler(source, sources, large_libraries, tmp_path):
    python, command, packages = new_environment(tmp_path / "venv", large_libraries)
    newest = [*PIP, "--python", python, "install", "--retries", "1", "pip>=25"]
    fetched = subprocess.run(newest, capture_output=True, text=True)
    if fetched.returncode and not os.environ.get("AMR_ONLINE"):
        pytest.skip("no package index can be reached")
    assert fetched.returncode == 0, fetched.stderr
    install = [python, "-m", "pip", "install", "--no-cache-dir", "--no-compile", sources[source]]
    run(*install, env={"CC": "false", "CXX": "false"}, cwd=tmp_path)
    for name in ("builtin/best/README.md", "web/static/vendor/dagre/README.txt"):
        assert (packages / "fairseq_amr" / name).is_file()
    missing = run(python, "-c", "import fairseq", status=1, cwd=tmp_path)
    assert "No module named 'fairseq'" in missing.stderr

    sentence = run(command, "generate", stdin=OTTER, cwd=tmp_path).stdout
    assert "otter" in sentence.lower()
    graphs, said = tmp_path / "graphs.amr", tmp_path / "said.txt"
    graphs.write_text(f"# ::snt The otter sleeps.\n{OTTER}\n")
    said.write_text(sentence)
    run(command, "check", graphs, cwd=tmp_path)
    assert "bleu" in run(command, "score", "--ref", graphs, "--hyp", said, cwd=tmp_path).stdout

    tuning = ["--model", "default", "--train", graphs, "--valid", graphs, "--out", "tuned"]
    refused = run(command, "fine-tune", *tuning, status=1, cwd=tmp_path)
    (line,) = refused.stderr.splitlines()
    assert "fairseq" in line and line.endswith(needs_extra("", "train"))


def test_an_installed_wheel_serves_the_stock_commands(sources, tmp_path):
    venv = tmp_path / "venv"
    python, command, packages = new_environment(venv, sysconfig.get_path("purelib"))
    run(*PIP, "--python", python, "install", "--no-deps", "--ignore-installed", sources["wheel"])

    model = shutil.copytree(SAMPLE / "model", tmp_path / "moved model")
    ours = run(command, "generate", SAMPLE / "test.amr", "--model", model, "--plain", cwd=tmp_path)
    user_dir = Path(run(command, "user-dir", cwd=tmp_path).stdout.strip())
    assert user_dir == packages / "fairseq_amr"
    flags = ["--user-dir", user_dir, "--task", "amr_graph", "--path", SAMPLE / "checkpoint.pt"]
    stock = [python, "-m", "fairseq_cli.generate", SAMPLE / "bin", *flags, "--beam", 6]
    assert field(run(*stock, cwd=tmp_path), "D") == ours.stdout.splitlines() != []


def test_the_start_up_hook_loads_no_other_module():
    program = (
        "import os, sys; before = set(sys.modules); sys.path.insert(0, 'fairseq_amr')\n"
        "import _startup; _startup.install(); _startup.install()\n"
        "print(*set(sys.modules) - before, str(sys.meta_path).count('_startup'))"
    )
    assert run(sys.executable, "-S", "-c", program, cwd=ROOT).stdout == "_startup 1\n"
