"""How fast servers put new objects, put the same again, and get them."""

from dataclasses import replace

from harness.report import Samples, take_turns
from harness.servers import Load, Server
from harness.setup import KIB, MB, MIB

STEPS = {"put_seconds": "PUT {}, new", "again_seconds": "PUT {}, the same again", "get_seconds": "GET {}"}


def take_rates(contenders: dict[str, Server], rounds: int, loads: list[Load]) -> Samples:
    def turn(contender: str, number: int) -> dict[str, float]:
        rates = {}
        for load in loads:
            times = contenders[contender].drive("rates", replace(load, bucket=f"{load.bucket}-{number}"))
            if load.size_bytes >= MIB:
                size, amount, unit = f"{load.size_bytes // MIB} MiB", load.count * load.size_bytes / MB, "MB/s"
            else:
                size, amount, unit = f"{load.size_bytes // KIB} KiB", load.count, "a second"
            for step, label in STEPS.items():
                rates[f"{label.format(size)}, {load.at_once} at once, {unit}"] = amount / times[step]
        return rates

    return take_turns(list(contenders), rounds, turn)
