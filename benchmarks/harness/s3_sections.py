"""The sections that put a server under load."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from harness import servers
from harness.rates import take_rates
from harness.report import figure, print_side_by_side, print_table, take_turns
from harness.servers import Load, Server
from harness.setup import BENCHMARKS, KIB, MB, MIB, Setup, disk_bytes, run


def s3(setup: Setup) -> None:
    """PUT and GET of large and small objects beside MinIO"""
    large_count, small_count = (8, 500) if setup.quick else (96, 10_000)
    loads = [Load("large", large_count, 8 * MIB, at_once=4), Load("small", small_count, 4 * KIB, at_once=64)]
    with both_servers(setup) as contenders:
        print_side_by_side("S3", take_rates(contenders, setup.rounds, loads))


def listing(setup: Setup) -> None:
    """listing 40,000 keys beside MinIO"""
    load = Load("listing", 2_500 if setup.quick else 40_000, KIB, at_once=64)
    with both_servers(setup) as contenders:
        for server in contenders.values():
            server.drive("fill", load)

        def turn(contender: str, _round: int) -> dict[str, float]:
            rate = load.count / contenders[contender].drive("list", load)["seconds"]
            return {f"list {load.count:,} keys, keys a second": rate}

        print_side_by_side("Listing", take_turns(list(contenders), setup.rounds, turn))


def large(setup: Setup) -> None:
    """a 20 GB object in a 256 MB heap"""
    load = Load("large", 4 if setup.quick else 300, 64 * MIB, at_once=4)
    size_mb = load.count * load.size_bytes / MB
    workloads = {"multipart PUT, MB/s": "put-multipart", "GET, MB/s": "get-multipart"}
    print_in_small_heap(setup, f"One object of {size_mb / 1000:.1f} GB", load, workloads, amount=size_mb)


def keys(setup: Setup) -> None:
    """a million keys in a 256 MB heap"""
    load = Load("keys", 10_000 if setup.quick else 1_000_000, KIB, at_once=64)
    workloads = {"PUT, a second": "fill", "list, keys a second": "list", "GET, a second": "read"}
    print_in_small_heap(setup, f"{load.count:,} keys of 1 KiB", load, workloads, amount=load.count)


def scale(setup: Setup) -> None:
    """listings and small PUTs among 10 million keys"""
    few, many = 10_000, 100_000 if setup.quick else 10_000_000
    # Enough to fill all the sorted runs, so that the time includes merging them into the tree.
    load = Load("keys", many // 10, KIB, at_once=64)
    with setup.scratch() as home:
        results = home / "results.json"
        parameters = ["-p", f"keys={few},{many}", "-p", f"'folder={home}'"]
        run(BENCHMARKS / "jmh", "Listing", *parameters, "-rf", "json", "-rff", f"'{results}'")
        pages: dict[str, dict[int, float]] = {}
        for row in json.loads(results.read_text()):
            times = pages.setdefault(row["benchmark"].split(".")[-1], {})
            times[int(row["params"]["keys"])] = row["primaryMetric"]["score"]
        rates = []
        for store in (home / "empty", home / f"keys-{many}"):
            with servers.onefold(store) as server:
                rates.append(load.count / server.drive("fill", load)["seconds"])
    rows = [[name, figure(ms[few]), figure(ms[many]), figure(ms[many] / ms[few])] for name, ms in pages.items()]
    print_table("A page of 1,000 keys, ms", ["", f"{few:,} keys", f"{many:,} keys", "times as long"], rows)
    row = [figure(rates[0]), figure(rates[1]), figure(rates[1] / rates[0])]
    print_table(f"{load.count:,} PUTs of 1 KiB, a second", ["empty store", f"{many:,} keys", "share"], [row])


def print_in_small_heap(setup: Setup, title: str, load: Load, workloads: dict[str, str], amount: float) -> None:
    """Each workload gets a new server process, so what it reads comes from the store."""
    rows = []
    with setup.scratch() as home:
        for label, workload in workloads.items():
            with servers.onefold(home / "store", servers.SMALL_HEAP) as server:
                rate = amount / server.drive(workload, load)["seconds"]
                resident_mb = server.peak_resident_bytes() / MB
            rows.append([label, figure(rate), figure(resident_mb), figure(disk_bytes(home / "store") / MB)])
    print_table(f"{title} with {servers.SMALL_HEAP}", ["", "rate", "peak resident MB", "stored MB"], rows)


@contextmanager
def both_servers(setup: Setup) -> Iterator[dict[str, Server]]:
    with setup.scratch() as home, servers.onefold(home / "onefold") as ours, servers.minio(home / "minio") as theirs:
        yield {"Onefold": ours, "MinIO": theirs}
