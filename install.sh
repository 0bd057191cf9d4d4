#!/bin/sh
# Install, upgrade or (with --uninstall) remove neovain for this user. See docs/install.md.
# This finds Python and the source; neovain/system_install/ in that source does the rest.
set -eu

fail() {
    printf 'neovain: %s\n' "$1" >&2
    exit 2
}

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        "$python" -Ic 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' \
            2>/dev/null && return
    done
    fail "Python 3.11 or newer is needed, with venv (on Debian and Ubuntu: python3-venv)"
}

find_source() {
    source=${NEOVAIN_SOURCE:-}
    if [ -z "$source" ]; then
        # When piped, $0 is the shell, and the working folder is not to be trusted.
        if [ "${0##*/}" != install.sh ] || [ ! -d "$(dirname "$0")/neovain" ]; then
            fail "set NEOVAIN_SOURCE to neovain's git URL or wheel, or run this from a checkout"
        fi
        source=$(CDPATH='' cd -- "$(dirname "$0")" && pwd)
        [ -n "${NEOVAIN_VERSION:-}" ] || return 0
    fi
    case $source in
    *://*.whl)
        curl -fsSL -o "$scratch/${source##*/}" "$source" || fail "cannot download $source"
        source=$scratch/${source##*/}
        ;;
    *.whl) [ -f "$source" ] || fail "no such wheel: $source" ;;
    *)
        git clone --quiet -- "${source#git+}" "$scratch/source" || fail "cannot clone $source"
        git -C "$scratch/source" -c advice.detachedHead=false checkout --quiet \
            "${NEOVAIN_VERSION:-HEAD}" -- || fail "$source has no version ${NEOVAIN_VERSION:-}"
        source=$scratch/source
        ;;
    esac
}

main() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 130' HUP INT TERM
    find_python
    find_source
    "$python" -IBc 'import sys; sys.path.insert(0, sys.argv[1])
from neovain.system_install import main; sys.exit(main(sys.argv[1], sys.argv[2:]))' "$source" "$@"
}

# Standard input may be this script, so answers come from the terminal, if there is one.
if [ -t 1 ] && (: </dev/tty) 2>/dev/null; then
    main "$@" </dev/tty
else
    export GIT_TERMINAL_PROMPT=0
    main "$@" </dev/null
fi
