#!/bin/sh
# Puts what `make portable` needs into a folder, and installs nothing: sh fetch.sh FOLDER
set -eu

mkdir -p "$1"
cd "$1"

# Pinned, since each new compiler brings new warnings.
fetch_compilers() {
    if ! command -v micromamba >/dev/null; then
        echo "CANNOT RUN: the compilers come from conda-forge, and need micromamba on PATH." >&2
        exit 1
    fi
    rm -rf compilers
    micromamba create --quiet --yes --prefix "$PWD/compilers" --override-channels -c conda-forge \
        zig=0.15.2 gcc_impl_linux-64=16.2 clang=23.1
}

# Debian's glibc for cross-compiling lacks the modules with which iconv reads UTF-16.
fetch_converters() {
    rm -rf sysroot
    micromamba create --quiet --yes --prefix "$PWD/sysroot" --override-channels -c conda-forge \
        sysroot_linux-aarch64=2.34
    cp -RL sysroot/aarch64-conda-linux-gnu/sysroot/usr/lib64/gconv gconv-aarch64
    rm -rf sysroot
}

# With lists of its own, so that the system's need no deb-src lines.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Debian builds no library for musl or the BSDs, so the four that the tests link come as source.
fetch_sources() (
    rm -rf sources
    mkdir -p sources/lists/partial
    cd sources
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        'Created-By: Packages' 'Label: Debian' | sort -u >sources.list
    private_apt update
    private_apt source cjson cmocka libsodium utf8proc >/dev/null
    for name in cjson cmocka libsodium utf8proc; do
        mv "$name"-*/ "$name"
    done
)

# Links to single headers, since /usr/include as a whole would bring in those of glibc.
link_headers() {
    rm -rf include
    mkdir include
    for name in cmocka.h histedit.h qrencode.h sodium sodium.h utf8proc.h zconf.h zlib.h; do
        ln -s "/usr/include/$name" include/
    done
    ln -s "$(pkg-config --variable=includedir libcurl)/curl" include/
    ln -s /usr/include/unicode include/
    mkdir include/openssl
    ln -s /usr/include/openssl/* "/usr/include/$(cc -dumpmachine)"/openssl/* include/openssl/
}

[ -x compilers/bin/zig ] || fetch_compilers
[ -d gconv-aarch64 ] || fetch_converters
[ -d sources/utf8proc ] || fetch_sources
link_headers
