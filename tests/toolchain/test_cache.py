import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from syclspec.errors import SyclspecError
from syclspec.toolchain import cache
from syclspec.toolchain.cache import cached, digest


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SYCLSPEC_CACHE_DIR", str(tmp_path / "my cache"))
    return tmp_path / "my cache"


def fill(folder):
    (folder / "data").write_text("x" * 1000)


def test_concurrent_users_share_one_build():
    builds = []

    def slow(folder):
        builds.append(folder)
        time.sleep(0.1)
        fill(folder)

    def use(_):
        return (cached("kind", digest(1), slow) / "data").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(use, range(4))) == {"x" * 1000}
    assert len(builds) == 1


def test_a_killed_build_is_not_used():
    script = """
import os, signal
from syclspec.toolchain.cache import cached, digest
def build(folder):
    (folder / "half").touch()
    os.kill(os.getpid(), signal.SIGKILL)
cached("kind", digest(1), build)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    folder = cached("kind", digest(1), fill)
    assert (folder / "data").exists()
    assert not (folder / "half").exists()


def test_a_failed_build_leaves_nothing(root):
    def broken(folder):
        fill(folder)
        raise SyclspecError("no")

    with pytest.raises(SyclspecError):
        cached("kind", digest(1), broken)
    assert not list(root.rglob("data"))


def test_the_least_recently_used_are_evicted(root, monkeypatch):
    folders = [cached("kind", digest(n), fill) for n in range(4)]
    stranger = root / "kind/notes"
    stranger.mkdir()
    (root / "kind/notes.lock").touch()
    for age, folder in enumerate(folders):
        os.utime(folder / ".complete", (0, time.time() - cache.GRACE_SECONDS - 100 + age))
    cached("kind", digest(0), fill)
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    cached("kind", digest(4), fill)
    assert [folder.exists() for folder in folders] == [True, False, False, True]
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    cached("kind", digest(5), fill)
    assert [folder.exists() for folder in folders] == [True, False, False, False]
    assert stranger.exists()


def test_an_unwritable_cache_is_named(root):
    root.write_text("a file")
    with pytest.raises(SyclspecError, match="SYCLSPEC_CACHE_DIR"):
        cached("kind", digest(1), fill)


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "data").write_text("x"),
        lambda folder: (folder / "data").write_text("y" * 1000),
        lambda folder: (folder / "data").unlink(),
        lambda folder: (folder / ".complete").write_text(""),
        lambda folder: (folder / ".complete").write_text("1000"),
        lambda folder: (shutil.rmtree(folder), folder.touch()),
    ],
)
def test_a_damaged_entry_is_rebuilt(damage):
    folder = cached("kind", digest(1), fill)
    time.sleep(0.02)  # the file system's clock is coarse
    damage(folder)
    assert (cached("kind", digest(1), fill) / "data").read_text() == "x" * 1000


def test_a_copied_cache_still_serves(root, tmp_path):
    (cached("kind", digest(1), fill) / "added later").touch()
    copy = shutil.copytree(root, tmp_path / "copy")
    assert (cached("kind", digest(1), pytest.fail, copy) / "added later").exists()


def test_a_full_disk_is_named():
    with pytest.raises(SyclspecError, match="Cannot write to the cache: No space"):
        cached("kind", digest(1), lambda _: Path("/dev/full").write_text("x"))
