"""The store and the data that the clients use. `.ci/run clients` installs them and runs these tests."""

import os
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from onefold_server import REPOSITORY, run
from secure_store import SecureStore

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

AWKWARD_NAMES = [
    "two  spaces, and one at the end ",
    "plus+and=equals&ampersand;",
    "100% of %2F and %20",
    "<tag attribute=\"double\" other='single'>",
    "query?and#fragment",
    "back\\slash",
    "tab\tand\nnew line",
    "~tilde*star[0]{1}(2)!$@^`|:",
    "caf\N{LATIN SMALL LETTER E WITH ACUTE}",
    "cafe\N{COMBINING ACUTE ACCENT} decomposed",
    "\N{PACKAGE} beyond the basic plane",
    "\N{REPLACEMENT CHARACTER} sorts after it in UTF-16 and before it in UTF-8",
    "日本語/файл/ملف",
    "..two dots/.hidden/...",
    "-rf",
    "long/" + "n" * 200,
]


@pytest.fixture
def store(tmp_path: Path) -> SecureStore:
    """With TEST_NODES=3 it is a cluster."""
    return SecureStore.create(tmp_path, int(os.environ.get("TEST_NODES", "1")))


@pytest.fixture(scope="session")
def awkward_files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("awkward")
    rng = random.Random(1)
    contents = {name: name.encode() for name in AWKWARD_NAMES}
    contents |= {"empty": b"", "zeros": bytes(9 << 20)}
    # Around the sizes at which the store, or a client, changes its ways.
    contents |= {f"sizes/{n}": rng.randbytes(n) for edge in (256, 1 << 20, 8 << 20) for n in (edge - 1, edge, edge + 1)}
    # More than one page of a listing.
    contents |= {f"many/{number}": str(number).encode() for number in range(1_100)}
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="session")
def real_files(tmp_path_factory: pytest.TempPathFactory, awkward_files: Path) -> Iterator[Path]:
    """A JDK, this repository and the awkward files. S3 has no links or empty folders, so there are none here."""
    folder = tmp_path_factory.mktemp("real")
    jdk = Path(os.environ["TEST_JDK"])
    sources = {folder / "jdk" / file.relative_to(jdk): file for file in jdk.rglob("*")}
    tracked = run("git", "ls-files", "-z", cwd=REPOSITORY).split("\0")
    sources |= {folder / "repository" / name: REPOSITORY / name for name in tracked}
    for copy, source in sources.items():
        if source.is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
    shutil.copytree(awkward_files, folder / "awkward")
    yield folder
    shutil.rmtree(folder)
