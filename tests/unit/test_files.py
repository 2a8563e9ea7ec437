"""Replacing files and folders."""

import os
import stat
import struct
from pathlib import Path

import pytest

from fairseq_amr.corpus.files import staged, write_text


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def replace(path):
    with write_text(path) as out:
        out.write("new")
    assert path.read_text() == "new"


@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o666, 0o444, 0o755], ids=oct)
def test_a_file_keeps_its_permissions(write, permissions):
    (path := write("out", "old")).chmod(permissions)
    replace(path)
    assert mode(path) == permissions


def test_a_new_file_gets_the_usual_permissions(write, tmp_path):
    replace(tmp_path / "out")
    assert mode(tmp_path / "out") == mode(write("usual", ""))


def test_a_folder_and_its_files_keep_theirs_and_the_draft_is_private(write, tmp_path):
    write("model/weights", "old").chmod(0o600)
    (folder := tmp_path / "model").chmod(0o750)
    with staged(folder) as draft:
        draft.mkdir()
        (draft / "weights").write_text("new")
        assert mode(draft.parent) & 0o777 == 0o700
    assert (mode(folder), mode(folder / "weights")) == (0o750, 0o600)
    assert list(tmp_path.iterdir()) == [folder]


@pytest.fixture
def shared(write):
    """A file of another group than new files get."""
    (path := write("out", "old")).chmod(0o664)
    groups = set(os.getgroups() if os.geteuid() else [1, 2]) - {path.stat().st_gid}
    if not groups:
        pytest.skip("needs a second group")
    os.chown(path, -1, groups.pop())
    return path


def test_a_file_keeps_its_group(shared):
    group = shared.stat().st_gid
    replace(shared)
    assert (shared.stat().st_gid, mode(shared)) == (group, 0o664)


def test_a_group_that_cannot_be_kept_passes_no_rights_to_another(write, monkeypatch):
    (path := write("out", "old")).chmod(0o664)
    real = Path.stat

    def of_a_foreign_group(self, **options):
        found = real(self, **options)
        return os.stat_result((*found[:5], found.st_gid + 1, *found[6:])) if self == path else found

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "stat", of_a_foreign_group)
    monkeypatch.setattr(os, "chown", refuse)
    replace(path)
    assert mode(path) == 0o644


def test_a_file_keeps_its_access_list(write):
    path, name, nobody = write("out", "old"), "system.posix_acl_access", 2**32 - 1
    # The owner writes, one other user reads, and the group does not.
    rules = [(1, 6, nobody), (2, 4, os.getuid()), (4, 0, nobody), (16, 4, nobody), (32, 0, nobody)]
    rights = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *rule) for rule in rules)
    try:
        os.setxattr(path, name, rights)
    except (AttributeError, OSError):
        pytest.skip("needs access lists")
    replace(path)
    assert os.getxattr(path, name) == rights


def test_an_interrupt_between_the_two_moves_leaves_the_old_folder(write, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    old = write("model/weights", "old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt), staged(old.parent) as draft:
        draft.mkdir()
    assert old.read_text() == "old"
    assert list(tmp_path.iterdir()) == [old.parent]
