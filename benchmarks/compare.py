#!/usr/bin/env python3
"""Runs Onefold beside restic, borg and MinIO, and prints Markdown tables. See docs/benchmarks.md."""

import argparse
import os
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from harness import (
    cluster_sections,
    endurance_sections,
    folder_sections,
    nights_section,
    parity_section,
    s3_sections,
    stages_section,
    start_section,
    tier_section,
    upkeep_sections,
)
from harness.report import print_machine
from harness.setup import CORPORA, Setup

# Each section, and the programs that it needs.
SECTIONS: dict[str, tuple[Callable[[Setup], None], list[str]]] = {
    "size": (folder_sections.size, ["restic", "borg"]),
    "multipart": (folder_sections.multipart, ["minio"]),
    "speed": (folder_sections.speed, ["restic", "borg"]),
    "s3": (s3_sections.s3, ["minio", "go"]),
    "listing": (s3_sections.listing, ["minio", "go"]),
    "large": (s3_sections.large, ["go"]),
    "keys": (s3_sections.keys, ["go"]),
    "scale": (s3_sections.scale, ["mvn", "go"]),
    "stages": (stages_section.stages, ["mvn", "go"]),
    "growth": (endurance_sections.growth, ["go"]),
    "soak": (endurance_sections.soak, ["go"]),
    "nights": (nights_section.nights, ["borg"]),
    "gc": (upkeep_sections.gc, []),
    "encryption": (upkeep_sections.encryption, []),
    "background": (upkeep_sections.background, ["go"]),
    "blocks": (upkeep_sections.blocks, ["mvn"]),
    "cluster-size": (cluster_sections.size, []),
    "cluster-speed": (cluster_sections.speed, ["go"]),
    "cluster-cost": (cluster_sections.cost, ["go"]),
    "tier": (tier_section.tier, ["minio"]),
    "start": (start_section.start, ["minio"]),
    "parity": (parity_section.parity, ["par2"]),
    "more": (folder_sections.more, ["restic", "borg"]),
}


def main() -> None:
    sections = "\n".join(f"  {name:14} {section.__doc__}" for name, (section, _) in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"sections:\n{sections}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="all of them by default")
    parser.add_argument(
        "--corpora",
        type=Path,
        default=Path.home() / ".cache/onefold/corpora",
        metavar="DIR",
        help="where corpora are kept; the stores go there too (default: %(default)s)",
    )
    parser.add_argument("--corpus", action="append", default=[], choices=CORPORA, help="only this one; may be repeated")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds after the warm-up (default: %(default)s)")
    parser.add_argument("--quick", action="store_true", help="tiny loads, to check that everything runs")
    parser.add_argument(
        "--against",
        type=shlex.split,
        default=[],
        metavar="'LAUNCHER [OPTION...]'",
        help="add a column for another build's bin/onefold, or for other options of put",
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    chosen = [SECTIONS[name] for name in options.sections or SECTIONS]
    programs = sorted({program for _, needed in chosen for program in needed})
    if missing := [program for program in programs if not shutil.which(program)]:
        sys.exit(f"Not on PATH: {', '.join(missing)}. docs/benchmarks.md says how to install them.")

    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    folder = options.corpora.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    setup = Setup(folder, options.corpus, 1 if options.quick else options.rounds, options.quick, options.against)
    print_machine(folder, programs)
    for section, _ in chosen:
        section(setup)


if __name__ == "__main__":
    main()
