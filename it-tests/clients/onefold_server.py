"""Runs bin/onefold as a user would, and outside programs with nothing but its address and keys."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

REPOSITORY = Path(__file__).resolve().parents[2]
LAUNCHER = REPOSITORY / "bin/onefold"
ACCESS_KEY = "clients"
SECRET_KEY = "clients-secret"
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    home: Path

    def boto3(self) -> Any:
        """A client with the default settings, except that it hides no failure behind a retry."""
        session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1")
        return session.client("s3", endpoint_url=self.url, config=Config(retries={"total_max_attempts": 1}))

    def run(self, *command: str | Path, cwd: Path | None = None) -> str:
        """Runs aws, rclone or restic, apart from this machine's own settings, and returns all that it printed."""
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "LC_ALL": "C.UTF-8",
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": self.url,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_MAX_ATTEMPTS": "1",
            "RCLONE_CONFIG_ONEFOLD_TYPE": "s3",
            "RCLONE_CONFIG_ONEFOLD_PROVIDER": "Other",
            "RCLONE_CONFIG_ONEFOLD_ENDPOINT": self.url,
            "RCLONE_CONFIG_ONEFOLD_ACCESS_KEY_ID": ACCESS_KEY,
            "RCLONE_CONFIG_ONEFOLD_SECRET_ACCESS_KEY": SECRET_KEY,
            "RCLONE_RETRIES": "1",
            "RCLONE_LOW_LEVEL_RETRIES": "1",
            "RESTIC_REPOSITORY": f"s3:{self.url}/restic",
            "RESTIC_PASSWORD": "clients",
        }
        return run(*command, env=env, cwd=cwd)


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> str:
    return "".join(outputs_of(*command, env=env, cwd=cwd))


def outputs_of(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> tuple[str, str]:
    done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == 0, f"{command}: {done.stdout[-2000:]} {done.stderr[-2000:]}"
    return done.stdout, done.stderr


def assert_same_files(original: Path, restored: Path) -> None:
    run("diff", "--recursive", "--brief", original, restored)


@contextmanager
def serving(store: Path, java_home: str | None = None, options: Sequence[str] = ()) -> Iterator[Server]:
    """Serves for the length of the block, in a small heap. SIGTERM must then stop the server cleanly."""
    command: list[str | Path] = [LAUNCHER, "serve", "--data", store, *options]
    command += ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"]
    env = os.environ | {"ONEFOLD_ACCESS_KEY": ACCESS_KEY, "ONEFOLD_SECRET_KEY": SECRET_KEY}
    env["JAVA_OPTS"] = "-Xmx256m -XX:+ExitOnOutOfMemoryError"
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
