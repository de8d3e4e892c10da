"""The pytest plugin that run.py gives the suite: it keeps the tests apart, and records how each body ended."""

import configparser
import json
import os
import secrets
import sys
from pathlib import Path
from typing import Any

import pytest


def pytest_configure() -> None:
    settings = configparser.RawConfigParser()
    settings.read(os.environ["S3TEST_CONF"])
    server = settings.defaults()["host"], int(settings.defaults()["port"])

    def refuse_other_addresses(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo":
            address = arguments[:2]
        elif event == "socket.connect":
            address = arguments[1][:2]
        else:
            return
        if address != server:
            raise RuntimeError(f"{address} is not the server under test")

    sys.addaudithook(refuse_other_addresses)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    """Each test begins by deleting the buckets with its prefix, and fails if one of them is locked."""
    vars(sys.modules["s3tests.functional"])["prefix"] = f"test-{secrets.token_hex(12)}-"


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    is_verdict = report.when == "call" or (report.when == "setup" and not report.passed)
    if is_verdict and "PYTEST_XDIST_WORKER" not in os.environ:
        verdict = {"test": report.nodeid, "passed": report.passed, "cause": cause_of(report)}
        with Path(os.environ["VERDICTS"]).open("a") as verdicts:
            print(json.dumps(verdict | {"traceback": report.longreprtext}), file=verdicts)


def cause_of(report: pytest.TestReport) -> str:
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2]
    crash = getattr(report.longrepr, "reprcrash", None)
    message: str = crash.message if crash else report.longreprtext
    return message.partition("\n")[0]
