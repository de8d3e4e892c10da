"""What a newcomer and an operator do first, on what "mvn install" makes of a fresh clone."""

import json
import os
import pty
import random
import re
import shutil
import signal
import socket
import subprocess
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from botocore.exceptions import ClientError

from installation import KEYS, REPOSITORY, Installation, output, s3_client, s3_url

LIBRARIES = ["core", "gpu", "s3-adapter", "balancer", "tiering", "server"]
ANY_PORTS = "listen = '127.0.0.1:0'\nadmin-listen = '127.0.0.1:0'\n"


@pytest.fixture(scope="module")
def clone(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("clone") / "one fold"
    output("git", "clone", "--quiet", "--depth=1", "--config=core.autocrlf=true", REPOSITORY.as_uri(), folder)
    output("mvn", "-B", "-q", "-Dmaven.test.skip=true", "-pl", "bom,server", "-am", "install", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def version(clone: Path) -> str:
    return str(re.findall(r"<version>(.*)</version>", (clone / "pom.xml").read_text())[0])


@pytest.fixture(scope="module")
def installed(clone: Path, version: str, tmp_path_factory: pytest.TempPathFactory) -> Installation:
    return Installation.under(tmp_path_factory.mktemp("home"), clone / f"server/target/onefold-{version}.tar.gz")


def test_the_archive_runs_through_a_link_and_is_left_as_it_is(
    installed: Installation, version: str, tmp_path: Path
) -> None:
    before = set(installed.top.rglob("*"))
    (tmp_path / "file").write_bytes(random.Random(1).randbytes(3 << 20))

    assert installed.run("--version") == f"onefold {version}\n"
    assert installed.run("put", "file", "backups/file", cwd=tmp_path) == "stored 1 object, 3.0 MiB\n"
    installed.run("get", "backups/file", "copy", cwd=tmp_path, HOME=str(tmp_path / "file/no-cache-here"))

    assert (tmp_path / "copy").read_bytes() == (tmp_path / "file").read_bytes()
    assert installed.top.name == f"onefold-{version}"
    assert set(installed.top.rglob("*")) == before
    assert list(Path(installed.env["HOME"]).glob(".cache/onefold/run-21*/classes.jsa"))


def test_the_archive_runs_when_its_cache_has_no_room(installed: Installation, version: str, tmp_path: Path) -> None:
    env = installed.env | {"XDG_CACHE_HOME": str(tmp_path)}
    said = output("sh", "-c", 'ulimit -f 64 && exec "$0" --version', installed.link, env=env)

    assert f"onefold {version}\n" in said
    assert not list(tmp_path.glob("onefold/run-*"))


def test_the_readmes_first_commands_work_in_the_clone(clone: Path) -> None:
    block = re.findall(r"```sh\n(.*?)```", (clone / "README.md").read_text(), re.DOTALL)[0]
    output("bash", "-e", "-c", block, cwd=clone)

    output("diff", "--recursive", "docs", "restored", cwd=clone)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_library_has_sources_javadoc_and_a_module_name(clone: Path, version: str, library: str) -> None:
    folder = Path.home() / ".m2/repository/io/onefold" / f"onefold-{library}" / version
    jar, sources, javadoc = (
        zipfile.ZipFile(folder / f"onefold-{library}-{version}{kind}.jar") for kind in ("", "-sources", "-javadoc")
    )

    assert re.search(rb"Automatic-Module-Name: io\.onefold\.\w+\s", jar.read("META-INF/MANIFEST.MF"))
    assert any(name.endswith(".java") for name in sources.namelist())
    assert any(name.endswith("package-summary.html") for name in javadoc.namelist())
    assert not any("/internal/" in name for name in javadoc.namelist())


def test_an_outside_project_runs_on_java_21(version: str, tmp_path: Path) -> None:
    project = shutil.copytree(Path(__file__).parent / "outside", tmp_path / "outside")
    jdk = os.environ["TEST_JDK21"]
    compiler = ["-Dmaven.compiler.fork=true", f"-Dmaven.compiler.executable={jdk}/bin/javac"]
    output("mvn", "-B", "-q", f"-Donefold.version={version}", *compiler, "compile", cwd=project)

    assert not re.search("netty|ratis|cuda|aws", " ".join(os.listdir(project / "target/lib")))
    for path in (
        ["-cp", "target/classes:target/lib/*", "example.Backup"],
        ["-p", "target/classes:target/lib", "--add-modules=ALL-MODULE-PATH", "-m", "example/example.Backup"],
    ):
        for vectors in ([], ["--add-modules=jdk.incubator.vector"]):
            assert "stored once" in output(f"{jdk}/bin/java", *vectors, *path, tmp_path / "store", cwd=project)
            shutil.rmtree(tmp_path / "store")


def test_bash_completes_commands_and_options(installed: Installation, tmp_path: Path) -> None:
    (tmp_path / "script").write_text(installed.run("completion"))

    def complete(line: str) -> list[str]:
        words = f"COMP_WORDS=({line}); COMP_CWORD={len(line.split()) - 1}"
        return output("bash", "-c", f'. ./script; {words}; _onefold; echo "${{COMPREPLY[@]}}"', cwd=tmp_path).split()

    assert complete("onefold ver") == ["verify"]
    assert complete("onefold serve --scr") == ["--scrub-interval"]
    assert complete("onefold parity create --sur") == ["--survive-files"]


def test_the_logs_say_who_changed_what_under_which_request(installed: Installation, tmp_path: Path) -> None:
    config = tmp_path / "onefold.toml"
    config.write_text(f"data = 'store'\naudit-log = 'audit'\nlog = 'debug'\nlog-format = 'json'\n{ANY_PORTS}")
    with installed.serving(tmp_path / "log", "--config", config, **KEYS) as server:
        url = s3_url(server)
        s3 = s3_client(url)
        s3.create_bucket(Bucket="papers")
        request = s3.put_object(Bucket="papers", Key="a\nb", Body=b"x")["ResponseMetadata"]["RequestId"]
        s3.put_object(Bucket="papers", Key="c", Body=b"x")
        s3.get_object(Bucket="papers", Key="c")["Body"].read()
        guest = json.loads(installed.run("user", "add", "guest", "--json", "--config", config).splitlines()[0])
        with pytest.raises(ClientError):
            s3_client(url, guest["accessKey"], guest["secretKey"]).delete_object(Bucket="papers", Key="c")
        s3.delete_objects(Bucket="papers", Delete={"Objects": [{"Key": "a\nb"}, {"Key": "z"}]})
        installed.run("rm", "papers/c", "--config", config)

    audit = [json.loads(line) for line in (tmp_path / "audit").read_text().splitlines()]
    told = [(line["via"], line["user"], line["action"], line["target"].get("key"), line["result"]) for line in audit]
    assert {
        ("s3", "onefold", "CreateBucket", None, "OK"),
        ("s3", "onefold", "PutObject", "a\nb", "OK"),
        ("s3", "guest", "DeleteObject", "c", "AccessDenied"),
        ("s3", "onefold", "DeleteObjects", "z", "OK"),
        ("admin", "(token)", "POST /v1/objects/delete", "c", "OK"),
        ("command", output("id", "-un").strip(), "onefold rm", None, "OK"),
    } <= set(told)
    assert not any(action.upper().startswith("GET") for _, _, action, _, _ in told)
    assert request in [line.get("requestId") for line in audit]
    logged = {json.loads(line).get("requestId") for line in (tmp_path / "log").read_text().splitlines()}
    assert {request, *(line["requestId"] for line in audit if line["via"] == "admin")} <= logged
    assert guest["secretKey"] not in (tmp_path / "audit").read_text() + (tmp_path / "log").read_text()


def test_a_terminal_sees_progress_and_ctrl_c_leaves_the_store_whole(installed: Installation, tmp_path: Path) -> None:
    with (tmp_path / "endless").open("wb") as file:
        file.write(random.Random(1).randbytes(64 << 20))
        file.truncate(1 << 40)
    screen, terminal = pty.openpty()
    command = [str(installed.link), "put", "endless", "backups/endless"]
    # A shell's background job ignores SIGINT, and so would its children.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, cwd=tmp_path, env=installed.env | {"TERM": "xterm"}, stderr=terminal) as put:
        os.close(terminal)
        shown = b""
        try:
            while b" left" not in shown:
                assert len(shown) < 20_000
                shown += os.read(screen, 4096)
            put.send_signal(signal.SIGINT)
            assert put.wait(60) != 0
        finally:
            put.kill()
    os.close(screen)

    assert re.search(rb"of 1\.0 TiB \(\d+%\), [\d.]+ \w+/s, [\d:]+ left", shown)
    assert "no damage" in installed.run("verify", cwd=tmp_path)
    assert "endless" not in installed.run("ls", "backups", cwd=tmp_path)


def test_systemd_accepts_the_unit(installed: Installation, tmp_path: Path) -> None:
    unit = (installed.top / "deploy/onefold.service").read_text()
    (tmp_path / "onefold.service").write_text(unit.replace("/opt/onefold/bin/onefold", str(installed.link)))

    assert "onefold.service" not in output("systemd-analyze", "verify", tmp_path / "onefold.service")


def test_the_compose_files_settings_form_a_cluster(installed: Installation, tmp_path: Path) -> None:
    """No container runs: each service's environment goes to a process, with a loopback port for its host."""
    secrets = KEYS | {"ONEFOLD_CLUSTER_SECRET": "only for this test of compose"}
    compose = ["docker-compose", "--file", str(REPOSITORY / "deploy/compose.yaml"), "config", "--format=json"]
    text = output(*compose, env=os.environ | secrets)
    with ExitStack() as held:
        for host in sorted(set(re.findall(r"node\d:7000", text))):
            free = held.enter_context(socket.create_server(("127.0.0.1", 0)))
            text = text.replace(host, f"127.0.0.1:{free.getsockname()[1]}")
    (tmp_path / "ports.toml").write_text(ANY_PORTS)
    with ExitStack() as nodes:
        servers = [
            nodes.enter_context(
                installed.serving(
                    tmp_path / f"{name}.log",
                    ONEFOLD_DATA=str(tmp_path / name),
                    ONEFOLD_CONFIG=str(tmp_path / "ports.toml"),
                    **service["environment"],
                )
            )
            for name, service in json.loads(text)["services"].items()
        ]
        first, _, third = (s3_client(s3_url(server)) for server in servers)
        first.create_bucket(Bucket="shared")
        first.put_object(Bucket="shared", Key="key", Body=b"everywhere")

        assert third.get_object(Bucket="shared", Key="key")["Body"].read() == b"everywhere"
