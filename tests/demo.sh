#!/bin/sh
# Plays a short game through the real program, in a home that is thrown away afterwards.
set -eu

program=$1
GRASSHOPPER_HOME=$(mktemp -d)
export GRASSHOPPER_HOME
trap 'rm -rf "$GRASSHOPPER_HOME"' EXIT

show() {
    printf '\n$ grasshopper %s\n' "$*"
    "$program" "$@"
}

play() {
    printf '\n'
    for move in "$@"; do
        printf '$ grasshopper move %s\n' "$move"
        "$program" move "$move" >/dev/null
    done
}

show new alice bob --checkers 4
play bar/1 bar/2 1/7 bar/3 bar/1 bar/4
show move 1/7
show move 2/8 || echo "(A wall stops singles, so the move was refused.)"
play bar/5 7/13 2/8 7/13 3/9 13/19 4/10 13/19 5/11
show move 19/off
play 8/14 bar/1 9/15 1/7 10/16 bar/1 11/17 1/7 14/20 7/13 15/21 7/13 16/22 13/19 17/23 13/19 pass
show move 19/off
printf '\nThat home is gone now. Start your own match: %s new YOU FRIEND\n' "$program"
