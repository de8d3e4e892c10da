#!/usr/bin/env bash
# Sourced by .ci/run: the outside programs that the checks use, at fixed versions, kept outside the tree.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/onefold/ci
linters=$cache/linters
programs=$cache/programs
jdk21=$cache/jdk21
python=$cache/python
hadoop=$cache/hadoop
spark_jars=$cache/spark
deployment=$cache/deployment
biome=$cache/biome
browser=$cache/browser
prometheus=$cache/prometheus
# shellcheck disable=SC2034 # for those who source this
cuda=$cache/nvcc/nvidia/cu13
# PostgreSQL's user runs it, and cannot read root's home.
barman=/var/cache/onefold/ci/barman

install_tools() {
    install_once from_conda "$linters" shellcheck=0.11 go-nocgo=1.26
    install_once from_conda "$programs" awscli=2.36.47 rclone=1.73.3 restic=0.18.1 s5cmd=2.3.0 s3cmd=2.4.0 \
        minio-client=2025.08.13.08.35.41 minio-server=2025.01.20.14.49.07
    install_once from_conda "$jdk21" openjdk=21
    install_once from_pypi "$python" boto3==1.45.8 awscrt==0.38.3 pytest==8.4.2 pytest-xdist==3.9.0 \
        ruff==0.17.8 mypy==2.5.0
}

# What the clients check alone uses. This needs root, and Debian 12.
install_clients() {
    from_debian postgresql-15 pgbackrest python3-psycopg2 python3-venv
    install_once from_pypi_for_all_users "$barman" 'barman[cloud]==3.19.1' boto3==1.45.8
    install_once from_maven "$hadoop" it-tests/clients/hadoop/pom.xml "$(git hash-object it-tests/clients/hadoop/pom.xml)"
}

# What the cluster check cuts its network with. This needs root.
install_network_tools() {
    from_debian nftables iproute2
}

# They only read the files in deploy: no container or service is started. This needs root.
install_deployment_tools() {
    from_debian systemd
    install_once from_conda "$deployment" docker-compose=5.5.1
}

# The formatter and linter of the console's scripts and styles.
install_biome() {
    install_once from_conda "$biome" biome=2.4.10
}

# Playwright only drives Debian's Chromium, and fetches no browser of its own. This needs root.
install_console() {
    from_debian chromium fonts-inter
    install_once from_pypi "$browser" playwright==1.66.1 pytest==8.4.2 pytest-xdist==3.9.0 boto3==1.45.8
    install_once unpacked_from_debian "$prometheus" prometheus
}

install_spark() {
    install_once from_maven "$spark_jars" it-tests/tier/spark/pom.xml "$(git hash-object it-tests/tier/spark/pom.xml)"
}

# NVIDIA's compiler, which needs no GPU. Another version would write other PTX.
install_nvcc() {
    install_once unpacked_from_pypi "$cache/nvcc" nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-crt==13.0.88 \
        nvidia-cuda-runtime==13.0.96
}

# install_once INSTALLER FOLDER PACKAGE... starts afresh if the packages have changed or the last try was cut short.
install_once() {
    local installer=$1 folder=$2
    shift 2
    if [[ ! -f $folder/.installed || $(<"$folder/.installed") != "$*" ]]; then
        echo "Installing $*"
        rm -rf "$folder"
        "$installer" "$folder" "$@"
        echo "$*" >"$folder/.installed"
    fi
}

from_conda() {
    micromamba create --yes --quiet --channel conda-forge --prefix "$@"
}

from_pypi() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "${@:2}"
}

unpacked_from_pypi() {
    python3 -m pip install --quiet --no-deps --target "$@"
}

from_pypi_for_all_users() (
    umask 022
    /usr/bin/python3 -m venv --system-site-packages "$1"
    "$1/bin/pip" install --quiet "${@:2}"
)

from_maven() {
    mvn -B -ntp -q -f "$2" org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies -DoutputDirectory="$1"
}

# Debian's release fixes the versions.
from_debian() {
    if ! dpkg --status "$@" &>/dev/null; then
        echo "Installing $*"
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends --no-upgrade "$@" >/dev/null
    fi
}

# For a package whose installation would start a service.
unpacked_from_debian() (
    mkdir -p "$1" && cd "$1" || exit
    apt-get update -qq
    apt-get download -qq -o APT::Sandbox::User=root "$2"
    dpkg --extract ./*.deb .
)

# Error Prone and the formatter run inside Maven's own JVM or its compiler, so Maven itself must run on a new JDK.
jdk_for_lint() {
    local home
    for home in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
        if [[ -f $home/release && -x $home/bin/javac ]] && grep -qE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$home/release"; then
            echo "$home"
            return
        fi
    done
    echo "The lint check needs a JDK 25 or newer: set JAVA_HOME, or install one under /usr/lib/jvm." >&2
    return 1
}
