"""The sections that back folders up with whole processes."""

from functools import partial
from pathlib import Path
from typing import Any

import corpus
import more_corpora
from harness import servers
from harness.archivers import archivers
from harness.report import figure, print_table, spread, take_turns
from harness.setup import MB, Setup, content_bytes, disk_bytes


def size(setup: Setup) -> None:
    """stored size of the reference corpora, and what a second copy adds"""
    print_sizes(setup, setup.chosen_corpora or list(corpus.CORPORA))


def more(setup: Setup) -> None:
    """the same for the corpora of more_corpora.py"""
    print_sizes(setup, setup.chosen_corpora or list(more_corpora.CORPORA))


def print_sizes(setup: Setup, corpora: list[str]) -> None:
    contenders = archivers(setup)
    first_rows, again_rows = [], []
    for name in corpora:
        folder = setup.corpus(name)
        stored, added = {}, {}
        for contender, create in contenders.items():
            with setup.scratch() as home:
                archiver = create(home)
                archiver.put(folder, "first")
                stored[contender] = archiver.stored_bytes() / MB
                archiver.put(folder, "again")
                added[contender] = archiver.stored_bytes() / MB - stored[contender]
                archiver.timed_restore("again", folder)
        share = f"{stored['Onefold'] / stored['borg']:.0%}"
        first_rows.append([name, figure(content_bytes(folder) / MB), *map(figure, stored.values()), share])
        again_rows.append([name, *map(figure, added.values())])
    print_table("Stored, MB", ["corpus", "input", *contenders, "Onefold / borg"], first_rows)
    print_table("Added by a second copy, MB", ["corpus", *contenders], again_rows)


def multipart(setup: Setup) -> None:
    """stored size after boto3's default multipart upload"""
    rows = []
    for name in setup.chosen_corpora or ["releases"]:
        folder = setup.corpus(name)
        for contender, serve in [("Onefold", servers.onefold), ("MinIO", servers.minio)]:
            with setup.scratch() as home:
                stored = []
                for bucket in ["first", "again"]:
                    with serve(home / "store") as server:
                        upload_and_compare(server.boto3_client(), folder, bucket)
                    stored.append(disk_bytes(home / "store") / MB)
            rows.append([f"{name}, {contender}", figure(stored[0]), figure(stored[1] - stored[0])])
    print_table("Through boto3's multipart upload, MB", ["corpus", "stored", "added by a second copy"], rows)


def upload_and_compare(s3: Any, folder: Path, bucket: str) -> None:
    s3.create_bucket(Bucket=bucket)
    for file in sorted(folder.iterdir()):
        s3.upload_file(str(file), bucket, file.name)
        if s3.get_object(Bucket=bucket, Key=file.name)["Body"].read() != file.read_bytes():
            raise RuntimeError(f"{file} came back changed")


def speed(setup: Setup) -> None:
    """whole-process put and get"""
    contenders = archivers(setup)

    def turn(folder: Path, contender: str, _round: int) -> dict[str, float]:
        with setup.scratch() as home:
            archiver = contenders[contender](home)
            return {"put": archiver.timed_put(folder, "first"), "get": archiver.timed_restore("first", folder)}

    rows = []
    for name in setup.chosen_corpora or corpus.CORPORA:
        samples = take_turns(list(contenders), setup.rounds, partial(turn, setup.corpus(name)))
        for step in ["put", "get"]:
            rows.append([f"{step} {name}", *(spread(samples[contender][step]) for contender in contenders)])
    print_table("Whole process, seconds", ["", *contenders], rows)
