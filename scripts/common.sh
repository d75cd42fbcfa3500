# Shared by the scripts here: installing what is missing, and building.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config libgsl-dev libhdf5-dev libfftw3-dev libyaml-dev
                libjson-c-dev opencl-c-headers python3-h5py python3-matplotlib python3-xarray)

# Installs those of the named Debian packages that are missing. In a conda environment, or on
# another system, it leaves that to the user, and CMake names whatever is not found.
install_packages() {
    if [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/hdf5.h ]] || ! command -v apt-get >/dev/null; then
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Please install, as root: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        sudo=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build FOLDER [CMAKE OPTION]...
build() {
    local folder=$root/$1
    shift
    echo "Building in $folder" >&2
    cmake -S "$root" -B "$folder" "$@" >/dev/null
    cmake --build "$folder" --parallel "$(nproc)" >/dev/null
}

# Prints a Python that has the named modules; the first on the PATH often is not the system's.
python_with() {
    local python
    for python in ${CAPSYNC_PYTHON:+"$CAPSYNC_PYTHON"} python3 /usr/bin/python3; do
        if "$python" -c "import $1" 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "No python3 here has the modules $1" >&2
    return 1
}
