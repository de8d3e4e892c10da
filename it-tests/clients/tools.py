"""Each tool with the settings of docs/clients.md, apart from this machine's own. Each returns all that it printed.

Where a tool allows it, retries are off, so that they hide no failure.
"""

import os
from pathlib import Path

from onefold_server import Server, run

REGION = "us-east-1"


def environment(server: Server) -> dict[str, str]:
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(server.home),
        "LC_ALL": "C.UTF-8",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def aws_environment(server: Server) -> dict[str, str]:
    return environment(server) | {
        "AWS_ACCESS_KEY_ID": server.access_key,
        "AWS_SECRET_ACCESS_KEY": server.secret_key,
        "AWS_REGION": REGION,
        "AWS_ENDPOINT_URL": server.url,
        "AWS_CA_BUNDLE": str(server.certificate),
        "AWS_MAX_ATTEMPTS": "1",
    }


def aws(server: Server, *arguments: str | Path) -> str:
    return run("aws", *arguments, env=aws_environment(server))


def s5cmd(server: Server, *arguments: str | Path) -> str:
    return run("s5cmd", "--endpoint-url", server.url, "--retry-count=0", *arguments, env=aws_environment(server))


def restic(server: Server, *arguments: str | Path, cwd: Path | None = None) -> str:
    settings = {
        "RESTIC_REPOSITORY": f"s3:{server.url}/restic",
        "RESTIC_PASSWORD": "clients",
        "RESTIC_CACERT": str(server.certificate),
    }
    printed = run("restic", "--no-cache", *arguments, env=aws_environment(server) | settings, cwd=cwd)
    assert "retrying" not in printed
    return printed


def rclone(server: Server, *arguments: str | Path) -> str:
    settings = {
        "RCLONE_CONFIG_ONEFOLD_TYPE": "s3",
        "RCLONE_CONFIG_ONEFOLD_PROVIDER": "Other",
        "RCLONE_CONFIG_ONEFOLD_ENDPOINT": server.url,
        "RCLONE_CONFIG_ONEFOLD_ACCESS_KEY_ID": server.access_key,
        "RCLONE_CONFIG_ONEFOLD_SECRET_ACCESS_KEY": server.secret_key,
        "RCLONE_CA_CERT": str(server.certificate),
    }
    return run("rclone", "--retries=1", "--low-level-retries=1", *arguments, env=environment(server) | settings)


def s3cmd(server: Server, *arguments: str | Path) -> str:
    settings = f"""[default]
access_key = {server.access_key}
secret_key = {server.secret_key}
host_base = {server.address}
host_bucket = {server.address}
ca_certs_file = {server.certificate}
"""
    (server.home / ".s3cfg").write_text(settings)
    printed = run("s3cmd", "--stop-on-error", *arguments, env=environment(server))
    assert "Retrying" not in printed
    return printed


def mc(server: Server, *arguments: str | Path) -> str:
    settings = {
        "MC_HOST_onefold": f"https://{server.access_key}:{server.secret_key}@{server.address}",
        "SSL_CERT_FILE": str(server.certificate),
        "MC_UPDATE": "off",
        "MINIO_UPDATE": "off",
    }
    return run("mc", "--quiet", *arguments, env=environment(server) | settings)


def hadoop_fs(server: Server, *arguments: str | Path) -> str:
    jdk, trust_store = Path(os.environ["TEST_JDK21"]), server.home / "trust.p12"
    if not trust_store.exists():
        to_trust = ["-file", str(server.certificate), "-keystore", str(trust_store), "-storepass", "changeit"]
        run(jdk / "bin/keytool", "-importcert", "-noprompt", *to_trust)
    settings = {
        "endpoint": server.url,
        "endpoint.region": REGION,
        "path.style.access": "true",
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": server.access_key,
        "secret.key": server.secret_key,
        "multipart.size": "8M",
        "multipart.threshold": "8M",
        "buffer.dir": str(server.home),
        "attempts.maximum": "0",
        "retry.limit": "0",
    }
    properties = [
        f"<property><name>fs.s3a.{name}</name><value>{settings[name]}</value></property>" for name in settings
    ]
    (server.home / "core-site.xml").write_text(f"<configuration>{''.join(properties)}</configuration>")
    java = [f"-Djavax.net.ssl.trustStore={trust_store}", "-Djavax.net.ssl.trustStorePassword=changeit"]
    # In so short a run the optimising compiler costs more than it saves.
    java += ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    java += ["-cp", f"{server.home}:{os.environ['TEST_HADOOP']}/*", "org.apache.hadoop.fs.FsShell"]
    return run(jdk / "bin/java", *java, *arguments, env=environment(server))
