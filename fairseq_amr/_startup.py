"""Lets fairseq 0.12.2 and its hydra 1.0 be imported on Python 3.11 and 3.12.

Both fail while they are being imported, before any `--user-dir` loads, so `setup.py` installs this
file as a top-level module that a `.pth` file runs at every start of Python. It therefore loads no
other module, not even `__future__`, until one of the four below is wanted, and changes only those.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def share_cores() -> None:
    """Make torch's threads sleep when they wait. It acts only if torch has not been loaded yet.

    By default GNU OpenMP spins 300,000 times for a thread that is behind. If another program has
    that thread's core, each of a step's thousands of small operations wastes a whole time slice.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "2000")


def _run_with_hashable_dataclasses(module: object, run: "Callable[[Any], None]") -> None:
    """Python 3.11 refuses unhashable field defaults, and these modules use dataclass instances."""
    import builtins
    import dataclasses
    from types import SimpleNamespace

    def dataclass(cls: "Any") -> "Any":
        cls = dataclasses.dataclass(cls)
        cls.__hash__ = object.__hash__
        return cls

    def import_(name: str, *args: "Any", **kwargs: "Any") -> "Any":
        if name == "dataclasses":
            return SimpleNamespace(**{**vars(dataclasses), "dataclass": dataclass})
        return builtins.__import__(name, *args, **kwargs)

    # Builtins are looked up per module, so no other code ever sees the stand-in.
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_}
    run(module)
    vars(module)["__builtins__"] = vars(builtins)


def _run_with_find_module(module: object, run: "Callable[[Any], None]") -> None:
    """hydra's plugin scan calls `find_module(name).load_module(name)`; Python 3.12 has neither."""
    import importlib
    import pkgutil
    from types import SimpleNamespace

    loader = SimpleNamespace(load_module=importlib.import_module)
    finder = SimpleNamespace(find_module=lambda name: loader)

    def walk_packages(**kwargs: "Any") -> "Any":
        return ((finder, found.name, found.ispkg) for found in pkgutil.walk_packages(**kwargs))

    run(module)
    vars(module)["pkgutil"] = SimpleNamespace(walk_packages=walk_packages)


_REPAIRS = {
    "fairseq.dataclass.configs": _run_with_hashable_dataclasses,
    "fairseq.models.transformer.transformer_config": _run_with_hashable_dataclasses,
    "hydra.conf": _run_with_hashable_dataclasses,
    "hydra.core.plugins": _run_with_find_module,
}


class _RepairingFinder:
    @classmethod
    def find_spec(cls, name: str, path: "Any" = None, target: object = None) -> "Any":
        if sys.meta_path[0] is not cls:
            install()  # pytest puts a finder in front, which would load its plugin hydra unrepaired
        if name == "fairseq_cli" and any(word.endswith("amr_graph") for word in sys.argv):
            share_cores()  # a stock command loads torch before any plugin
        if name not in _REPAIRS or sys.version_info < (3, 11):
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        if spec is not None:
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: _REPAIRS[name](module, run)
        return spec


def install() -> None:
    """Put the finder first. Harmless when called twice, as `site` does in a virtual environment."""
    others = [finder for finder in sys.meta_path if finder is not _RepairingFinder]
    sys.meta_path[:] = [_RepairingFinder, *others]
