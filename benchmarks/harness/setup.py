"""What every section is given: where things are, and how long to run."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import corpus
import more_corpora

BENCHMARKS = Path(__file__).resolve().parent.parent
LAUNCHER = str(BENCHMARKS.parent / "bin/onefold")
CORPORA = corpus.CORPORA | more_corpora.CORPORA
MB = 1_000_000
KIB = 1 << 10
MIB = 1 << 20


@dataclass(frozen=True)
class Setup:
    corpora_folder: Path
    chosen_corpora: list[str]
    rounds: int
    quick: bool
    against: list[str]

    def corpus(self, name: str) -> Path:
        return corpus.ensure(self.corpora_folder / name, CORPORA[name])

    def nights(self, count: int) -> list[Path]:
        folder = corpus.ensure(self.corpora_folder / f"database-{count}", partial(corpus.database, nights=count))
        return sorted(folder.iterdir())

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.corpora_folder) as folder:
            yield Path(folder)


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """Runs a command to its end and returns its output. A failure ends the benchmark."""
    return subprocess.check_output(command, cwd=cwd, env=os.environ | (env or {}), text=True)


def disk_bytes(folder: Path) -> int:
    return int(run("du", "--summarize", "--block-size=1", folder).split()[0])


def content_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())
