"""Where the processor's time goes, by async-profiler, which also sees the kernel, native code and the JVM itself."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from harness import servers
from harness.report import figure, print_table
from harness.servers import Load, Server
from harness.setup import BENCHMARKS, KIB, LAUNCHER, MIB, Setup, run

PROFILER = "tools.profiler:async-profiler:4.1"
INTERVAL_MS = 2

# A sample belongs to the stage of its innermost frame that names one. The first three cannot be avoided.
STAGES = {
    "SHA-256": r"Sha256|sha256_|provider/SHA2",
    "MD5": r"StreamMd5|md5_|provider/MD5",
    "zstd": r"luben/zstd|^ZSTD_|^HUF_",
    "CRC32C": r"CRC32C",
    "cuts, sketches and probes": r"internal/(cut|scan)/|Sketcher|Compressibility",
    "index": r"rocksdb|internal/index/",
    "files": r"internal/device/|FileChannelImpl|FileDispatcher",
    "sockets and HTTP": r"io/netty/|s3/internal/http/",
    "S3 and objects": r"io/onefold/(s3|objects)/",
    "the rest of the engine": r"io/onefold/core/",
    "compiling": r"CompileBroker",
    "collecting garbage": r"WorkerThread::run|VMThread::run|ConcurrentGCThread",
}
UNAVOIDABLE = list(STAGES)[:3]
OTHER = "starting, and all else"


def stages(setup: Setup) -> None:
    """each stage's share of the processor's time"""
    columns = {}
    with setup.scratch() as home:
        for name in setup.chosen_corpora or ([] if setup.quick else ["releases", "database", "random"]):
            store = f"--data={home / name}"
            columns[f"put {name}"] = of_command("put", store, setup.corpus(name), "backups/")
            with setup.scratch() as restored:
                columns[f"get {name}"] = of_command("get", store, "backups/", restored)
        large = Load("large", 4 if setup.quick else 96, 8 * MIB, at_once=4)
        small = Load("small", 200 if setup.quick else 20_000, 4 * KIB, at_once=64)
        with servers.onefold(home / "served") as server:
            for size, load in [("8 MiB", large), ("4 KiB", small)]:
                for number in range(setup.rounds):
                    server.drive("rates", replace(load, bucket=f"{load.bucket}-{number}"))
                columns[f"PUT {size}"] = of_server(server, partial(server.drive, "fill", load))
                columns[f"GET {size}"] = of_server(server, partial(server.drive, "read", load))
    rows = [[stage, *(f"{got[stage] / got.total():.0%}" for got in columns.values())] for stage in [*STAGES, OTHER]]
    rows.append(["all, seconds", *(figure(got.total() * INTERVAL_MS / 1000) for got in columns.values())])
    rows.append(["times the first three", *map(over_the_unavoidable, columns.values())])
    print_table("Shares of the processor's time", ["", *columns], rows)


def over_the_unavoidable(samples: Counter[str]) -> str:
    unavoidable = sum(samples[stage] for stage in UNAVOIDABLE)
    return figure(samples.total() / unavoidable) if unavoidable > samples.total() / 20 else ""


def of_command(*arguments: str | Path) -> Counter[str]:
    with tempfile.NamedTemporaryFile() as stacks:
        agent = f"-agentpath:{profiler()}=start,event=cpu,interval={INTERVAL_MS}ms,quiet,collapsed,file={stacks.name}"
        run(LAUNCHER, *arguments, env={"JAVA_OPTS": agent})
        return by_stage(Path(stacks.name))


def of_server(server: Server, work: Callable[[], object]) -> Counter[str]:
    with tempfile.NamedTemporaryFile() as stacks:
        server.jcmd("JVMTI.agent_load", str(profiler()), f'"start,event=cpu,interval={INTERVAL_MS}ms,quiet"')
        work()
        server.jcmd("JVMTI.agent_load", str(profiler()), f'"stop,collapsed,quiet,file={stacks.name}"')
        return by_stage(Path(stacks.name))


def by_stage(stacks: Path) -> Counter[str]:
    samples: Counter[str] = Counter()
    for line in stacks.read_text().splitlines():
        stack, count = line.rsplit(" ", 1)
        samples[next(filter(None, map(stage_of, reversed(stack.split(";")))), OTHER)] += int(count)
    return samples


@cache
def stage_of(frame: str) -> str | None:
    return next((stage for stage, pattern in STAGES.items() if re.search(pattern, frame)), None)


@cache
def profiler() -> Path:
    folder = BENCHMARKS / "target/profiler"
    unpack = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:unpack"
    run("mvn", "-B", "-q", "-N", unpack, f"-Dartifact={PROFILER}", f"-DoutputDirectory={folder}", cwd=BENCHMARKS.parent)
    return folder / ("linux-x64" if run("uname", "-m").strip() == "x86_64" else "linux-arm64") / "libasyncProfiler.so"
