"""What the launcher asks of the JVM, such as adding the Vector API while it runs. A JDK could stop allowing that."""

import os
import random
from pathlib import Path

import pytest

from onefold_server import LAUNCHER, REPOSITORY, run, serving

VECTORS_ARE_COMPILED = "EnableVectorSupport=true"
VECTORS_FIND_THE_CUTS = "VectorScanner::leastInTile"


@pytest.fixture
def put(tmp_path: Path) -> list[str | Path]:
    (tmp_path / "file").write_bytes(random.Random(1).randbytes(4 << 20))
    return ["put", "--data", tmp_path / "store", tmp_path / "file", "bucket/key"]


def logging_hot_methods(log: Path) -> list[str]:
    return ["-Xbatch", f"-Xlog:compilation,jit+compilation=debug:file={log}"]


@pytest.mark.parametrize("jdk", ["TEST_JDK", "TEST_JDK21"])
def test_it_cuts_with_vectors_and_prints_no_warning(jdk: str, put: list[str | Path], tmp_path: Path) -> None:
    log = tmp_path / "jvm.log"
    env = os.environ | {"JAVA_HOME": os.environ[jdk], "JAVA_OPTS": " ".join(logging_hot_methods(log))}
    run(LAUNCHER, "--version", env=env)  # Builds, if it must.

    assert run(LAUNCHER, *put, env=env) == "stored 1 object, 4.0 MiB\n"
    assert VECTORS_ARE_COMPILED in log.read_text()
    assert VECTORS_FIND_THE_CUTS in log.read_text()


def test_a_jvm_that_refuses_the_module_gets_a_warning_and_scalar_code(put: list[str | Path], tmp_path: Path) -> None:
    log = tmp_path / "jvm.log"
    run(LAUNCHER, "--version")
    # Only -jar grants the access that the manifest asks for.
    main = ["-cp", str(REPOSITORY / "server/target/onefold-server.jar"), "io.onefold.server.internal.cli.Main"]

    printed = run(Path(os.environ["TEST_JDK"]) / "bin/java", *logging_hot_methods(log), *main, *put)

    assert "without the Vector API" in printed
    assert VECTORS_ARE_COMPILED not in log.read_text()
    assert VECTORS_FIND_THE_CUTS not in log.read_text()


@pytest.mark.parametrize("jdk", ["TEST_JDK", "TEST_JDK21"])
def test_a_server_gives_free_native_memory_back(jdk: str, tmp_path: Path) -> None:
    with serving(tmp_path / "store", os.environ[jdk]) as server:
        threads = run(Path(os.environ[jdk]) / "bin/jcmd", str(server.pid), "Thread.print")

    assert "Native Heap Trimmer" in threads
