"""Two base backups, the expiry of the first, a collection, and a restore that must replay the archived log."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from onefold_server import Server
from postgres import Postgres
from secure_store import SecureStore

# Hashes do not compress, so the table is large enough to be sent in parts.
LOAD = "CREATE TABLE rows AS SELECT id, sha512(int4send(id)) AS hash FROM generate_series(1, 100000) id"
BETWEEN_BACKUPS = "UPDATE rows SET hash = sha512(hash) WHERE id % 10 = 0"
AFTER_BACKUPS = "DELETE FROM rows WHERE id % 100 = 1; INSERT INTO rows VALUES (0, 'only in the log')"
DIGEST = "SELECT count(*), md5(string_agg(int4send(id) || hash, '' ORDER BY id)) FROM rows"
LEAST_FREED_BYTES = 4 << 20


@pytest.fixture
def folder() -> Iterator[Path]:
    """Only root may enter pytest's own folders."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def back_up_twice_and_expire(
    postgres: Postgres, server: Server, back_up: Callable[[], str], expire: Callable[[], str]
) -> str:
    postgres.sql(LOAD)
    back_up()
    postgres.sql(BETWEEN_BACKUPS)
    back_up()
    postgres.sql(AFTER_BACKUPS)
    postgres.archive_all()
    before = server.etags("postgres")
    assert any("-" in etag for etag in before.values()), "something was sent in parts"
    expire()
    assert before.keys() - server.etags("postgres").keys()
    digest = postgres.sql(DIGEST)
    assert digest.startswith("99001|")
    return digest


def with_pgbackrest(server: Server, folder: Path) -> Postgres:
    (folder / "pgbackrest.conf").write_text(f"""[global]
repo1-type=s3
repo1-path=/pgbackrest
repo1-s3-bucket=postgres
repo1-s3-endpoint=localhost
repo1-storage-port={urlsplit(server.url).port}
repo1-storage-ca-file={folder}/tls.crt
repo1-s3-uri-style=path
repo1-s3-region=us-east-1
repo1-s3-key={server.access_key}
repo1-s3-key-secret={server.secret_key}
repo1-retention-full=1
compress-type=zst
process-max=2
start-fast=y
expire-auto=n
log-level-file=off
lock-path={folder}
spool-path={folder}

[main]
pg1-path={folder}/data
pg1-socket-path={folder}
""")
    postgres = Postgres.archiving_to(server, folder)
    postgres.environment.update(PGBACKREST_CONFIG=str(folder / "pgbackrest.conf"), PGBACKREST_STANZA="main")
    return postgres


def test_pgbackrest(store: SecureStore, folder: Path) -> None:
    with store.serving() as server:
        server.boto3().create_bucket(Bucket="postgres")
        postgres = with_pgbackrest(server, folder)
        postgres.run("initdb", "--no-sync")
        with postgres.running(archive_mode="on", archive_command="pgbackrest archive-push %p"):
            postgres.run("pgbackrest", "stanza-create")
            digest = back_up_twice_and_expire(
                postgres,
                server,
                lambda: postgres.run("pgbackrest", "backup", "--type=full"),
                lambda: postgres.run("pgbackrest", "expire"),
            )
        assert len(json.loads(postgres.run("pgbackrest", "info", "--output=json"))[0]["backup"]) == 1
        store.assert_gc_frees(LEAST_FREED_BYTES)
    shutil.rmtree(postgres.data)
    with store.serving() as server:
        postgres = with_pgbackrest(server, folder)
        postgres.run("pgbackrest", "restore")
        with postgres.running():
            assert postgres.sql(DIGEST) == digest


def test_barman_cloud(store: SecureStore, folder: Path) -> None:
    def barman(server: Server, command: str, *options: str) -> list[str]:
        return [f"barman-cloud-{command}", "--endpoint-url", server.url, *options, "s3://postgres/barman", "main"]

    with store.serving() as server:
        server.boto3().create_bucket(Bucket="postgres")
        postgres = Postgres.archiving_to(server, folder)
        postgres.run("initdb", "--no-sync")
        archive = " ".join([*barman(server, "wal-archive"), "%p"])
        with postgres.running(archive_mode="on", archive_command=archive):
            digest = back_up_twice_and_expire(
                postgres,
                server,
                lambda: postgres.run(*barman(server, "backup", "--immediate-checkpoint")),
                lambda: postgres.run(*barman(server, "backup-delete", "--retention-policy", "REDUNDANCY 1")),
            )
        [kept] = json.loads(postgres.run(*barman(server, "backup-list", "--format=json")))["backups_list"]
        store.assert_gc_frees(LEAST_FREED_BYTES)
    shutil.rmtree(postgres.data)
    with store.serving() as server:
        postgres = Postgres.archiving_to(server, folder)
        postgres.run(*barman(server, "restore"), kept["backup_id"], postgres.data)
        postgres.data.chmod(0o700)
        postgres.run("touch", postgres.data / "recovery.signal")
        with postgres.running(restore_command=" ".join([*barman(server, "wal-restore"), "%f", "%p"])):
            assert postgres.sql(DIGEST) == digest
