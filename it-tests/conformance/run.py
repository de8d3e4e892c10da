"""Runs ceph/s3-tests on a new encrypted store over TLS, or on a server that is running, and counts what passes.

Run it with a Python that has the suite's requirements.txt, pytest-xdist and pytest-timeout.
A test has passed if its body has. One that is skipped has not.
"""

import argparse
import configparser
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import selection

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "clients"))

from secure_store import SecureStore  # noqa: E402

ROLES = ["main", "alt", "tenant"]


@dataclass(frozen=True)
class Target:
    url: str
    users: list[dict[str, str]]
    certificate: Path | None


@dataclass(frozen=True)
class Verdict:
    test: str
    passed: bool = False
    cause: str = "it did not run: see pytest.log"
    traceback: str = ""

    @property
    def name(self) -> str:
        return self.test.partition("::")[2]


@dataclass(frozen=True)
class Suite:
    folder: Path
    output: Path
    environment: dict[str, str]

    def pytest(self, *arguments: str) -> str:
        command = [sys.executable, "-m", "pytest", "-p", "suite_plugin", "-p", "no:cacheprovider", "-q", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        with (self.output / "pytest.log").open("a") as log:
            log.write(done.stdout + done.stderr)
        return done.stdout

    def collect(self, *arguments: str) -> list[str]:
        lines = self.pytest("--collect-only", *selection.pytest_arguments(), *arguments).splitlines()
        return [line for line in lines if "::" in line and selection.EXCLUDED_NAME not in line]

    def run(self, tests: list[str], jobs: int, timeout_seconds: int) -> list[Verdict]:
        options = ["--tb=short", f"--timeout={timeout_seconds}", "--durations=20"]
        first = [test for test in tests if selection.RUN_FIRST in test]
        rest = [test for test in tests if test not in first]
        if first:
            self.pytest(*options, *first)
        if rest:
            self.pytest(*options, f"--numprocesses={min(jobs, len(rest) // 4)}", "--dist=worksteal", *rest)
        recorded = map(json.loads, (self.output / "verdicts.jsonl").read_text().splitlines())
        verdicts = {fields["test"]: Verdict(**fields) for fields in recorded}
        return [verdicts.get(test, Verdict(test)) for test in tests]


def main() -> None:
    options = parse_options()
    with target_of(options) as target:
        suite = prepare(options.suite, options.output.resolve(), target)
        tests = suite.collect()
        if len(tests) != selection.COUNT:
            sys.exit(f"Found {len(tests)} tests, not {selection.COUNT}: see {suite.output / 'pytest.log'}")
        if options.k:
            tests = suite.collect("-k", options.k)
        if options.area:
            tests = [test for test in tests if selection.area_of(test) in options.area]
        if not tests:
            sys.exit("No test is selected.")
        report(suite.run(tests, options.jobs, options.timeout), suite.output)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="a checkout of ceph/s3-tests")
    parser.add_argument("-k", metavar="EXPR", help="only the tests that this pytest expression matches")
    parser.add_argument("--area", action="append", choices=selection.AREAS, help="only this area; may be repeated")
    parser.add_argument("--nodes", type=int, choices=[1, 3], default=1, help="3 is a 2+1 cluster behind one port (1)")
    parser.add_argument("--jobs", type=int, default=6, help="tests at once (6)")
    parser.add_argument("--timeout", type=int, default=180, metavar="SECONDS", help="for each test (180)")
    parser.add_argument("--output", type=Path, default=HERE.parent / "target/conformance", help="for the tracebacks")
    running = parser.add_argument_group("a server that is running")
    running.add_argument("--endpoint", metavar="URL", help="such as https://127.0.0.1:9000")
    running.add_argument("--users", type=Path, metavar="FILE", help="a JSON array of three reports of `user add`")
    running.add_argument("--certificate", type=Path, metavar="FILE", help="the PEM file to trust")
    options = parser.parse_args()
    if bool(options.endpoint) != bool(options.users):
        parser.error("--endpoint and --users go together")
    if not (options.suite / selection.FILES[0]).is_file():
        parser.error(f"{options.suite} has no {selection.FILES[0]}")
    return options


@contextmanager
def target_of(options: argparse.Namespace) -> Iterator[Target]:
    if options.endpoint:
        yield Target(options.endpoint, json.loads(options.users.read_text()), options.certificate)
        return
    with tempfile.TemporaryDirectory() as folder:
        store = SecureStore.create(Path(folder), options.nodes)
        with store.serving() as server:
            yield Target(server.url, [store.onefold("user", "add", role) for role in ROLES], store.certificate)


def prepare(folder: Path, output: Path, target: Target) -> Suite:
    shutil.rmtree(output / "failures", ignore_errors=True)
    (output / "failures").mkdir(parents=True)
    for name in ["pytest.log", "verdicts.jsonl"]:
        (output / name).write_text("")
    write_settings(output / "s3tests.conf", target)
    environment = {
        "HOME": str(output),
        "PYTHONPATH": str(HERE),
        "S3TEST_CONF": str(output / "s3tests.conf"),
        "VERDICTS": str(output / "verdicts.jsonl"),
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    if target.certificate:
        # A few tests verify the certificate whatever the settings say.
        environment |= dict.fromkeys(["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"], str(target.certificate.resolve()))
    return Suite(folder, output, environment)


def write_settings(file: Path, target: Target) -> None:
    url = urlsplit(target.url)
    secure = url.scheme == "https"
    port = url.port or (443 if secure else 80)
    server = {"host": str(url.hostname), "port": str(port), "is_secure": str(secure), "ssl_verify": "False"}
    settings = configparser.RawConfigParser(server)
    users = {f"s3 {role}": user for role, user in zip(ROLES, target.users, strict=True)}
    # The suite insists on these sections, though no selected test is about IAM.
    nobody = dict.fromkeys(["name", "id", "accessKey", "secretKey"], "nobody")
    for section, user in (users | dict.fromkeys(["iam", "iam root", "iam alt root"], nobody)).items():
        settings[section] = {
            "display_name": user["name"],
            "user_id": user["id"],
            "email": f"{user['name']}@example.com",
            "access_key": user["accessKey"],
            "secret_key": user["secretKey"],
        }
    settings["s3 main"]["api_name"] = "default"
    settings["s3 tenant"]["tenant"] = "tenant"
    with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as text:
        settings.write(text)


def report(verdicts: list[Verdict], output: Path) -> None:
    for verdict in sorted(verdicts, key=lambda verdict: selection.area_of(verdict.test)):
        if not verdict.passed:
            (output / "failures" / f"{verdict.name}.txt").write_text(verdict.traceback)
            print(f"{selection.area_of(verdict.test)}: {verdict.name}: {verdict.cause[:200]}")
    tests = Counter(selection.area_of(verdict.test) for verdict in verdicts)
    passed = Counter(selection.area_of(verdict.test) for verdict in verdicts if verdict.passed)
    print(f"\n{'area':20} tests passed")
    for area in sorted(tests, key=str.lower):
        print(f"{area:20} {tests[area]:5} {passed[area]:6}")
    print(f"{'all':20} {tests.total():5} {passed.total():6}\n\nTracebacks are in {output / 'failures'}")


if __name__ == "__main__":
    main()
