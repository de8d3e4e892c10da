"""The cloud tier against a real MinIO, and its jobs on a real Spark."""

import json
import os
import random
import re
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import boto3
import pytest

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = str(ROOT / "bin/onefold")
JDK = os.environ["TEST_JDK"]
ACCESS_KEY, SECRET_KEY = "cloud-access-key", "cloud-secret-key"
ENV = os.environ | {
    "JAVA_HOME": JDK,
    "AWS_ACCESS_KEY_ID": ACCESS_KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
    "AWS_EC2_METADATA_DISABLED": "true",
}


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    home = tmp_path_factory.mktemp("minio")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    env = ENV | {"MINIO_ROOT_USER": ACCESS_KEY, "MINIO_ROOT_PASSWORD": SECRET_KEY, "HOME": str(home)}
    env |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    with subprocess.Popen(["minio", "server", "--quiet", "--address", address, home / "data"], env=env) as minio:
        try:
            wait_until(lambda: answers(f"http://{address}/minio/health/cluster"))
            yield f"http://{address}"
        finally:
            minio.kill()


def answers(url: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(url, timeout=10):
        return True
    return False


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_modules_own_tests_pass_against_minio(endpoint: str) -> None:
    command = ["mvn", "-B", "-ntp", "-q", "-pl", "tiering", "-am", "test", f"-Dtier.endpoint={endpoint}"]
    only = ["-Dtest=" + ",".join(f"io.onefold.tiering.{name}Test" for name in ("Push", "Crash", "Race", "Damage"))]
    subprocess.run([*command, *only, "-Dsurefire.failIfNoSpecifiedTests=false"], cwd=ROOT, env=ENV, check=True)
    assert client_of(endpoint).list_buckets()["Buckets"]


def client_of(endpoint: str) -> Any:
    return boto3.Session(ACCESS_KEY, SECRET_KEY, region_name="us-east-1").client("s3", endpoint_url=endpoint)


def onefold(*arguments: str | Path) -> bytes:
    return subprocess.run([LAUNCHER, *arguments], env=ENV, check=True, stdout=subprocess.PIPE).stdout


def spark(home: Path, *arguments: str) -> Any:
    """Runs a job, kills an executor that holds a step's output, and returns the report."""
    (home / "RELEASE").touch()
    with suppress(FileExistsError):
        (home / "jars").symlink_to(os.environ["TEST_SPARK_JARS"])
    env = ENV | {"SPARK_HOME": str(home), "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_IP": "127.0.0.1"}
    submit = ["org.apache.spark.deploy.SparkSubmit", "--master", "local-cluster[2,1,1024]"]
    submit += ["--conf", "spark.ui.enabled=false", "--conf", "spark.master.rest.enabled=false"]
    submit += ["--conf", "spark.scheduler.minRegisteredResourcesRatio=1", "--conf", f"spark.local.dir={home}"]
    # What Spark's own scripts do: its launcher prints the command, with the options that this Java needs.
    launcher = [f"{JDK}/bin/java", "-cp", f"{home}/jars/*", "org.apache.spark.launcher.Main"]
    job = [str(ROOT / "tiering/spark/target/onefold-spark.jar"), *arguments, "--partition-blocks", "100"]
    printed = subprocess.run([*launcher, *submit, *job], env=env, check=True, stdout=subprocess.PIPE).stdout
    command = [word.strip() for word in printed.split(b"\0") if word.strip()]
    log = []
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as driver:
        try:
            assert driver.stdout and driver.stderr
            for line in driver.stderr:
                log.append(line)
                if "Step 3 has ended" in line and "killed" not in log:
                    os.kill(executors_of(driver.pid)[0], signal.SIGKILL)
                    log.append("killed")
            assert driver.wait() == 0, "".join(log[-60:])
            assert re.search("Lost executor|Executor lost", "".join(log))
            return json.loads(driver.stdout.read().splitlines()[-1])
        finally:
            driver.terminate()


def executors_of(driver: int) -> list[int]:
    children = subprocess.run(
        ["pgrep", "--parent", str(driver), "--full", "ExecutorBackend"], capture_output=True, check=True
    )
    return [int(pid) for pid in children.stdout.split()]


def test_spark_gives_the_same_result_though_an_executor_is_killed(endpoint: str, tmp_path: Path) -> None:
    chance = random.Random(1)
    source = tmp_path / "source"
    source.mkdir()
    night = bytearray(chance.randbytes(20 << 20))
    for number in range(3):
        (source / f"night{number}").write_bytes(night)
        for _ in range(100):
            night[chance.randrange(len(night))] ^= 1
    (source / "gone").write_bytes(chance.randbytes(8 << 20))
    store = ["--data", str(tmp_path / "store")]
    onefold("put", source, "backups/", *store)

    s3 = client_of(endpoint)
    s3.create_bucket(Bucket="vault")

    def objects(prefix: str) -> dict[str, str]:
        listed = s3.list_objects_v2(Bucket="vault", Prefix=prefix).get("Contents", [])
        return {entry["Key"].removeprefix(prefix): entry["ETag"] for entry in listed}

    def cloud(name: str) -> list[str]:
        return ["--cloud", f"s3://vault/{name}", "--endpoint", endpoint]

    def batch(name: str, run: Callable[[], Any]) -> Any:
        command = [
            LAUNCHER,
            "tier",
            "push",
            *cloud(name),
            "--site",
            "paris",
            "--no-batch",
            "backups",
            *store,
        ]
        with subprocess.Popen(command, env=ENV) as push:
            try:
                wait_until(lambda: any(key.endswith("/offered") for key in objects(f"{name}/inbox/")))
                report = run()
                assert push.wait(120) == 0
            finally:
                push.kill()
        onefold("tier", "rm", *cloud(name), "--site", "paris", "backups/gone")
        return report

    def recipes(name: str) -> dict[str, str]:
        return {key: tag for key, tag in objects(f"{name}/").items() if re.search("^data/|/recipe-|/catalog-", key)}

    # Two copies of one tier, so that equal contents are equal bytes.
    onefold("tier", "push", *cloud("here"), "--site", "paris", "backups/night0", *store)
    for key in objects("here/"):
        s3.copy_object(Bucket="vault", Key=f"spark/{key}", CopySource=f"vault/here/{key}")

    here = batch("here", lambda: json.loads(onefold("tier", "batch", *cloud("here"), "--json")))
    assert batch("spark", lambda: spark(tmp_path, "batch", *cloud("spark"))) == here
    assert here["readyFiles"] == 3
    assert objects("spark/data/") == objects("here/data/")

    here = json.loads(onefold("tier", "gc", *cloud("here"), "--days=365", "--json"))
    assert spark(tmp_path, "gc", *cloud("spark"), "--days=365") == here
    assert here["rewrittenContainers"] == 1
    assert recipes("spark") == recipes("here")
    onefold("tier", "restore", *cloud("spark"), "--site", "paris", "backups/", tmp_path / "back")
    assert {file.name: file.read_bytes() for file in (tmp_path / "back").iterdir()} == {
        file.name: file.read_bytes() for file in source.glob("night*")
    }
