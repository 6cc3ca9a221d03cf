#!/bin/sh
# Installs what the named make targets need: sh tests/deps.sh build test [TARGET...]
set -eu

packages() {
    case $1 in
    build) echo gcc make libc6-dev pkg-config ca-certificates libcjson-dev libsodium-dev \
        libutf8proc-dev libcurl4-openssl-dev libgmime-3.0-dev libxml2-dev libpango1.0-dev \
        libedit-dev libqrencode-dev zlib1g-dev libssl-dev fonts-dejavu-core ;;
    test) echo libcmocka-dev python3 openssl faketime tmux git ;;
    interop) echo git nodejs npm webhook postfix dovecot-imapd dovecot-lmtpd msmtp chromium chromium-driver firefox-esr zbar-tools zsh fish dpkg-dev ;;
    lint) echo clang clang-format clang-tidy shellcheck mandoc flake8 black nodejs npm ;;
    fuzz) echo clang libclang-rt-dev ;;
    portable) echo dpkg-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    coverage) echo gcovr ;;
    deb) echo dpkg-dev ;;
    bench) echo git time postfix dovecot-imapd dovecot-lmtpd chromium chromium-driver ;;
    *) echo "deps: unknown target '$1'" >&2 && exit 2 ;;
    esac
}

# What the build needs elsewhere. It is only printed, since none of these can be tried here.
advise() {
    echo "Packages are installed only on Debian and its kin. To build here, you should need:"
    case $(uname -s) in
    Darwin)
        echo "  brew install pkgconf cjson libsodium utf8proc curl gmime libxml2 pango libedit qrencode openssl"
        # shellcheck disable=SC2016 # for the user's shell
        echo '  export PKG_CONFIG_PATH=$(printf "%s/lib/pkgconfig:" $(brew --prefix curl libxml2 libedit))'
        ;;
    FreeBSD | DragonFly) echo "  pkg install gmake pkgconf libcjson libsodium utf8proc curl gmime30" \
        "libxml2 pango libedit libqrencode dejavu" ;;
    NetBSD) echo "  pkgin install gmake pkgconf cJSON libsodium utf8proc curl gmime3 libxml2 pango" \
        "qrencode dejavu-ttf" ;;
    OpenBSD) echo "  pkg_add gmake cjson libsodium libutf8proc curl gmime30 libxml pango libqrencode" ;;
    *) advise_for_linux ;;
    esac
    echo "The other targets need your system's equals of these Debian packages:"
    for target in "$@"; do
        [ "$target" = build ] || echo "  $target: $(packages "$target")"
    done
}

advise_for_linux() {
    if command -v apk >/dev/null; then
        echo "  apk add build-base pkgconf cjson-dev libsodium-dev utf8proc-dev curl-dev gmime-dev" \
            "libxml2-dev pango-dev libedit-dev libqrencode-dev zlib-dev openssl-dev font-dejavu"
    elif command -v dnf >/dev/null; then
        echo "  dnf install gcc make pkgconf cjson-devel libsodium-devel utf8proc-devel libcurl-devel" \
            "gmime30-devel libxml2-devel pango-devel libedit-devel qrencode-devel zlib-devel" \
            "openssl-devel dejavu-sans-fonts"
    elif command -v pacman >/dev/null; then
        echo "  pacman -S base-devel cjson libsodium libutf8proc curl gmime3 libxml2 pango libedit" \
            "qrencode zlib openssl ttf-dejavu"
    else
        echo "  the equals of $(packages build)"
    fi
}

# Debian's package is not needed where the user has put an equal in its place.
is_present() {
    case $1 in
    nodejs) command -v node >/dev/null && return ;;
    npm) command -v npm >/dev/null && return ;;
    libcurl4-openssl-dev) is_present libcurl4-gnutls-dev && return ;;
    esac
    dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'
}

run() {
    if [ "$(id -u)" -ne 0 ]; then
        set -- sudo "$@"
    fi
    echo "+ $*"
    "$@"
}

wanted=
for target in "$@"; do
    wanted="$wanted $(packages "$target")"
done

if ! command -v apt-get >/dev/null; then
    advise "$@"
    exit 0
fi

set --
for package in $wanted; do
    is_present "$package" || set -- "$@" "$package"
done
if [ $# -eq 0 ]; then
    exit 0
fi
if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "Packages are missing, and there is no sudo. As root, run:" >&2
    echo "  apt-get install $*" >&2
    exit 1
fi
# The tests start their own Postfix, so a new one gets no configuration and does not listen.
case " $* " in *" postfix "*)
    echo 'postfix postfix/main_mailer_type select No configuration' | run debconf-set-selections
    ;;
esac
# Nor may a new Dovecot start, now or at the next boot. A policy that is there already is the user's.
policy=/usr/sbin/policy-rc.d
case " $* " in *" dovecot-imapd "*)
    is_present dovecot-core || new_dovecot=yes
    if [ ! -e "$policy" ]; then
        trap 'run rm -f "$policy"' EXIT
        trap 'exit 1' INT TERM
        run sh -c "printf '#!/bin/sh\\nexit 101\\n' >$policy && chmod 755 $policy"
    fi
    ;;
esac
run apt-get update -qq
run env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
if [ "${new_dovecot:-}" ]; then
    run update-rc.d dovecot disable || echo "Dovecot may start at the next boot; disable it." >&2
fi
