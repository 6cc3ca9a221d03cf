#!/bin/sh
# Builds a released program from git history: sh release.sh COMMIT FOLDER
# Without that history it builds nothing, and the tests that need the release say so.
set -eu

commit=$1
folder=$2

if [ ! -f "$folder/Makefile" ]; then
    if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
        echo "The release $commit is not in this checkout's git history." >&2
        echo "Use a full clone, or run 'git fetch --unshallow'." >&2
        exit 0
    fi
    rm -rf "$folder.new"
    mkdir -p "$folder.new"
    git archive -o "$folder.new/source.tar" "$commit"
    tar -xf "$folder.new/source.tar" -C "$folder.new"
    mv "$folder.new" "$folder"
fi
"${MAKE:-make}" --silent -C "$folder" BUILD=build all >/dev/null
