#!/bin/sh
# Packs what `make deb` has installed under FOLDER/debian/grasshopper: sh deb.sh FOLDER VERSION
set -eu
umask 022

folder=$1
version=$2
root=debian/grasshopper
program=$root/usr/bin/grasshopper
helper=$root/usr/libexec/grasshopper/grasshopper-post

install -D -m 644 README.md "$folder/$root/usr/share/doc/grasshopper/README.md"
cd "$folder"
strip "$program" "$helper"
gzip -9n "$root"/usr/share/man/*/*
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"

# dpkg-shlibdeps wants to find itself in a source package.
printf 'Source: grasshopper\n' >debian/control
mkdir "$root/DEBIAN"
libraries=$(dpkg-shlibdeps -O "$program" "$helper")

# The options that we need of libcurl are numbers, which no list of symbols shows.
libraries=$(echo "$libraries" | sed 's/\(libcurl[^ ]*\) ([^)]*)/\1 (>= 7.87)/')

cat >"$root/DEBIAN/control" <<END
Package: grasshopper
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-The Grasshopper project}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, ca-certificates, fonts-dejavu-core
Section: games
Priority: optional
Description: backgammon without dice, played by correspondence
 Play Matt Crispin's Grasshopper from the shell, by mail, webhook or a shared
 folder, or against the computer. There is no server and no account.
END
dpkg-deb --root-owner-group --build "$root" ..
