/* Sides, moves and positions as text, and the reasons why a move is illegal. The formatters return
 * small strings by value, so `move_text(move).text` can be an argument, in any thread. */
#ifndef CORE_RULES_NOTATION_H
#define CORE_RULES_NOTATION_H

#include "core/base/scan.h"
#include "core/rules/rules.h"

typedef struct {
    char text[8];
} MoveText;

typedef struct {
    char text[56];
} PositionText;

const char *side_name(Side side);  /* "white" */
const char *side_title(Side side); /* "White" */

/* The first takes any letter case. The second takes only what side_name writes, for files. */
bool side_parse(const char *text, Side *side);
bool side_parse_exact(const char *text, Side *side);

/* "bar/3", "3/9", "20/off" or "pass". */
MoveText move_text(Move move);

/* Takes only what move_text writes, for files and messages. */
bool move_parse_exact(const char *text, Move *move);

/* Takes a move as people type it. The position settles which wall a bare "off" means; whether the
 * move is legal is for move_check to say. */
bool move_parse(const char *text, const Position *position, Move *move, Error *error);

/* The two steps of move_parse, for a move among other words. The first takes the longest move at
 * the cursor (see scan.h), and gives MOVE_BARE_OFF for a bare "off". The second finds its wall. */
#define MOVE_BARE_OFF ((Move){BAR, OFF})
bool scan_move(const char **cursor, Move *move);
bool move_complete(const Position *position, Move *move, Error *error);

/* Whether `text` has the form of a typed move, in any position. */
bool looks_like_move(const char *text);

/* BOARD:TURN:BAR:SCORE:LAST. */
PositionText position_text(const Position *position);

/* Refuses, with the reason, a position that no unfinished game could reach by count or score. */
bool position_parse(const char *text, Position *position, Error *error);

/* True for exactly the moves that position_moves lists. For any other move that can be parsed, the
 * error says why it is illegal and what can be played instead. */
bool move_check(const Position *position, Move move, Error *error);

#endif
