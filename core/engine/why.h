/* Why a move is good or bad, as a fact that the rules or the engine's lines bear out.
 *
 * A single is "held" by a wall if it has no move, and would have one without it. The "partner" of
 * a single at home stands six points behind it. */
#ifndef CORE_ENGINE_WHY_H
#define CORE_ENGINE_WHY_H

#include "core/engine/evaluate.h"

typedef enum {
    WHY_LINE, /* nothing is established */

    /* Faults of a move, the weightiest first */
    WHY_LETS_WIN,    /* the opponent wins by force, as the line shows to its end */
    WHY_OPENS_WALL,  /* on `point`, which held `count` of the opponent's singles */
    WHY_ALLOWS_HOME, /* the reply, `move`, builds a wall at home */
    WHY_ALLOWS_HOLD, /* the reply, `move`, builds a wall that holds `count` singles */
    WHY_DESERTS,     /* the single at home on `point` had this checker as its partner */
    WHY_STRANDS,   /* it goes home to `point`, and the opponent has or takes the partner's place */
    WHY_HOLDS_OWN, /* its wall on `point` holds `count` of the side's own singles */
    WHY_SCORES_EARLY, /* the opponent makes the next score in the line */
    WHY_SKIPS_ENTRY,  /* it could have entered, and the opponent enters on `point` in reply */
    WHY_GOES_HOME,    /* as a single, to `point` */
    WHY_RUNS_OUT,     /* in the line it must open a wall, or pass */
    WHY_LOSES_TEMPO,  /* the opponent scores first in the line, by `move` */
    WHY_BREAKS_PAIR,  /* it could have built a wall by `move`, and no longer can */
    WHY_MEETS_WALL,   /* in the line, the opponent's `move` builds a wall that holds `count` singles
                       */
    WHY_LETS_IN,      /* the opponent, who was shut out, enters on `point` in reply */

    /* Merits, the weightiest first */
    WHY_WINS, /* by force, as the line shows to its end */
    WHY_ONLY_MOVE,
    WHY_STOPS_WIN, /* it scores, or else the opponent could win at once */
    WHY_SCORES,
    WHY_BUILDS_HOME,
    WHY_HOLDS,    /* its wall on `point` holds `count` of the opponent's singles */
    WHY_CUTS_OFF, /* it takes the partner's place of the opponent's single on `point` */
    WHY_PARTNERS, /* it becomes the partner of the single at home on `point` */
    WHY_FREES,    /* it opens the wall on `point`, which held `count` of the side's own singles */
    WHY_PREVENTS, /* the opponent could have built a wall by `move`, and now cannot */
    WHY_PREPARES, /* it makes `move` possible, by which the line builds a wall */
    WHY_LEADS_TO_WALL, /* in the line, its own `move` builds a wall that holds `count` singles */
    WHY_SHUTS_OUT,     /* it takes `point`, the last on which the opponent could enter */
    WHY_WAITS,     /* it keeps the wall on `point`, which holds `count` of the opponent's singles */
    WHY_ENTERS,    /* though it could have advanced */
    WHY_FROM_BACK, /* of its moves, none begins in an earlier quadrant, and some in a later one */
    WHY_KIND_COUNT
} WhyKind;

/* Each kind says above which of the other members it sets. */
typedef struct {
    WhyKind kind;
    int point, count;
    int plies; /* how many moves of the line it takes to show the fact */
    Move move;
} Why;

/* The side's singles that are short of home and have no move. */
Points why_stuck_singles(const Position *position, Side side);

/* What speaks for the line's first move, and not for that of a worse line, if one is given. */
Why why_good(const Position *position, const Line *line, const Line *worse);

/* What speaks against it, and not against that of the better line. */
Why why_bad(const Position *position, const Line *line, const Line *better);

#endif
