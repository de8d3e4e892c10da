"""S3 servers on loopback, and the two clients that drive them."""

import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

from harness.setup import BENCHMARKS, LAUNCHER, run

ACCESS_KEY = "benchmark"
SECRET_KEY = "benchmark-secret"
SMALL_HEAP = "-Xmx256m"
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Load:
    """`count` objects or parts, whose bodies follow from the bucket's name."""

    bucket: str
    count: int
    size_bytes: int
    at_once: int


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    store: Path

    @staticmethod
    def of(onefold: subprocess.Popen[str], store: Path) -> "Server":
        """Waits until it is ready."""
        ready = onefold.stdout and re.search(r"s3=http://(\S+)", onefold.stdout.readline())
        if not ready:
            raise RuntimeError("Onefold did not start")
        return Server(ready[1], onefold.pid, store)

    def drive(self, workload: str, load: Load) -> dict[str, float]:
        """Runs one of the load client's workloads, and returns its times."""
        target = [f"-address={self.address}", f"-bucket={load.bucket}"]
        shape = [f"-count={load.count}", f"-size={load.size_bytes}", f"-at-once={load.at_once}"]
        keys = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
        os.sync()
        return dict(json.loads(run(load_client(), *target, *shape, workload, env=keys)))

    def boto3_client(self, attempts: int = 5) -> Any:
        session = boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1")
        return session.client(
            "s3", endpoint_url=f"http://{self.address}", config=Config(retries={"total_max_attempts": attempts})
        )

    def delete_objects(self, bucket: str, every: int = 1) -> None:
        s3 = self.boto3_client()
        for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket):
            keys = [{"Key": entry["Key"]} for entry in page["Contents"][::every]]
            if errors := s3.delete_objects(Bucket=bucket, Delete={"Objects": keys, "Quiet": True}).get("Errors"):
                raise RuntimeError(f"not deleted: {errors[0]}")

    def collect(self, throttled: bool) -> int:
        """Has Onefold collect, without starting a JVM beside it, and returns the bytes freed."""
        return int(json.loads(self.admin("POST", f"/v1/gc?throttled={str(throttled).lower()}"))["freedBytes"])

    def admin(self, method: str, path: str) -> str:
        access = json.loads((self.store / "admin.json").read_text())
        with closing(HTTPConnection(access["url"].removeprefix("http://"))) as admin:
            admin.request(method, path, headers={"Authorization": f"Bearer {access['token']}"})
            reply = admin.getresponse()
            if reply.status != 200:
                raise RuntimeError(f"{path} failed: {reply.read()!r}")
            return reply.read().decode()

    def jcmd(self, *command: str) -> str:
        return run(Path(f"/proc/{self.pid}/exe").resolve().with_name("jcmd"), str(self.pid), *command)

    def status(self, field: str) -> int:
        return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0])

    def peak_resident_bytes(self) -> int:
        return 1024 * self.status("VmHWM")


@contextmanager
def onefold(store: Path, java_options: str | None = None) -> Iterator[Server]:
    command = [LAUNCHER, "serve", "--data", str(store), "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"]
    command += ["--gc-interval", "off", "--scrub-interval", "off"]
    env = {"ONEFOLD_ACCESS_KEY": ACCESS_KEY, "ONEFOLD_SECRET_KEY": SECRET_KEY}
    if java_options:
        env["JAVA_OPTS"] = f"{java_options} -XX:+ExitOnOutOfMemoryError"
    with running(command, env) as process:
        yield Server.of(process, store)


@contextmanager
def minio(store: Path) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    env = {"MINIO_ROOT_USER": ACCESS_KEY, "MINIO_ROOT_PASSWORD": SECRET_KEY, "HOME": str(store.parent)}
    env |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    with running(["minio", "server", "--quiet", "--address", address, str(store)], env) as process:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while status_of(address, "/minio/health/cluster") != 200:
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("MinIO did not start")
            time.sleep(0.1)
        yield Server(address, process.pid, store)


@contextmanager
def running(command: list[str], env: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    """Runs a server for the length of the block, and fails unless SIGTERM then stops it cleanly."""
    with subprocess.Popen(command, env=os.environ | env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
            process.terminate()
            if process.wait(PATIENCE_SECONDS) != 0:
                raise RuntimeError(f"{command[0]} stopped with status {process.returncode}")
        finally:
            process.kill()


def status_of(address: str, path: str) -> int | None:
    with suppress(ConnectionError):
        connection = HTTPConnection(address, timeout=PATIENCE_SECONDS)
        connection.request("GET", path, headers={"Connection": "close"})
        return connection.getresponse().status
    return None


@cache
def load_client() -> Path:
    program = BENCHMARKS / "target/load"
    run("go", "build", "-buildvcs=false", "-o", program, cwd=BENCHMARKS / "load")
    return program
