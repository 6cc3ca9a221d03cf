#include "core/event/berger.h"

/* The last of `places` stays put, and the others sit in a ring that turns by half each round. */
static Pairing pair_board(unsigned places, unsigned round, unsigned board) {
    unsigned ring = places - 1, top = round * places / 2 % ring;
    if (board > 0)
        return (Pairing){round + 1, {(top + board) % ring, (top + ring - board) % ring}};
    return round % 2 ? (Pairing){round + 1, {ring, top}} : (Pairing){round + 1, {top, ring}};
}

unsigned berger_pairings(unsigned players, bool is_double, Pairing pairings[static MAX_GAMES]) {
    unsigned places = players + players % 2, count = 0;
    for (unsigned round = 0; round + 1 < places; round++)
        for (unsigned board = players % 2; board < places / 2; board++)
            pairings[count++] = pair_board(places, round, board);
    for (unsigned i = 0; is_double && i < count; i++) {
        Pairing first = pairings[i];
        pairings[count + i] =
            (Pairing){first.round + places - 1, {first.players[1], first.players[0]}};
    }
    return is_double ? 2 * count : count;
}
