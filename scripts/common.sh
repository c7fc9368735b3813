# What the scripts share: installing the Debian packages that are missing, and building into build/.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

say() { printf 'gridproof: %s\n' "$*" >&2; }

# Exit code 2, so that a failed set-up is never read as a verdict.
fail() {
    say "$@"
    exit 2
}

# quietly WHAT COMMAND...: shows the command's output only if it fails.
quietly() {
    local what=$1 output
    shift
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    fail "$what failed"
}

# missing_packages LIST...: those in scripts/packages/LIST.txt that are not installed. None where there is no dpkg.
missing_packages() {
    command -v dpkg-query >/dev/null || return 0
    local list installed
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    for list; do cat "$root/scripts/packages/$list.txt"; done | sort -u | grep -vxF -e '' -e "$installed" || true
}

# install_packages LIST...
install_packages() {
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update -qq >&2 </dev/null || true
    quietly "installing packages" "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

is_configured() {
    grep -sqxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt" &&
        [[ -f $build/build.ninja || -f $build/Makefile ]]
}

# configure CMAKE_OPTION...: keeps the generator and the options of a build folder that belongs to this checkout.
configure() {
    if ! is_configured; then
        set -- --fresh "$@"
        ! command -v ninja >/dev/null || set -- -G Ninja "$@"
    fi
    quietly "configuring" cmake -S "$root" -B "$build" "$@"
}

# compile TARGET
compile() {
    say "building $1 in $build$([[ -x $build/gridproof ]] || echo ', which takes a few minutes')"
    quietly "building" cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1"
}

# exclusively COMMAND...: scripts that start together, as in a parallel job, take turns with the build folder.
exclusively() {
    mkdir -p "$build" || fail "cannot create $build"
    (flock 9 && "$@") 9<"$build" || exit
}
