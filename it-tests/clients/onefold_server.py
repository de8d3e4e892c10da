"""Runs bin/onefold as a user would."""

import os
import re
import secrets
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import boto3
from botocore.config import Config

REPOSITORY = Path(__file__).resolve().parents[2]
LAUNCHER = REPOSITORY / "bin/onefold"
ACCESS_KEY = "clients"
SECRET_KEY = "clients-secret"
CLUSTER_SECRET = secrets.token_hex(32)
PATIENCE_SECONDS = 300
SMALL_HEAP = "256m"


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    home: Path
    certificate: Path | None = None
    access_key: str = ACCESS_KEY
    secret_key: str = SECRET_KEY

    @property
    def address(self) -> str:
        return urlsplit(self.url).netloc

    def boto3(self) -> Any:
        """A client with the default settings, except that it hides no failure behind a retry."""
        session = boto3.Session(self.access_key, self.secret_key, region_name="us-east-1")
        config = Config(retries={"total_max_attempts": 1})
        trusted = self.certificate and str(self.certificate)
        return session.client("s3", endpoint_url=self.url, verify=trusted, config=config)

    def etags(self, bucket: str) -> dict[str, str]:
        pages = self.boto3().get_paginator("list_objects_v2").paginate(Bucket=bucket)
        return {entry["Key"]: entry["ETag"] for page in pages for entry in page.get("Contents", [])}


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> str:
    return "".join(outputs_of(*command, env=env, cwd=cwd))


def outputs_of(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> tuple[str, str]:
    done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == 0, f"{command}: {done.stdout[-2000:]} {done.stderr[-2000:]}"
    return done.stdout, done.stderr


def assert_same_files(original: Path, restored: Path) -> None:
    run("diff", "--recursive", "--brief", original, restored)


@contextmanager
def serving(
    store: Path, java_home: str | None = None, options: Sequence[str] = (), heap: str = SMALL_HEAP
) -> Iterator[Server]:
    """Serves for the length of the block. SIGTERM must then stop the server cleanly."""
    command: list[str | Path] = [LAUNCHER, "serve", "--data", store, *options]
    command += ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"]
    env = os.environ | {"ONEFOLD_ACCESS_KEY": ACCESS_KEY, "ONEFOLD_SECRET_KEY": SECRET_KEY}
    env["ONEFOLD_CLUSTER_SECRET"] = CLUSTER_SECRET
    env["JAVA_OPTS"] = f"-Xmx{heap} -XX:+ExitOnOutOfMemoryError"
    if java_home:
        env["JAVA_HOME"] = java_home
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            ready = process.stdout and re.search(r"s3=(\S+)", process.stdout.readline())
            assert ready, "the server did not start"
            yield Server(ready[1], process.pid, Path(home))
            process.terminate()
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
