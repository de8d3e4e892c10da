"""The sections that run several nodes on this machine."""

import os
import random
import signal
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from botocore.exceptions import ClientError

import corpus
from harness import servers
from harness.clusters import Cluster, cluster
from harness.rates import take_rates
from harness.report import figure, print_side_by_side, print_table, spread
from harness.servers import PATIENCE_SECONDS, Load, Server
from harness.setup import KIB, MB, MIB, Setup, disk_bytes

GB = 1000 * MB
# Idle nodes seal their small packs, and then empty their index's log.
SETTLING_SECONDS = 20


def size(setup: Setup) -> None:
    """what three nodes at 2+1 store, and send for a repeated upload"""
    body = random.Random(1).randbytes(48 * MIB)
    with setup.scratch() as home, cluster(home, 3) as nodes:
        nodes.nodes[0].boto3_client().create_bucket(Bucket="same")
        empty, rows = nodes.disk_bytes(), []
        for number, node in enumerate(nodes.nodes):
            sent = work_during(
                nodes, partial(node.boto3_client().put_object, Bucket="same", Key=str(number), Body=body)
            )
            grown = (nodes.disk_bytes() - empty) / len(body)
            rows.append(
                [f"node {number + 1}", f"{grown:.3f}", f"{sum(each['bytes'] for each in sent) / len(body):.2%}"]
            )
    print_table("The same 48 MiB through each node", ["through", "the folders have grown by, times", "sent"], rows)

    rows = []
    for name in setup.chosen_corpora or ([] if setup.quick else list(corpus.CORPORA)):
        with setup.scratch() as home:
            with servers.onefold(home / "alone") as alone:
                upload_in_turn([alone], setup.corpus(name))
            with cluster(home, 3) as nodes:
                upload_in_turn(nodes.nodes, setup.corpus(name))
                at_once = nodes.disk_bytes()
                time.sleep(SETTLING_SECONDS)
                idle = nodes.disk_bytes()
                nodes.stop()
                stopped = nodes.disk_bytes()
            one = disk_bytes(home / "alone")
        rows.append([name, figure(one / MB), *(f"{three / one:.2f}" for three in (at_once, idle, stopped))])
    print_table(
        "Stored at 2+1, times one node", ["corpus", "one node, MB", "right after the upload", "idle", "stopped"], rows
    )


def upload_in_turn(nodes: list[Server], folder: Path) -> None:
    """Each file goes in through the next node, and is read back through the one after."""
    clients = [node.boto3_client() for node in nodes]
    clients[0].create_bucket(Bucket="corpus")
    for number, file in enumerate(sorted(folder.iterdir())):
        content = file.read_bytes()
        clients[number % len(clients)].put_object(Bucket="corpus", Key=file.name, Body=content)
        if clients[(number + 1) % len(clients)].get_object(Bucket="corpus", Key=file.name)["Body"].read() != content:
            raise RuntimeError(f"{file} came back changed")


def speed(setup: Setup) -> None:
    """three nodes beside one, and how soon writes resume when the leader is killed"""
    large_count, small_count = (1, 100) if setup.quick else (4, 2_000)
    loads = [Load("large", large_count, 128 * MIB, at_once=1), Load("small", small_count, 4 * KIB, at_once=64)]
    with setup.scratch() as home, servers.onefold(home / "alone") as alone, cluster(home, 3) as nodes:
        contenders = {"three nodes": nodes.nodes[0], "one node": alone}
        print_side_by_side("Through one node of three", take_rates(contenders, setup.rounds, loads))
        pauses = [pause_after_killing_the_leader(nodes)]
    for _ in range(setup.rounds - 1):
        with setup.scratch() as home, cluster(home, 3) as nodes:
            pauses.append(pause_after_killing_the_leader(nodes))
    print_table("After the leader is killed", ["", "seconds"], [["until a PUT succeeds", spread(pauses)]])


def pause_after_killing_the_leader(nodes: Cluster) -> float:
    leader = nodes.leader()
    leader.boto3_client().create_bucket(Bucket="failover")
    leader.boto3_client().put_object(Bucket="failover", Key="before", Body=b"")
    survivor = next(node for node in nodes.nodes if node != leader).boto3_client(attempts=1)
    body = random.Random(2).randbytes(2 * MIB)
    os.kill(leader.pid, signal.SIGKILL)
    start = time.monotonic()
    while True:
        try:
            survivor.put_object(Bucket="failover", Key="after", Body=body)
            return time.monotonic() - start
        except ClientError as error:
            if (
                error.response["ResponseMetadata"]["HTTPStatusCode"] != 503
                or time.monotonic() > start + PATIENCE_SECONDS
            ):
                raise


def cost(setup: Setup) -> None:
    """each node's CPU time, messages and Raft entries for a gigabyte, at 3, 5 and 8 nodes"""
    busy, idle = zip(*(cost_rows(setup, count) for count in ([3] if setup.quick else [3, 5, 8])), strict=True)
    header = ["nodes", "CPU seconds: all", "a node", "the busiest", "messages: all", "a node", "the busiest"]
    header += ["MB sent", "Raft entries"]
    print_table("For each GB of new 8 MiB objects, one stream into every node", header, busy)
    print_table("For each idle second", header, idle)


def cost_rows(setup: Setup, count: int) -> tuple[list[str], list[str]]:
    """For a gigabyte, and for an idle second."""
    objects, seconds = (6, 1) if setup.quick else (120, 10)
    with setup.scratch() as home, cluster(home, count, "-Xmx1g") as nodes:
        for warm_up in range(0 if setup.quick else 2):
            upload_through_all(nodes, f"warm-{warm_up}", objects // count)
        busy = work_during(nodes, partial(upload_through_all, nodes, "measured", objects // count))
        time.sleep(seconds)
        idle = work_during(nodes, partial(time.sleep, seconds))
    return [str(count), *cost_cells(busy, objects * 8 * MIB / GB)], [str(count), *cost_cells(idle, seconds)]


def upload_through_all(nodes: Cluster, prefix: str, objects_each: int) -> None:
    with ThreadPoolExecutor(len(nodes.nodes)) as threads:
        uploads = [
            threads.submit(node.drive, "put", Load(f"{prefix}-{number}", objects_each, 8 * MIB, at_once=1))
            for number, node in enumerate(nodes.nodes)
        ]
        for upload in uploads:
            upload.result()


def work_during(nodes: Cluster, action: Callable[[], object]) -> list[dict[str, float]]:
    before = nodes.work()
    action()
    return [{name: now[name] - then[name] for name in now} for then, now in zip(before, nodes.work(), strict=True)]


def cost_cells(work: list[dict[str, float]], amount: float) -> list[str]:
    columns = {name: [node[name] / amount for node in work] for name in work[0]}
    cells = [summary(columns[name]) for name in ["cpu_seconds", "messages"] for summary in (sum, statistics.fmean, max)]
    return [figure(cell) for cell in [*cells, sum(columns["bytes"]) / MB, max(columns["entries"])]]
