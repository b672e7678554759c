# Sourced by the other scripts, from the project's root. Installs what is missing, and nothing else.

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends "$@" >/dev/null
}

install_debian_packages() {
    command -v apt-get >/dev/null || {
        echo "This is not Debian or Ubuntu, so install the equivalent of these packages yourself: $*" >&2
        return
    }
    local missing=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    apt_get update
    apt_get install "${missing[@]}"
}

install_qt_libraries() {
    # The window uses Inter where the desktop names no font.
    install_debian_packages $(grep -v libglib resources/qt_packages.txt) fonts-inter
    # GLib's package has another name from Ubuntu 24.04 and Debian 13 on, but the old name still installs it.
    [[ $(/sbin/ldconfig -p) == *libglib-2.0.so.0* ]] || install_debian_packages libglib2.0-0
}

install_uv() {
    PATH=$PWD/.tools/uv/bin:$PATH
    uv --version >/dev/null 2>&1 && return
    python3 -c 'import ensurepip' 2>/dev/null || install_debian_packages ca-certificates python3-venv
    python3 -m venv --clear .tools/uv
    .tools/uv/bin/pip install --quiet uv >&2
    hash -r
}

# Any arguments go to `uv pip install`. Where the system's Python is too old, uv brings a newer one.
install_jetfleet() {
    install_uv
    [[ -x .venv/bin/python ]] || uv venv --quiet --python '>=3.11' .venv
    uv pip install --quiet --python .venv/bin/python --compile-bytecode --constraint requirements.lock \
        --editable . "$@"
    # An editable install compiles nothing, and Python keeps no bytecode under PYTHONDONTWRITEBYTECODE.
    .venv/bin/python -m compileall -q jetfleet
}

# PyInstaller needs Python as a shared library, which is a separate package on Debian.
install_freezing_tools() {
    local python
    python=$(readlink -f .venv/bin/python)
    install_debian_packages binutils
    [[ $python != /usr/bin/* ]] || install_debian_packages "lib${python##*/}"
}

# The tests of the packages install offline, so uv's cache has to hold all that they need.
fill_package_cache() {
    local folder
    folder=$(mktemp -d -p .tools)
    uv pip install --quiet --python .venv/bin/python --target "$folder" --constraint requirements.lock \
        --requirements pyproject.toml --extra team setuptools
    rm -rf "$folder"
}

# Installing a server would start a service on a developer's machine, and some services listen on every address.
# So its package is only unpacked, into the folder of .tools that the second argument names.
unpack_server() {
    local folder=.tools/$2
    [[ -d $folder/usr ]] && return
    rm -rf "$folder" && mkdir -p "$folder"
    apt_get update
    (cd "$folder" && apt-get download -qq "$1" 2>/dev/null)
    # postgresql-common holds the service and its accounts.
    apt_get satisfy "$(dpkg-deb --field "$folder"/*.deb Depends | sed -E 's/postgresql-common[^,]*, //')"
    dpkg-deb --extract "$folder"/*.deb "$folder"
}

postgresql_package() {
    apt-cache depends postgresql | grep -om1 'postgresql-[0-9]\+'
}

# 3.6 is the version on JetPack 4. The real tools need a newer one, and the boards' user may not be
# allowed to read the Python that runs the tests.
install_board_python() {
    [[ -x .tools/python$1/bin/python$1 ]] || python scripts/install_from_conda.py ".tools/python$1" "python=$1"
}

# CUDA 12 is the last that compiles for the Nano, the TX2 and Xavier.
install_compilers() {
    [[ $(uname -m) == aarch64 ]] || install_debian_packages g++-aarch64-linux-gnu
    [[ -x .tools/cuda/bin/nvcc ]] ||
        python scripts/install_from_conda.py .tools/cuda cuda-nvcc-impl=12.6
}

# Each tool has a folder of its own, so that a board can be given one without the others.
# The arguments after the folder's name go to `uv pip install`.
install_board_package() {
    local folder=.tools/packages/$1 pins=scripts/board_packages.txt
    shift
    cmp --silent $pins "$folder/pins.txt" && return
    rm -rf "$folder"
    # Compiled now, because the boards' user cannot write there.
    uv pip install --quiet --python .tools/python3.11/bin/python3.11 --target "$folder" --compile-bytecode \
        --only-binary :all: --constraint $pins "$@" && cp $pins "$folder/pins.txt"
}

install_board_packages() {
    install_board_package numpy numpy
    install_board_package onnxruntime onnxruntime
    # On other processors, the tests of a tool that is not installed are skipped.
    install_board_package tvm apache-tvm onnx || [[ $(uname -m) != x86_64 ]]
    [[ $(uname -m) == x86_64 ]] || return 0
    install_board_package tensorrt tensorrt-rtx-cu13-libs tensorrt-rtx-cu13-bindings
    # Without `requests`, which DLR uses only to report to AWS.
    install_board_package dlr --no-deps dlr distro numpy
}

install_resnet() {
    local model=.tools/resnet18.onnx
    [[ -f $model ]] && return
    install_board_package hub huggingface-hub onnx safetensors &&
        PYTHONPATH=.tools/packages/hub HF_HUB_DISABLE_TELEMETRY=1 \
            timeout 300 .tools/python3.11/bin/python3.11 -P tests/support/make_resnet.py $model ||
        echo "ResNet-18 could not be downloaded, so the tests that need it are skipped." >&2
}
