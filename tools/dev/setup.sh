# shellcheck shell=bash
# Installs what the commands of ./dev need, from Debian, npm and conda-forge.

# Debian's Emscripten keeps its JavaScript modules here.
export NODE_PATH=/usr/share/nodejs
# It starts Python for every file, and Debian's own starts sooner than one behind a version manager.
export EMSDK_PYTHON=${EMSDK_PYTHON:-/usr/bin/python3}

install() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so install the equivalents of these yourself: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >/dev/null
}

install_build_packages() {
    install build-essential cmake pkg-config libfftw3-dev libhdf5-dev libcsv-dev libjansson-dev libpopt-dev \
        libpng-dev "$@"
}

install_test_packages() {
    install_build_packages ninja-build ccache libcmocka-dev libopenmpi-dev openmpi-bin
}

# Node's own packages bring npm with them, and clash with Debian's.
install_node() {
    command -v node >/dev/null || install nodejs
    command -v npm >/dev/null || install npm
}

# Debian 12's Node is too old for Vite.
install_new_node() {
    install_node
    node -e 'const [major, minor] = process.versions.node.split("."); process.exit(+(100 * major + +minor < 2019))' &&
        return
    conda_environment node nodejs=22
    PATH=$PWD/build-node/bin:$PATH
}

# Debian 12's Emscripten has Clang 14, which CMakeLists.txt refuses, but it can drive a later one.
install_emscripten() {
    install emscripten
    (($(emcc -dM -E -xc /dev/null | sed -n 's/.*__clang_major__ //p') < 16)) || return 0
    install clang-16
    export EM_CLANG_ADD_VERSION=16
}

# Installs conda-forge's packages into build-NAME.
conda_environment() {
    local folder=$PWD/build-$1
    shift
    [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
    command -v micromamba >/dev/null || {
        echo "This needs $* from conda-forge. Install micromamba, and run it again." >&2
        return 1
    }
    echo "Installing $* from conda-forge" >&2
    rm -rf "$folder"
    quietly micromamba create -y -p "$folder" -c conda-forge "$@"
    echo "$*" >"$folder/packages"
}

install_npm_packages() {
    install_new_node
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent --ignore-scripts
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# Puts a Python first on the PATH: build-NAME's, with the tools that build the package and these others.
python_environment() {
    local folder=build-$1 packages=(numpy cffi scikit-build-core pandas "${@:2}")
    if command -v micromamba >/dev/null; then
        conda_environment "$1" python=3.12 pip "${packages[@]}"
    elif [[ ! -e $folder/packages ]]; then
        install python3-venv python3-dev
        python3 -m venv "$folder"
        quietly "$folder/bin/pip" install "${packages[@]%-base}"
        touch "$folder/packages"
    fi
    PATH=$PWD/$folder/bin:$PATH
}

install_python() {
    python_environment python pytest ruff mypy matplotlib-base astropy-base
}
