"""boto3 over plain HTTP, on a store that is not encrypted."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from onefold_server import LAUNCHER, Server, assert_same_files, run, serving


def test_boto3(real_files: Path, tmp_path: Path) -> None:
    with serving(tmp_path / "store") as server:
        upload_with_boto3(server, real_files)
    with serving(tmp_path / "store") as server:
        download_with_boto3(server, tmp_path / "restored")
    assert_same_files(real_files, tmp_path / "restored")


def test_jdk_21_and_the_default_jdk_read_what_the_other_wrote(awkward_files: Path, tmp_path: Path) -> None:
    jdk21, store = os.environ["TEST_JDK21"], tmp_path / "store"
    run(LAUNCHER, "put", "--data", store, awkward_files, "command/")
    with serving(store, java_home=jdk21) as server:
        assert run(Path(f"/proc/{server.pid}/exe").resolve(), "--version").startswith("openjdk 21")
        upload_with_boto3(server, awkward_files)
    run(LAUNCHER, "get", "--data", store, "command/", tmp_path / "on-21", env=os.environ | {"JAVA_HOME": jdk21})
    run(LAUNCHER, "get", "--data", store, "boto3/", tmp_path / "on-default")
    assert_same_files(awkward_files, tmp_path / "on-21")
    assert_same_files(awkward_files, tmp_path / "on-default")


def upload_with_boto3(server: Server, folder: Path) -> None:
    s3 = server.boto3()
    s3.create_bucket(Bucket="boto3")

    def upload(file: Path) -> None:
        s3.upload_file(str(file), "boto3", str(file.relative_to(folder)))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(upload, filter(Path.is_file, folder.rglob("*"))))


def download_with_boto3(server: Server, folder: Path) -> None:
    s3 = server.boto3()
    for entry in s3.get_paginator("list_objects_v2").paginate(Bucket="boto3").search("Contents"):
        file = folder / entry["Key"]
        file.parent.mkdir(parents=True, exist_ok=True)
        s3.download_file("boto3", entry["Key"], str(file))
