#!/bin/sh
# Packs files as FOLDER/NAME.tar.gz, with GNU's tar or the BSDs': sh dist.sh FOLDER NAME FILE...
set -eu

folder=$1
name=$2
shift 2

rm -rf "$folder/dist"
mkdir -p "$folder/dist/$name"
cp -Rp "$@" "$folder/dist/$name"
cd "$folder/dist"

# Else the archive names whoever made it, and root would unpack it as theirs.
case $(tar --version 2>&1) in
*GNU*) set -- --owner=0 --group=0 --numeric-owner ;;
bsdtar*) set -- --uid 0 --gid 0 --numeric-owner ;;
*) set -- ;;
esac

find "$name" -name __pycache__ -prune -o ! -type d -print | LC_ALL=C sort >files
# Without the variable, macOS adds a file of attributes beside each.
COPYFILE_DISABLE=1 tar -czf "../$name.tar.gz" "$@" -T files
cd ..
rm -rf dist
