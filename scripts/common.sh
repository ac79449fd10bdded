# Sourced by the scripts that build glow64. Leaves them in the checkout's top folder.
set -euo pipefail
unset CDPATH
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

processors=$(nproc)
build_packages=(gcc libc6-dev make cmake libdeflate-dev liblz4-dev libpng-dev libstb-dev libyaml-dev libcmocka-dev)

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. There, this script would need: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 2
        fi
        as_root=(sudo)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update || echo "Some package lists could not be fetched; trying with the others." >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
    cmake -S . -B "$1" "${@:3}"
    cmake --build "$1" --target "$2" --parallel "$processors"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() { (cd "$1" && ctest --output-on-failure --no-tests=error --parallel "$processors" "${@:2}"); }
