#!/bin/sh
# Builds for each port, with warnings as errors, and runs what can be run: sh run.sh FOLDER [PORT...]
# fetch.sh has filled the folder.
set -eu

folder=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- gcc clang macos freebsd netbsd musl32 aarch64

tools=$folder/compilers/bin
export ZIG_GLOBAL_CACHE_DIR="$folder/cache" ZIG_LOCAL_CACHE_DIR="$folder/cache"
# pkg-config leaves these out of its flags. They hold the headers of glibc.
PKG_CONFIG_SYSTEM_INCLUDE_PATH=/usr/include:/usr/include/$(gcc -print-multiarch)
export PKG_CONFIG_SYSTEM_INCLUDE_PATH

# Unasked, zig drops assertions or adds a sanitizer. On x86-64 it cannot link the test for AVX2.
zig="$tools/zig cc -UNDEBUG -fno-sanitize=undefined -g0 -target"

# Only GCC finds more to warn of when it optimises.
describe() {
    system=Linux flags=-O0 runner=
    case $port in
    gcc) cc=$tools/x86_64-conda-linux-gnu-gcc flags='-O2 -D_FORTIFY_SOURCE=2' ;;
    clang) cc=$tools/clang ;;
    macos) cc="$zig aarch64-macos" system=Darwin ;;
    freebsd) cc="$zig aarch64-freebsd" system=FreeBSD ;;
    netbsd) cc="$zig aarch64-netbsd" system=NetBSD ;;
    musl32) cc="$zig x86-linux-musl" flags=-O2 runner=env ;;
    aarch64)
        cc=aarch64-linux-gnu-gcc flags=-O2
        runner="qemu-aarch64 -L /usr/aarch64-linux-gnu -E GCONV_PATH=$folder/gconv-aarch64"
        ;;
    *) echo "There is no port '$port'." >&2 && exit 2 ;;
    esac
}

build() {
    "$MAKE" --no-print-directory BUILD="$folder/$port" FOREIGN="$folder/sources" SYSTEM="$system" \
        CC="$cc" AR="$tools/zig ar" CFLAGS="$flags -Werror" CPPFLAGS="-isystem $folder/include" \
        "$@" >/dev/null
}

# must_refuse SOURCE COMPLAINT
must_refuse() {
    mkdir -p "$folder/$port"
    echo "$1" >"$folder/$port/probe.c"
    if ! build port-probe 2>&1 | grep -q "error.*$2"; then
        echo "FAILED: the check for $port lets this pass: $1" >&2
        exit 1
    fi
}

check_that_it_can_fail() {
    must_refuse 'char cut(int n); char cut(int n) { return n; }' conversion
    case $cc in "$zig"*)
        must_refuse '#include <gnu/libc-version.h>' 'not found'
        must_refuse '#include <bits/types.h>' 'not found'
        ;;
    esac
}

# Gives tests/run.py a script for each program, which starts it with the port's runner.
wrap() {
    mkdir -p "$folder/$port/wrapped"
    for program; do
        script=$folder/$port/wrapped/${program##*/}
        printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$runner" "$program" >"$script"
        chmod +x "$script"
    done
}

# The coach and the two simulations are left out, for their length.
run_tests() {
    set --
    for name in rules notation engine text protocol reply; do
        set -- "$@" "$folder/$port/tests/test_$name"
    done
    build "$@"
    wrap "$@" "$folder/$port/grasshopper"
    BUILD=$folder/$port/wrapped ONLY="wrapped/test_ test_the_search_is_unchanged" \
        "$PYTHON" -B tests/run.py cli "$folder/$port"/wrapped/test_*
}

for port; do
    describe
    echo "  PORT $port"
    check_that_it_can_fail
    case $port in
    gcc | clang) build port-compile ;;
    *) build port-link ;;
    esac
    [ -z "$runner" ] || run_tests
done
