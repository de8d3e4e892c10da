"""The programs that back a folder up into a store on disk, behind one interface."""

import os
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness.setup import LAUNCHER, Setup, disk_bytes, run


class Archiver(ABC):
    """An empty store under `home`. The peers' caches lie beside it, and do not count as stored."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.store = home / "store"

    @abstractmethod
    def put(self, source: Path, name: str) -> None: ...

    @abstractmethod
    def get(self, name: str, target: Path) -> None: ...

    def stored_bytes(self) -> int:
        return disk_bytes(self.store)

    def timed_put(self, source: Path, name: str) -> float:
        return seconds_of(partial(self.put, source, name))

    def timed_restore(self, name: str, original: Path) -> float:
        """Fails unless the restored folder equals the original byte for byte."""
        target = self.home / "restored"
        target.mkdir()
        seconds = seconds_of(partial(self.get, name, target))
        run("diff", "--recursive", "--brief", original, target)
        shutil.rmtree(target)
        return seconds


class Onefold(Archiver):
    def __init__(
        self, home: Path, launcher: str = LAUNCHER, put_options: tuple[str, ...] = (), key_file: Path | None = None
    ) -> None:
        super().__init__(home)
        self.launcher = launcher
        self.put_options = put_options
        self.store_options = [f"--data={self.store}", *([f"--key-file={key_file}"] if key_file else [])]

    def put(self, source: Path, name: str) -> None:
        run(self.launcher, "put", *self.store_options, *self.put_options, source, f"backups/{name}/")

    def get(self, name: str, target: Path) -> None:
        run(self.launcher, "get", *self.store_options, f"backups/{name}/", target)


class Restic(Archiver):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._run("init")

    def put(self, source: Path, name: str) -> None:
        self._run("backup", "--force", "--tag", name, ".", cwd=source)

    def get(self, name: str, target: Path) -> None:
        self._run("restore", "latest", "--tag", name, "--target", target)

    def _run(self, *arguments: str | Path, cwd: Path | None = None) -> None:
        options: list[str | Path] = ["--quiet", "--repo", self.store, "--cache-dir", self.home / "cache"]
        run("restic", *options, *arguments, cwd=cwd, env={"RESTIC_PASSWORD": "benchmark"})


class Borg(Archiver):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._run("init", "--encryption=none", self.store)

    def put(self, source: Path, name: str) -> None:
        self._run("create", "--compression=zstd,3", "--files-cache=disabled", f"{self.store}::{name}", ".", cwd=source)

    def get(self, name: str, target: Path) -> None:
        self._run("extract", f"{self.store}::{name}", cwd=target)

    def _run(self, *arguments: str | Path, cwd: Path | None = None) -> None:
        run("borg", "--error", *arguments, cwd=cwd, env={"BORG_BASE_DIR": str(self.home / "cache")})


def archivers(setup: Setup) -> dict[str, Callable[[Path], Archiver]]:
    chosen: dict[str, Callable[[Path], Archiver]] = {"Onefold": Onefold, "restic": Restic, "borg": Borg}
    if setup.against:
        chosen["other Onefold"] = partial(Onefold, launcher=setup.against[0], put_options=tuple(setup.against[1:]))
    return chosen


def seconds_of(action: Callable[[], object]) -> float:
    os.sync()  # Nobody pays for the dirty pages of the run before.
    start = time.perf_counter()
    action()
    return time.perf_counter() - start
