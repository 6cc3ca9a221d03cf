#include "core/match/plan.h"

#include "core/base/scan.h"
#include "core/rules/notation.h"

/* A line of many "any" has too many cases to try. Past this many it is refused. */
enum { MAX_TRIES = 50000 };

static Side plan_seat(const Plan *plan) {
    return opponent(plan->start.turn);
}

static bool is_any(const char *word) {
    return scan_word(&word, "any") && *word == '\0';
}

typedef struct {
    Plan *plan;
    const char *const *words;
    unsigned furthest; /* the index that `error` is about */
    long tries;
    Error *error;
} PlanSearch;

/* Lists the moves that the word at `index` can mean here, and returns how many. */
static int read_word(PlanSearch *search, const Position *position, unsigned index, Move *moves) {
    Move *planned = &search->plan->moves[index];
    Error error;
    if (position_is_over(position))
        error_set(&error, ERR_MATCH_OVER, "the game is over by then");
    else if (move_equal(*planned, MOVE_ANY))
        return position_moves(position, moves);
    else if (move_parse(search->words[index], position, moves, &error) &&
             move_check(position, moves[0], &error)) {
        *planned = moves[0];
        return 1;
    }
    if (index >= search->furthest) {
        *search->error = error;
        search->furthest = index;
    }
    return 0;
}

static bool is_playable(PlanSearch *search, const Position *position, unsigned index) {
    Move moves[MAX_MOVES];
    if (index == search->plan->length)
        return true;
    for (int i = 0, count = read_word(search, position, index, moves);
         i < count && search->tries++ < MAX_TRIES; i++) {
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
    *plan = (Plan){game->ply, game->takebacks, *game_position(game), .length = count};
    for (unsigned i = 0; i < count; i++) {
        if (is_any(words[i]) && i % 2)
            return FAIL(error, ERR_BAD_PLAN, "'any' stands for a move of theirs, not of yours");
        if (is_any(words[i]))
            plan->moves[i] = MOVE_ANY;
        else if (!move_parse(words[i], &plan->start, &plan->moves[i], error) &&
                 !looks_like_move(words[i]))
            return false; /* a bare "off" is settled by the search */
    }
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
        if (is_any(word.text) && plan->length % 2)
            *move = MOVE_ANY;
        else if (!move_parse_exact(word.text, move))
            return false;
    }
    return *text == '\0' && plan->length % 2 == 0;
}

static bool is_alive(const Plan *plan, const Game *game) {
    if (game_is_over(game) || game->takebacks != plan->takebacks || game->ply < plan->ply ||
        game->ply - plan->ply >= plan->length ||
        strcmp(position_text(&game->line[plan->ply]).text, position_text(&plan->start).text) != 0)
        return false;
    for (unsigned i = 0; plan->ply + i < game->ply; i++)
        if (!move_equal(plan->moves[i], MOVE_ANY) &&
            !move_equal(plan->moves[i], game->plies[plan->ply + i].move))
            return false;
    /* After "any", the planned move may have become illegal. */
    return game_turn(game) != plan_seat(plan) ||
           move_check(game_position(game), plan->moves[game->ply - plan->ply], IGNORED);
}

void plans_prune(Plans *plans, const Game *game) {
    for (size_t i = plans->count; i-- > 0;)
        if (!is_alive(&plans->items[i], game))
            array_remove(plans->items, &plans->count, i, sizeof(Plan));
}

/* `older` is alive, and `plan` begins at the present ply. */
static bool contradicts(const Plan *older, const Plan *plan) {
    for (unsigned i = 0, j = plan->ply - older->ply; i < plan->length && j < older->length;
         i++, j++)
        if (!move_equal(plan->moves[i], older->moves[j]))
            return i % 2 && plan_seat(plan) == plan_seat(older);
    return false;
}

static bool includes(const Plan *older, const Plan *plan) {
    unsigned played = plan->ply - older->ply;
    return played % 2 == 0 && played + plan->length <= older->length &&
           memcmp(older->moves + played, plan->moves, plan->length * sizeof(Move)) == 0;
}

bool plans_add(Plans *plans, const Plan *plan, Error *error) {
    for (size_t i = 0; i < plans->count; i++)
        if (includes(&plans->items[i], plan))
            return true;
        else if (contradicts(&plans->items[i], plan))
            return FAIL(error, ERR_BAD_PLAN, "plan %zu has another answer to the same moves",
                        i + 1);
    if (plans->count == MAX_PLANS)
        return FAIL(error, ERR_LIMIT, "a match has a limit of %d plans", MAX_PLANS);
    plans->items[plans->count++] = *plan;
    return true;
}

/* Higher for a plan that named the opponent's moves; the latest counts most. */
static unsigned precision(const Plan *plan, unsigned played) {
    unsigned bits = 0;
    for (unsigned i = 0; i < played; i += 2)
        bits = bits >> 1 | (unsigned)!move_equal(plan->moves[i], MOVE_ANY) << MAX_PLAN_MOVES;
    return bits + 1;
}

bool plans_choose(const Plans *plans, const Game *game, Move *move) {
    Side seat = game_turn(game);
    unsigned best = 0;
    for (size_t i = 0; i < plans->count; i++) {
        const Plan *plan = &plans->items[i];
        unsigned played = game->ply - plan->ply;
        if (is_alive(plan, game) && plan_seat(plan) == seat && precision(plan, played) > best) {
            best = precision(plan, played);
            *move = plan->moves[played];
        }
    }
    return best > 0 && game_may_move(game, seat) && !game_has_offer_for(game, seat);
}
