#!/usr/bin/env bash
# Sourced by .ci/run: the outside programs that the checks use, at fixed versions, kept outside the tree.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/onefold/ci
linters=$cache/linters
programs=$cache/programs
jdk21=$cache/jdk21
python=$cache/python

install_tools() {
    install_once from_conda "$linters" shellcheck=0.11 go-nocgo=1.26
    install_once from_conda "$programs" awscli=2.36.47 rclone=1.73.3 restic=0.18.1 minio-server=2025.01.20.14.49.07
    install_once from_conda "$jdk21" openjdk=21
    install_once from_pypi "$python" boto3==1.45.8 awscrt==0.38.3 pytest==8.4.2 ruff==0.17.8 mypy==2.5.0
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
