"""Packaging for fairseq-amr."""

import re
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent
HOOK = "_fairseq_amr_startup"
PRETRAINED = [
    "huggingface_hub>=0.25",  # the first with `errors.EntryNotFoundError`
    "transformers>=4.45,<6",  # we take its models apart, and a major release may rebuild them
]
SERVE = ["fastapi>=0.115", "uvicorn>=0.30"]
TRAIN = ["fairseq==0.12.2"]  # needs a C++ compiler, pip before 24.1, and Python before 3.13


class BuildWithStartupHook(build_py):
    """Installs fairseq_amr/_startup.py as a top-level module, with a .pth file that loads it.

    It cannot be imported from inside the package: fairseq skips a `--user-dir` whose package is
    already imported.
    """

    def run(self) -> None:
        super().run()
        # An editable wheel is assembled in install_lib; its build_lib is thrown away.
        install_lib = self.get_finalized_command("install").install_lib
        target = Path(install_lib if self.editable_mode else self.build_lib)
        self.copy_file(str(ROOT / "fairseq_amr" / "_startup.py"), str(target / f"{HOOK}.py"))
        (target / "fairseq_amr_startup.pth").write_text(f"import {HOOK}; {HOOK}.install()\n")


setup(
    name="fairseq-amr",
    version=re.findall(r'__version__ = "(.+)"', (ROOT / "fairseq_amr/__init__.py").read_text())[0],
    description="AMR-to-text generation with the Graph Transformer, as a plugin for stock fairseq",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    packages=find_packages(include=["fairseq_amr", "fairseq_amr.*"]),
    package_data={
        "fairseq_amr": ["py.typed", "builtin/*/*", "english/tables/*", "web/static/**/*"]
    },
    python_requires=">=3.10",
    install_requires=[  # each has wheels for Python 3.10 to 3.13
        "joblib>=1.3",
        "lemminflect>=0.2.3",
        "numpy>=1.23",
        "penman>=1.3,<2",
        "pysbd>=0.3.4",
        "regex",
        "sacrebleu>=2.4,<3",
        "sacremoses>=0.1.1",
        "safetensors>=0.4",
        "sentencepiece>=0.2",
        "snowballstemmer>=2.2",
        "torch>=2.10",  # before it, a checkpoint can run code in torch.load (CVE-2026-24747)
        "tqdm",
    ],
    extras_require={
        "benchmark": ["ctranslate2>=4.4", *PRETRAINED, *TRAIN],
        "meteor": ["nltk>=3.9"],
        "parquet": ["pyarrow>=14.0.1"],  # before it, a file can run code (CVE-2023-47248)
        "plot": ["matplotlib>=3.7"],
        "pretrained": PRETRAINED,
        "serve": SERVE,
        "smatch": ["smatch>=1.0.4"],
        "train": TRAIN,
        "tsp": ["ortools>=9.10"],
        "dev": [
            *PRETRAINED,
            *SERVE,
            *TRAIN,
            "httpx",
            "hypothesis>=6.100",
            "import-linter~=2.18",
            "matplotlib>=3.7",
            "mypy~=2.5.0",
            "nltk>=3.9",
            "ortools>=9.10",
            "pandas",
            "playwright>=1.45",
            "pooch>=1.8",  # for preprocess/, which the recipes run
            "pyarrow>=14.0.1",
            "pytest>=8",
            "pytest-xdist",
            "ruff~=0.17.8",
            "smatch>=1.0.4",
        ],
    },
    entry_points={"console_scripts": ["fairseq-amr = fairseq_amr.cli:main"]},
    cmdclass={"build_py": BuildWithStartupHook},
)
