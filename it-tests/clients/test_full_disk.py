"""A real file system that runs out of room."""

import errno
import json
import random
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from botocore.exceptions import ClientError

from onefold_server import LAUNCHER, PATIENCE_SECONDS, run, serving

MIB = 1 << 20
EARLIER = random.Random(1).randbytes(3 * MIB)


@pytest.fixture
def disk(tmp_path: Path) -> Iterator[Path]:
    """Mounting needs root. Without it these tests fail, since a skip would pass for a check."""
    run("mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", tmp_path)
    yield tmp_path
    run("umount", tmp_path)


def fill(disk: Path, room_bytes: int) -> Path:
    ballast = disk / "ballast"
    with open(ballast, "wb", buffering=0) as file:
        with pytest.raises(OSError) as full:
            for _ in range(1024):
                file.write(bytes(MIB))
        assert full.value.errno == errno.ENOSPC
        file.truncate(file.tell() - room_bytes)
    return ballast


def content(s3: Any, key: str) -> bytes:
    return bytes(s3.get_object(Bucket="full", Key=key)["Body"].read())


@pytest.mark.parametrize(
    ("room_bytes", "size_bytes"), [(0, 100_000), (0, 20 * MIB), (10 * MIB, 40 * MIB)], ids=["small", "large", "midway"]
)
@pytest.mark.parametrize("stop_while_full", [False, True], ids=["room-made-while-running", "stopped-while-full"])
def test_a_put_fails_cleanly_and_works_once_there_is_room(
    disk: Path, room_bytes: int, size_bytes: int, stop_while_full: bool
) -> None:
    later = random.Random(2).randbytes(size_bytes)
    with serving(disk / "store") as server:
        s3 = server.boto3()
        s3.create_bucket(Bucket="full")
        s3.put_object(Bucket="full", Key="key", Body=EARLIER)
        ballast = fill(disk, room_bytes)
        for key in ["key", "new"]:
            with pytest.raises(ClientError) as refusal:
                s3.put_object(Bucket="full", Key=key, Body=later)
            assert refusal.value.response["ResponseMetadata"]["HTTPStatusCode"] == 507
        assert content(s3, "key") == EARLIER
        if not stop_while_full:
            ballast.unlink()
            s3.put_object(Bucket="full", Key="retried", Body=later)

    ballast.unlink(missing_ok=True)
    with serving(disk / "store") as server:
        s3 = server.boto3()
        if stop_while_full:
            s3.put_object(Bucket="full", Key="retried", Body=later)
        assert [entry["Key"] for entry in s3.list_objects_v2(Bucket="full")["Contents"]] == ["key", "retried"]
        assert content(s3, "key") == EARLIER
        assert content(s3, "retried") == later


@pytest.mark.parametrize("room_bytes", [10 * MIB, 0])
def test_the_put_command_names_the_cause_and_keeps_the_earlier_object(disk: Path, room_bytes: int) -> None:
    def onefold(*arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([LAUNCHER, *arguments, "--data", disk / "store"], input=given, capture_output=True)

    later = random.Random(2).randbytes(40 * MIB)
    onefold("put", "-", "full/key", given=EARLIER).check_returncode()
    ballast = fill(disk, room_bytes)
    refused = onefold("put", "-", "full/key", given=later)
    assert refused.returncode == 1
    assert re.fullmatch(rb"onefold: .*(full|No space).*\n", refused.stderr), refused.stderr
    restored = onefold("get", "full/key", "-")
    assert restored.stdout == EARLIER, restored.stderr
    ballast.unlink()
    onefold("put", "-", "full/key", given=later).check_returncode()
    assert onefold("get", "full/key", "-").stdout == later


def key_of(number: int) -> str:
    return f"{number // 8}/{number}"


def body(number: int) -> bytes:
    return random.Random(number).randbytes(8 * MIB)


def put_unless_full(s3: Any, number: int) -> bool:
    try:
        s3.put_object(Bucket="full", Key=key_of(number), Body=body(number))
    except ClientError as refusal:
        assert refusal.response["ResponseMetadata"]["HTTPStatusCode"] == 507
        return False
    return True


def fill_with_objects(s3: Any) -> int:
    s3.create_bucket(Bucket="full")
    count = next(number for number in range(64) if not put_unless_full(s3, number))
    assert count > 16
    return count


@pytest.mark.parametrize("through_server", [True, False], ids=["through-the-server", "offline"])
def test_deleting_and_gc_free_a_disk_that_the_store_has_filled(disk: Path, through_server: bool) -> None:
    def delete_and_collect() -> None:
        run(LAUNCHER, "rm", "--recursive", "full/0/", "--data", disk / "store")
        assert json.loads(run(LAUNCHER, "gc", "--json", "--data", disk / "store"))["freedBytes"] > 60 * MIB

    with serving(disk / "store", options=["--gc-interval", "off"]) as server:
        count = fill_with_objects(server.boto3())
        if through_server:
            delete_and_collect()
            assert put_unless_full(server.boto3(), count)
    if not through_server:
        delete_and_collect()

    with serving(disk / "store") as server:
        s3 = server.boto3()
        assert put_unless_full(s3, count + 1)
        assert all(content(s3, key_of(number)) == body(number) for number in [*range(8, count), count + 1])
    run(LAUNCHER, "verify", "--data", disk / "store")


def test_a_full_server_collects_by_itself_after_a_delete(disk: Path) -> None:
    with serving(disk / "store") as server:
        s3 = server.boto3()
        count = fill_with_objects(s3)
        s3.delete_objects(Bucket="full", Delete={"Objects": [{"Key": key_of(number)} for number in range(8)]})
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not put_unless_full(s3, count):
            assert time.monotonic() < deadline, "the disk is still full"
            time.sleep(0.5)
        assert content(s3, key_of(count)) == body(count)
