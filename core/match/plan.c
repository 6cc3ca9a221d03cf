#include "core/match/plan.h"

/* A line of many "any" has too many cases to try. Past this many it is refused. */
enum { MAX_TRIES = 50000 };

static Side plan_seat(const Plan *plan) {
    return opponent(plan->start.turn);
}

typedef struct {
    Plan *plan;
    const char *const *words;
    unsigned furthest; /* the index that `error` is about */
    long tries;
    Error *error;
} PlanSearch;

/* Whether the plan's moves from `index` on are legal, for some choice of each "any". It settles the
 * planned moves on its way, and leaves the error of the furthest that fails. */
static bool is_playable(PlanSearch *search, const Position *position, unsigned index) {
    if (index == search->plan->length)
        return true;
    Move moves[MAX_MOVES], *planned = &search->plan->moves[index];
    Error *error = index >= search->furthest ? search->error : IGNORED;
    int count = 0;
    if (position_is_over(position))
        error_set(error, ERR_MATCH_OVER, "the game is over by then");
    else if (move_equal(*planned, MOVE_ANY))
        count = position_moves(position, moves);
    else if (move_parse(search->words[index], position, moves, error) &&
             move_check(position, moves[0], error)) {
        *planned = moves[0];
        count = 1;
    }
    if (count == 0 && index > search->furthest)
        search->furthest = index;
    for (int i = 0; i < count && search->tries++ < MAX_TRIES; i++) {
        Position next = position_after(position, moves[i]);
        if (is_playable(search, &next, index + 1))
            return true;
    }
    return false;
}

bool plan_parse(Plan *plan, const Game *game, const char *const *words, unsigned count,
                Error *error) {
    if (count > MAX_PLAN_MOVES)
        return FAIL(error, ERR_LIMIT, "a plan has a limit of %d moves", MAX_PLAN_MOVES);
    if (count % 2)
        return FAIL(error, ERR_BAD_PLAN, "a plan is pairs of moves: theirs, then yours");
    *plan = (Plan){.ply = game->ply,
                   .takebacks = game->takebacks,
                   .start = *game_position(game),
                   .length = count};
    for (unsigned i = 0; i < count; i++)
        if (is_among(words[i], "any")) {
            if (i % 2)
                return FAIL(error, ERR_BAD_PLAN, "'any' stands for a move of theirs, not of yours");
            plan->moves[i] = MOVE_ANY;
        } else if (!move_parse(words[i], &plan->start, &plan->moves[i], error) &&
                   !looks_like_move(words[i]))
            return false; /* a bare "off" passes here, and is settled by the search */
    PlanSearch search = {.plan = plan, .words = words, .error = error};
    return is_playable(&search, &plan->start, 0) ||
           FAIL_WRAP(error, error->code, "move %u of the plan", search.furthest + 1);
}

MoveText plan_move_text(Move move) {
    return move_equal(move, MOVE_ANY) ? (MoveText){"any"} : move_text(move);
}

void plan_format(const Plan *plan, unsigned first, Buffer *out) {
    for (unsigned i = first; i < plan->length; i++)
        buffer_printf(out, "%s%s", i > first ? " " : "", plan_move_text(plan->moves[i]).text);
}

bool plan_parse_exact(Plan *plan, const char *text) {
    MoveText word;
    for (plan->length = 0; *text && plan->length < MAX_PLAN_MOVES; scan_text(&text, " ")) {
        Move *move = &plan->moves[plan->length++];
        if (!scan_until(&text, " ", word.text, sizeof word.text))
            return false;
        if (is_among(word.text, "any") && plan->length % 2)
            *move = MOVE_ANY;
        else if (!move_parse_exact(word.text, move))
            return false;
    }
    return *text == '\0' && plan->length % 2 == 0;
}

/* Whether the game has followed the plan so far, and the plan has a legal move left. */
static bool is_alive(const Plan *plan, const Game *game) {
    unsigned played = game->ply - plan->ply;
    if (game_is_over(game) || game->takebacks != plan->takebacks || game->ply < plan->ply ||
        played >= plan->length ||
        !same_text(position_text(&game->line[plan->ply]).text, position_text(&plan->start).text))
        return false;
    for (unsigned i = 0; i < played; i++)
        if (!move_equal(plan->moves[i], MOVE_ANY) &&
            !move_equal(plan->moves[i], game->plies[plan->ply + i].move))
            return false;
    /* After "any", the planned move may have become illegal. */
    return game_turn(game) != plan_seat(plan) ||
           move_check(game_position(game), plan->moves[played], IGNORED);
}

void plans_prune(Plans *plans, const Game *game) {
    for (size_t i = plans->count; i-- > 0;)
        if (!is_alive(&plans->items[i], game))
            array_remove(plans->items, &plans->count, i, sizeof(Plan));
}

bool plans_add(Plans *plans, const Plan *plan, Error *error) {
    FOR_EACH (older, plans) {
        /* The new plan begins at the present ply, so it is compared with the rest of the older. */
        unsigned played = plan->ply - older->ply, left = older->length - played, same = 0;
        while (same < plan->length && same < left &&
               move_equal(plan->moves[same], older->moves[played + same]))
            same++;
        if (same == plan->length && played % 2 == 0)
            return true; /* the older plan includes it */
        if (same < plan->length && same < left && same % 2 && plan_seat(plan) == plan_seat(older))
            return FAIL(error, ERR_BAD_PLAN, "plan %td has another answer to the same moves",
                        older - plans->items + 1);
    }
    if (plans->count == MAX_PLANS)
        return FAIL(error, ERR_LIMIT, "a match has a limit of %d plans", MAX_PLANS);
    plans->items[plans->count++] = *plan;
    return true;
}

/* Ranks a plan higher where it named the opponent's moves in place of "any". Their latest move
 * counts most. Never 0. */
static unsigned precision(const Plan *plan, unsigned played) {
    unsigned bits = 0;
    for (unsigned i = 0; i < played; i += 2)
        bits = bits >> 1 | (unsigned)!move_equal(plan->moves[i], MOVE_ANY) << MAX_PLAN_MOVES;
    return bits + 1;
}

bool plans_choose(const Plans *plans, const Game *game, Move *move) {
    Side seat = game_turn(game);
    unsigned best = 0;
    FOR_EACH (plan, plans) {
        unsigned played = game->ply - plan->ply;
        if (is_alive(plan, game) && plan_seat(plan) == seat && precision(plan, played) > best) {
            best = precision(plan, played);
            *move = plan->moves[played];
        }
    }
    return best > 0 && game_may_move(game, seat) && !game_has_offer_for(game, seat);
}
