"""The section on the cloud tier, with MinIO as the cloud."""

import filecmp
import shutil
from functools import partial

import corpus
from harness import servers
from harness.archivers import Onefold, seconds_of
from harness.report import figure, print_table
from harness.servers import ACCESS_KEY, SECRET_KEY, Server
from harness.setup import LAUNCHER, MB, Setup, run


def tier(setup: Setup) -> None:
    """what each corpus takes in a cloud tier, and what a second site adds"""
    rows = []
    for name in setup.chosen_corpora or list(corpus.CORPORA):
        with setup.scratch() as home, servers.minio(home / "cloud") as cloud:
            cloud.boto3_client().create_bucket(Bucket="vault")
            folder, sizes, seconds = setup.corpus(name), [], []
            for site in ("first", "second"):
                (home / site).mkdir()
                store = Onefold(home / site)
                store.put(folder, "corpus")
                local = store.stored_bytes()
                seconds.append(
                    seconds_of(partial(run_tier, cloud, "push", site, "--data", str(store.store), "backups"))
                )
                sizes.append(bytes_in(cloud))
                shutil.rmtree(home / site)
            restored = home / "restored"
            seconds.append(seconds_of(partial(run_tier, cloud, "restore", "second", "backups/corpus/", str(restored))))
            if not all(filecmp.cmp(file, restored / file.name, shallow=False) for file in folder.iterdir()):
                raise RuntimeError(f"{name} came back changed")
        sizes_cells = [figure(local / MB), figure(sizes[0] / MB), f"{sizes[0] / local:.2f}"]
        rows.append([name, *sizes_cells, f"{sizes[1] / sizes[0] - 1:.2%}", *map(figure, seconds)])
    header = ["corpus", "store MB", "bucket MB", "times", "a second site adds", "push, s", "its push, s", "restore, s"]
    print_table("In the cloud tier", header, rows)


def run_tier(cloud: Server, action: str, site: str, *arguments: str) -> None:
    keys = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY, "AWS_EC2_METADATA_DISABLED": "true"}
    place = ["--cloud", "s3://vault/tier", "--endpoint", f"http://{cloud.address}", "--site", site]
    run(LAUNCHER, "tier", action, *place, *arguments, env=keys)


def bytes_in(cloud: Server) -> int:
    pages = cloud.boto3_client().get_paginator("list_objects_v2").paginate(Bucket="vault")
    return sum(entry["Size"] for page in pages for entry in page.get("Contents", []))
