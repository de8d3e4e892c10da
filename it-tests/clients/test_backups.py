"""Each tool backs files up and expires some. The store is collected, the server restarts, and the tool restores."""

import os
import random
import shutil
from collections.abc import Callable
from pathlib import Path

import pytest

from onefold_server import Server, assert_same_files
from secure_store import SecureStore
from tools import aws, hadoop_fs, mc, rclone, restic, s3cmd, s5cmd

# Enough for each tool to send it in parts.
LARGE_BYTES = 21 << 20
# A collection may leave dead blocks that share a file with live ones.
LEAST_FREED_BYTES = LARGE_BYTES // 2


def working_copy(files: Path, folder: Path) -> Path:
    """The files, a large one, and under expiring/ some that are going to be deleted."""
    shutil.copytree(files, folder, copy_function=os.link)
    rng = random.Random(2)
    (folder / "expiring").mkdir()
    for name in ["large", "expiring/large"]:
        (folder / name).write_bytes(rng.randbytes(LARGE_BYTES))
    for name in ["a b+c", "100%", "<é&>"]:
        (folder / "expiring" / name).write_text(name)
    return folder


@pytest.fixture
def real(real_files: Path, tmp_path: Path) -> Path:
    return working_copy(real_files, tmp_path / "files")


@pytest.fixture
def awkward(awkward_files: Path, tmp_path: Path) -> Path:
    return working_copy(awkward_files, tmp_path / "files")


@pytest.fixture
def restored(tmp_path: Path) -> Path:
    (tmp_path / "restored").mkdir()
    return tmp_path / "restored"


def leave_out(files: Path, character: str) -> None:
    """For a name that the tool itself cannot handle."""
    [file] = files.glob(f"*{character}*")
    file.unlink()


def sync_and_expire(store: SecureStore, server: Server, files: Path, sync: Callable[[], str]) -> None:
    """`sync` must make backups/files/ a mirror of the files."""
    sync()
    before = server.etags("backups")
    assert "-" in before["files/large"], "it was sent in parts"
    shutil.rmtree(files / "expiring")
    sync()
    expired = {key for key in before if key.startswith("files/expiring/")}
    assert len(expired) == 4
    assert server.etags("backups").keys() == before.keys() - expired
    store.assert_gc_frees(LEAST_FREED_BYTES)


def test_aws_cli(store: SecureStore, real: Path, restored: Path) -> None:
    sync = ["s3", "sync", "--only-show-errors", "--delete"]
    with store.serving() as server:
        aws(server, "s3", "mb", "s3://backups")
        sync_and_expire(store, server, real, lambda: aws(server, *sync, real, "s3://backups/files"))
        aws(server, *sync, "s3://backups/files", "s3://backups/copy")
        aws(server, "s3", "rm", "--only-show-errors", "--recursive", "s3://backups/files")
    with store.serving() as server:
        assert aws(server, "s3", "ls", "s3://backups").split() == ["PRE", "copy/"]
        assert aws(server, "s3", "sync", real, "s3://backups/copy") == "", "nothing is sent twice"
        aws(server, *sync, "s3://backups/copy", restored)
        aws(server, "s3", "rb", "--force", "s3://backups")
        assert aws(server, "s3", "ls") == ""
    assert_same_files(real, restored)


def test_rclone(store: SecureStore, real: Path, restored: Path) -> None:
    remote = "onefold:backups/files"
    with store.serving() as server:
        sync_and_expire(store, server, real, lambda: rclone(server, "sync", "--s3-upload-cutoff=20M", real, remote))
    with store.serving() as server:
        report = rclone(server, "check", real, remote)
        assert "0 differences found" in report
        assert "could not be checked" not in report
        rclone(server, "sync", remote, restored)
        rclone(server, "purge", "onefold:backups")
        assert server.boto3().list_buckets()["Buckets"] == []
    assert_same_files(real, restored)


def test_restic(store: SecureStore, real: Path, restored: Path) -> None:
    with store.serving() as server:
        restic(server, "init")
        restic(server, "backup", ".", cwd=real)
        shutil.rmtree(real / "expiring")
        restic(server, "backup", ".", cwd=real)
        restic(server, "forget", "--keep-last=1", "--prune", "--max-unused=0")
        assert sum(key.startswith("snapshots/") for key in server.etags("restic")) == 1
        store.assert_gc_frees(LEAST_FREED_BYTES)
    with store.serving() as server:
        restic(server, "check", "--read-data")
        restic(server, "restore", "latest", "--target", restored)
    assert_same_files(real, restored)


def test_s5cmd(store: SecureStore, awkward: Path, restored: Path) -> None:
    leave_out(awkward, "\n")
    sync = ["sync", "--delete", "--part-size=8", f"{awkward}/", "s3://backups/files/"]
    # Its 256 workers may dial once for each file, faster than the handshakes end. This heap admits that many.
    with store.serving(heap="1g") as server:
        s5cmd(server, "mb", "s3://backups")
        sync_and_expire(store, server, awkward, lambda: s5cmd(server, *sync))
    with store.serving(heap="1g") as server:
        s5cmd(server, "sync", "s3://backups/files/*", f"{restored}/")
    assert_same_files(awkward, restored)


def test_s3cmd(store: SecureStore, awkward: Path, restored: Path) -> None:
    leave_out(awkward, "\n")
    sync = ["sync", "--delete-removed", f"{awkward}/", "s3://backups/files/"]
    with store.serving() as server:
        s3cmd(server, "mb", "s3://backups")
        sync_and_expire(store, server, awkward, lambda: s3cmd(server, *sync))
    with store.serving() as server:
        s3cmd(server, "sync", "s3://backups/files/", f"{restored}/")
    assert_same_files(awkward, restored)


def test_mc(store: SecureStore, awkward: Path, restored: Path) -> None:
    remote = "onefold/backups/files"
    with store.serving() as server:
        mc(server, "mb", "onefold/backups")
        sync_and_expire(
            store, server, awkward, lambda: mc(server, "mirror", "--overwrite", "--remove", awkward, remote)
        )
    with store.serving() as server:
        mc(server, "mirror", remote, restored)
    assert_same_files(awkward, restored)


def test_hadoop(store: SecureStore, awkward: Path, restored: Path) -> None:
    leave_out(awkward, ":")
    shutil.rmtree(awkward / "many")
    with store.serving() as server:
        server.boto3().create_bucket(Bucket="backups")
        hadoop_fs(server, "-put", "-d", awkward, "s3a://backups/incoming")
        assert "-" in server.etags("backups")["incoming/large"], "it was sent in parts"
        hadoop_fs(server, "-mv", "s3a://backups/incoming", "s3a://backups/files")
        assert "s3a://backups/files/expiring/a b+c" in hadoop_fs(server, "-ls", "-R", "s3a://backups/")
        hadoop_fs(server, "-rm", "-r", "s3a://backups/files/expiring")
        assert not [key for key in server.etags("backups") if key.startswith(("incoming", "files/expiring"))]
        store.assert_gc_frees(LEAST_FREED_BYTES)
    with store.serving() as server:
        hadoop_fs(server, "-get", "s3a://backups/files", restored)
    shutil.rmtree(awkward / "expiring")
    assert_same_files(awkward, restored / "files")
