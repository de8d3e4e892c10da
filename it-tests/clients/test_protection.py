"""What guards a backup, as real tools use it: versions, locks, policies and customers' keys. Also old signatures."""

import json
import random
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from onefold_server import Server, assert_same_files
from secure_store import SecureStore
from tools import aws, mc, rclone, s3cmd


@pytest.fixture(scope="module")
def store(tmp_path_factory: pytest.TempPathFactory) -> SecureStore:
    return SecureStore.create(tmp_path_factory.mktemp("protection"))


@pytest.fixture(scope="module")
def server(store: SecureStore) -> Iterator[Server]:
    with store.serving() as server:
        yield server


@pytest.fixture
def files(tmp_path: Path) -> Path:
    (tmp_path / "files/a folder").mkdir(parents=True)
    rng = random.Random(3)
    for name, size_bytes in {"large": 16 << 20, "empty": 0, "a folder/é+%&": 1000}.items():
        (tmp_path / "files" / name).write_bytes(rng.randbytes(size_bytes))
    return tmp_path / "files"


def test_rclone_restores_an_earlier_state(store: SecureStore, server: Server, files: Path, tmp_path: Path) -> None:
    rclone(server, "mkdir", "onefold:versioned")
    rclone(server, "backend", "versioning", "onefold:versioned", "Enabled")
    rclone(server, "sync", files, "onefold:versioned")
    earlier = datetime.now(UTC).isoformat()
    # Versions have their times in whole seconds.
    time.sleep(1)
    later = shutil.copytree(files, tmp_path / "later")
    (later / "large").write_text("overwritten")
    (later / "a folder/é+%&").rename(later / "a folder/renamed")
    rclone(server, "sync", later, "onefold:versioned")
    store.onefold("gc")

    rclone(server, "sync", "--s3-version-at", earlier, "onefold:versioned", tmp_path / "then")
    rclone(server, "sync", "onefold:versioned", tmp_path / "now")
    assert_same_files(files, tmp_path / "then")
    assert_same_files(later, tmp_path / "now")


def test_mc_cannot_delete_what_is_locked(store: SecureStore, server: Server, files: Path, tmp_path: Path) -> None:
    mc(server, "mb", "--with-lock", "onefold/locked")
    mc(server, "retention", "set", "--default", "compliance", "30d", "onefold/locked")
    mc(server, "mirror", files, "onefold/locked")
    assert json.loads(mc(server, "retention", "info", "--json", "onefold/locked/large"))["mode"] == "COMPLIANCE"

    with pytest.raises(AssertionError, match="Failed to remove .* is under"):
        mc(server, "rm", "--recursive", "--force", "--versions", "--bypass", "onefold/locked")
    store.onefold("gc")

    mc(server, "mirror", "onefold/locked", tmp_path / "restored")
    assert_same_files(files, tmp_path / "restored")


def test_a_second_user_may_do_what_a_policy_allows(
    store: SecureStore, server: Server, files: Path, tmp_path: Path
) -> None:
    user = store.onefold("user", "add", "reader")
    reader = replace(server, access_key=user["accessKey"], secret_key=user["secretKey"])
    aws(server, "s3", "mb", "s3://shared")
    aws(server, "s3", "sync", files, "s3://shared")
    with pytest.raises(AssertionError, match="AccessDenied"):
        aws(reader, "s3", "sync", "s3://shared", tmp_path / "restored")

    statement = {
        "Effect": "Allow",
        "Principal": {"AWS": "arn:aws:iam:::user/reader"},
        "Action": ["s3:ListBucket", "s3:GetObject"],
        "Resource": ["arn:aws:s3:::shared", "arn:aws:s3:::shared/*"],
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    aws(server, "s3api", "put-bucket-policy", "--bucket", "shared", "--policy", policy)

    aws(reader, "s3", "sync", "s3://shared", tmp_path / "restored")
    assert_same_files(files, tmp_path / "restored")
    with pytest.raises(AssertionError, match="AccessDenied"):
        aws(reader, "s3", "rm", "s3://shared/large")


def test_aws_cli_needs_the_customers_key_to_restore(server: Server, files: Path, tmp_path: Path) -> None:
    def with_key(seed: int) -> list[str]:
        (tmp_path / "key").write_bytes(random.Random(seed).randbytes(32))
        return ["--sse-c", "AES256", "--sse-c-key", f"fileb://{tmp_path}/key"]

    aws(server, "s3", "mb", "s3://sealed")
    aws(server, "s3", "sync", *with_key(1), files, "s3://sealed")
    with pytest.raises(AssertionError, match="An error occurred"):
        aws(server, "s3", "sync", "s3://sealed", tmp_path / "refused")
    with pytest.raises(AssertionError, match="An error occurred"):
        aws(server, "s3", "sync", *with_key(2), "s3://sealed", tmp_path / "refused")
    assert not any(map(Path.is_file, (tmp_path / "refused").rglob("*")))

    aws(server, "s3", "sync", *with_key(1), "s3://sealed", tmp_path / "restored")
    assert_same_files(files, tmp_path / "restored")


def test_s3cmd_with_signature_version_2(server: Server, files: Path, tmp_path: Path) -> None:
    def with_version_2(*arguments: str) -> None:
        printed = s3cmd(server, "--signature-v2", "--debug", *arguments)
        assert "Using signature v2" in printed
        assert "Using signature v4" not in printed, "s3cmd changes to it if the server asks"

    with_version_2("mb", "s3://legacy")
    with_version_2("sync", f"{files}/", "s3://legacy/")
    (files / "empty").unlink()
    with_version_2("sync", "--delete-removed", f"{files}/", "s3://legacy/")
    with_version_2("sync", "s3://legacy/", f"{tmp_path}/restored/")
    assert_same_files(files, tmp_path / "restored")
