#!/usr/bin/env python3
"""Builds further real corpora: more_corpora.py DIR [scipy|postgres|rootfs-tar|rootfs-ext4 ...]

Only scipy is the same on every build. postgres needs PostgreSQL's server programs, which pg_config finds.
The root file systems need root on Debian, with debootstrap and mke2fs.
"""

import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import corpus


def scipy(out: Path) -> None:
    """Six builds of SciPy across two minor versions, each wheel's files as one tar."""
    for day, version in enumerate(["1.14.0", "1.14.1", "1.15.0", "1.15.1", "1.15.2", "1.15.3"]):
        corpus.wheel_as_tar(out, "scipy", version, day)


def postgres(out: Path) -> None:
    """Five nightly base backups of a million pgbench accounts, with 10,000 transactions a day."""
    programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as home:
        if user:
            shutil.chown(home, user)
        environment = {"PGDATA": f"{home}/data", "PGHOST": home, "PGDATABASE": "postgres"}

        def run(program: str, *arguments: str) -> bytes:
            return subprocess.check_output([programs / program, *arguments], env=environment, cwd=home, user=user)

        run("initdb", "--no-sync", "--data-checksums", "--auth=trust")
        run("pg_ctl", "start", "--log=log", f"--options=-c listen_addresses= -c fsync=off -k {home}")
        try:
            run("pgbench", "--initialize", "--quiet", "--scale=10")
            for night in range(1, 6):
                backup = run("pg_basebackup", "--pgdata=-", "--format=tar", "--wal-method=fetch", "--checkpoint=fast")
                (out / f"night{night}.tar").write_bytes(backup)
                run("pgbench", "--transactions=10000", f"--random-seed={night}")
        finally:
            run("pg_ctl", "stop")


def debian_roots() -> Iterator[Path]:
    """One minimal Debian at four times: new, upgraded from this machine's sources, and after two installs."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "root"
        release = platform.freedesktop_os_release()["VERSION_CODENAME"]
        subprocess.run(["debootstrap", "--variant=minbase", release, root], check=True, stdout=subprocess.DEVNULL)
        shutil.copy("/etc/apt/sources.list.d/debian.sources", root / "etc/apt/sources.list.d")
        (root / "etc/apt/sources.list").unlink()
        for change in ["check", "upgrade", "install curl ca-certificates less", "install python3"]:
            script = f"apt-get update && apt-get -y --no-install-recommends {change} && apt-get clean"
            command = ["chroot", str(root), "sh", "-c", f"{script} && rm -r /var/lib/apt/lists/*"]
            environment = {"PATH": "/usr/sbin:/usr/bin", "DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run(command, check=True, env=environment, stdout=subprocess.DEVNULL)
            yield root


def rootfs_tar(out: Path) -> None:
    """Four root file systems as a container runtime exports them."""
    for number, root in enumerate(debian_roots(), 1):
        subprocess.run(["tar", "--sort=name", "-cf", out / f"root{number}.tar", "-C", root, "."], check=True)


def rootfs_ext4(out: Path) -> None:
    """The same as images for a virtual machine. Each is made afresh, so files move between them."""
    for number, root in enumerate(debian_roots(), 1):
        subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", root, out / f"root{number}.ext4", "280M"], check=True)


CORPORA: corpus.Builders = {"scipy": scipy, "postgres": postgres, "rootfs-tar": rootfs_tar, "rootfs-ext4": rootfs_ext4}

if __name__ == "__main__":
    corpus.main(CORPORA, __doc__)
