"""Taking turns, and printing the results as Markdown."""

import os
import re
import shutil
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import boto3

from harness.setup import BENCHMARKS, LAUNCHER, run

# By contender, then by measure: one value for each round.
Samples = dict[str, dict[str, list[float]]]


def take_turns(contenders: Sequence[str], rounds: int, turn: Callable[[str, int], dict[str, float]]) -> Samples:
    """Round 0 warms up and is not counted. Another contender goes first in each round."""
    samples: Samples = {name: defaultdict(list) for name in contenders}
    for number in range(rounds + 1):
        first = number % len(contenders)
        for name in [*contenders[first:], *contenders[:first]]:
            figures = turn(name, number)
            if number > 0:
                for measure, value in figures.items():
                    samples[name][measure].append(value)
    return samples


def figure(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def spread(values: list[float]) -> str:
    return f"{figure(statistics.median(values))} ({figure(min(values))} to {figure(max(values))})"


def ratio(ours: list[float], theirs: list[float]) -> str:
    return f"{statistics.median(ours) / statistics.median(theirs):.2f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def print_side_by_side(title: str, samples: Samples) -> None:
    """Two contenders, and the first one's share of the second's figure."""
    ours, theirs = samples.values()
    rows = [[name, spread(ours[name]), spread(theirs[name]), ratio(ours[name], theirs[name])] for name in ours]
    print_table(title, ["", *samples, " / ".join(samples)], rows)


def print_machine(work_folder: Path, programs: list[str]) -> None:
    cpu = Path("/proc/cpuinfo").read_text()
    model = ", ".join(set(re.findall(r"model name\s*: (.*)", cpu))) or os.uname().machine
    features = [flag for flag in ["avx2", "avx512f", "sha_ni"] if flag in cpu.split()]
    memory_gib = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    file_system = run("df", "--output=fstype", work_folder).split()[-1]
    print(f"Machine: {len(os.sched_getaffinity(0))} cores of {model} ({', '.join(features)}), {memory_gib:.0f} GiB,")
    print(f"Linux {os.uname().release}, {file_system}. Load before the run: {os.getloadavg()[0]:.1f}.\n")
    version = run(LAUNCHER, "--version").splitlines()
    if (BENCHMARKS.parent / ".git").exists() and shutil.which("git"):
        version.append("commit " + run("git", "describe", "--always", "--dirty", cwd=BENCHMARKS).strip())
    print("-", ", ".join(version))
    for program in (program for program in programs if program != "mvn"):
        print("-", run(program, "version" if program in ("go", "restic") else "--version").splitlines()[0])
    print(f"- boto3 {boto3.__version__}", flush=True)
