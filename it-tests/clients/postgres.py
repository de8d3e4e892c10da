"""A real PostgreSQL that listens only on a socket in its folder. It refuses to be root, so `postgres` runs it."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from onefold_server import PATIENCE_SECONDS, Server, run
from tools import aws_environment

PROGRAMS = "/usr/lib/postgresql/15/bin"
AS_POSTGRES = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]


@dataclass(frozen=True)
class Postgres:
    folder: Path
    environment: dict[str, str]

    @staticmethod
    def archiving_to(server: Server, folder: Path) -> "Postgres":
        shutil.chown(folder, "postgres")
        shutil.copyfile(str(server.certificate), folder / "tls.crt")
        settings = {
            "PATH": f"{PROGRAMS}:{os.environ['TEST_BARMAN']}/bin:/usr/bin:/bin",
            "HOME": str(folder),
            "PGHOST": str(folder),
            "PGDATA": str(folder / "data"),
            "AWS_CA_BUNDLE": str(folder / "tls.crt"),
        }
        return Postgres(folder, aws_environment(server) | settings)

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def run(self, *command: str | Path) -> str:
        return run(*AS_POSTGRES, *command, env=self.environment, cwd=self.folder)

    def sql(self, statement: str) -> str:
        return self.run("psql", "--no-align", "--tuples-only", "--command", statement).strip()

    def archive_all(self) -> None:
        last = self.sql("SELECT pg_walfile_name(pg_switch_wal())")
        self.await_true(f"SELECT last_archived_wal >= '{last}' FROM pg_stat_archiver")
        assert self.sql("SELECT failed_count FROM pg_stat_archiver") == "0"

    def await_true(self, query: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.sql(query) != "t":
            assert time.monotonic() < deadline, query
            time.sleep(0.2)

    @contextmanager
    def running(self, **settings: str) -> Iterator[None]:
        """Runs for the length of the block, which starts once any recovery has ended."""
        settings |= {"listen_addresses": "", "unix_socket_directories": str(self.folder), "fsync": "off"}
        command = [*AS_POSTGRES, "postgres", *(f"--{name}={value}" for name, value in settings.items())]
        with subprocess.Popen(command, env=self.environment, cwd=self.folder) as process:
            try:
                deadline = time.monotonic() + PATIENCE_SECONDS
                while subprocess.run(["pg_isready", "--quiet", "--username=postgres"], env=self.environment).returncode:
                    assert process.poll() is None and time.monotonic() < deadline, "PostgreSQL did not start"
                    time.sleep(0.2)
                self.await_true("SELECT NOT pg_is_in_recovery()")
                yield
            finally:
                process.send_signal(signal.SIGQUIT)
