#!/bin/sh
# Installs Tomville for this user, on Linux (Termux's PRoot too) or macOS:
#
#   sh install.sh [CHECKOUT | WHEEL | GIT-URL]     by default, the checkout that this script is in
#
# It writes ~/.local/share/tomville/app, and links to `tmv` and `tomville` in ~/.local/bin.
# It needs uv, or Python 3.11 or newer. `tmv update` and `tmv uninstall` do the rest.
set -eu

case ${XDG_DATA_HOME:-} in
    /*) app=$XDG_DATA_HOME/tomville/app ;;
    *) app=$HOME/.local/share/tomville/app ;;
esac
bin=$HOME/.local/bin

fail() {
    printf 'Cannot install Tomville: %s\n' "$*" >&2
    exit 1
}

# A full path or a URL, and never a bare name: `tomville` on PyPI is another project.
locate() {
    if [ -f "$1/src/tomville/__init__.py" ] || [ -f "$1" ]; then
        case $1 in /*) printf %s "$1" ;; *) printf %s "$PWD/$1" ;; esac
        return
    fi
    case $1 in
        git+*://* | *://*.whl | *://*.tar.gz) printf %s "$1" ;;
        *://*) printf %s "git+$1" ;;
        *@*:*) printf %s "git+ssh://${1%%:*}/${1#*:}" ;;
        *) fail "$1 is not a checkout, a wheel or a git URL. Usage: sh install.sh [CHECKOUT | WHEEL | GIT-URL]" ;;
    esac
}

find_python() {
    for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    fail "it needs Python 3.11 or newer, or uv, which can fetch one."
}

install_afresh() {
    rm -rf "$app"
    trap 'rm -rf "$app"' EXIT
    trap 'exit 1' HUP INT TERM
    if command -v uv >/dev/null; then
        # Away from any project's settings, and with copies, because PRoot has no hard links.
        uv --directory / --quiet venv --python '>=3.11' "$app" &&
            uv --directory / --quiet pip install --python "$app" --link-mode copy --compile-bytecode "$1"
    else
        find_python
        "$python" -I -m venv "$app" || fail "on Debian or Ubuntu, first run: apt install python3-venv"
        "$app/bin/python" -I -m pip install --quiet --disable-pip-version-check "$1"
    fi || fail "the reason is above."
    "$app/bin/tmv" update --help >/dev/null || fail "$1 is not Tomville, or does not run."
    touch "$app/made-by-tomville"
    trap - EXIT
}

main() {
    case $(uname -s) in
        Linux | Darwin) ;;
        *) fail "it runs on Linux and macOS. On Windows, use WSL." ;;
    esac
    [ "$(uname -o 2>/dev/null)" != Android ] || fail "in Termux, run this in a distribution from proot-distro."
    source=$(locate "${1:-$(dirname -- "$0")}")
    for link in "$bin/tmv" "$bin/tomville"; do
        if [ -e "$link" ] && [ "$(readlink "$link")" != "$app/bin/${link##*/}" ]; then
            fail "$link is another program, or another copy of this one. Uninstall or move that first."
        fi
    done

    if [ -f "$app/made-by-tomville" ] && "$app/bin/tmv" --version >/dev/null 2>&1; then
        "$app/bin/tmv" update --from "$source"
    else
        echo "Installing Tomville into $app ..."
        install_afresh "$source"
    fi
    mkdir -p "$bin"
    ln -sf "$app/bin/tmv" "$app/bin/tomville" "$bin"

    echo "Installed $("$bin/tmv" --version). Try: tmv --demo"
    [ "$(command -v tmv)" != "$bin/tmv" ] || return 0
    echo "$bin must be on PATH, before any other tmv. Run this, and put it in your shell's profile:"
    # shellcheck disable=SC2016
    case ${SHELL:-} in
        */fish) echo '  fish_add_path --move ~/.local/bin' ;;
        *) echo '  export PATH="$HOME/.local/bin:$PATH"' ;;
    esac
}

# On the last line, so that a download that was cut short runs nothing.
main "$@" </dev/null
