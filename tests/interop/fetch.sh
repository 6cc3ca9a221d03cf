#!/bin/sh
# Puts the outside programs that Debian does not package into a folder: sh fetch.sh FOLDER
set -eu

folder=$1
mkdir -p "$folder"

# Pinned, since its later versions may verify other signature schemes.
if [ ! -d "$folder/node_modules/standardwebhooks" ]; then
    npm install --silent --no-audit --no-fund --prefix "$folder" standardwebhooks@1.4.2
fi
