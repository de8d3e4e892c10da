"""The archive, unpacked where a user might put it, with a bare Java runtime."""

import os
import re
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3

REPOSITORY = Path(__file__).resolve().parents[2]
KEYS = {"ONEFOLD_ACCESS_KEY": "installer", "ONEFOLD_SECRET_KEY": "the installer's secret"}


def output(*command: str | Path, **options: Any) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return str(done.stdout + done.stderr)


def s3_client(url: str, access: str = KEYS["ONEFOLD_ACCESS_KEY"], secret: str = KEYS["ONEFOLD_SECRET_KEY"]) -> Any:
    return boto3.Session(access, secret, region_name="us-east-1").client("s3", endpoint_url=url)


def s3_url(server: subprocess.Popen[str]) -> str:
    assert server.stdout
    return str(re.findall(r"s3=(\S+)", server.stdout.readline())[0])


@dataclass(frozen=True)
class Installation:
    top: Path
    link: Path
    env: dict[str, str]

    @staticmethod
    def under(home: Path, archive: Path) -> "Installation":
        with tarfile.open(archive) as files:
            files.extractall(home / "my programs", filter="data")
        (top,) = (home / "my programs").iterdir()
        (home / "onefold").symlink_to(top.relative_to(home) / "bin/onefold")
        modules = "java.se,jdk.httpserver,jdk.management,jdk.unsupported,jdk.crypto.ec,jdk.incubator.vector"
        output(Path(os.environ["TEST_JDK21"]) / "bin/jlink", "--add-modules", modules, "--output", home / "jre")
        assert not (home / "jre/bin/javac").exists()
        output(home / "jre/bin/java", "-Xshare:dump")
        return Installation(
            top, home / "onefold", {"PATH": "/usr/bin:/bin", "HOME": str(home), "JAVA_HOME": str(home / "jre")}
        )

    def run(self, *arguments: str | Path, cwd: Path | None = None, **env: str) -> str:
        return output(self.link, *arguments, cwd=cwd, env=self.env | env)

    @contextmanager
    def serving(self, log: Path, *arguments: str | Path, **env: str) -> Iterator[subprocess.Popen[str]]:
        command = [self.link, "serve", *arguments]
        with (
            log.open("w") as errors,
            subprocess.Popen(command, env=self.env | env, stdout=subprocess.PIPE, stderr=errors, text=True) as server,
        ):
            try:
                yield server
                server.terminate()
                assert server.wait(90) == 0, log.read_text()
            finally:
                server.kill()
