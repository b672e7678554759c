# Sourced by the other scripts, from the project's root. Installs what is missing, and nothing else.

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends "$@" >/dev/null
}

install_debian_packages() {
    command -v apt-get >/dev/null || {
        echo "This is not Debian or Ubuntu, so make sure of these yourself: $*" >&2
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
    install_debian_packages fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libwayland-client0 \
        libwayland-cursor0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 \
        libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1 \
        libxkbcommon-x11-0
    # Its package has another name from Ubuntu 24.04 and Debian 13 on, which answers to this one too.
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
}

# Installing openssh-server would start a service that listens on every address of a developer's
# machine. So the package is only unpacked, into .tools.
install_sshd() {
    local folder=.tools/openssh
    [[ -x $folder/usr/sbin/sshd ]] && return
    rm -rf $folder && mkdir -p $folder
    apt_get update
    (cd $folder && apt-get download -qq openssh-server 2>/dev/null)
    apt_get satisfy "$(dpkg-deb --field $folder/*.deb Depends)"
    dpkg-deb --extract $folder/*.deb $folder
}
