#include "cmd/view/report.h"

#include <math.h>

#include "cmd/view/words.h"
#include "core/engine/why.h"

enum {
    SHOWN_PLIES = 6, /* of a line that is given in place of a reason */
    CHART_ROWS = 6,
    CHART_MARGIN = 9,
    EIGHTHS = 8,
    NAME_COLUMNS = 12,
    KEY_MISTAKES = 3,
};

#define INDENT "       "

/* What a move is worth */

const char *report_percent(double chance) {
    int percent = (int)lround(100 * chance);
    return formatted("%d%%", chance > 0 && chance < 1 ? clamp(percent, 1, 99) : percent);
}

cJSON *report_fraction(double chance) {
    return cJSON_CreateNumber(round(1000 * chance) / 1000);
}

const char *report_value(Value value) {
    return value == WIN ? "win" : value == DRAW ? "draw" : "loss";
}

const char *report_proven(Choice choice) {
    return choice_is_proven(choice) ? report_value(clamp(choice.score, LOSS, WIN)) : NULL;
}

const char *report_worth(Choice choice) {
    return choice_is_proven(choice) ? formatted("a proven %s", report_proven(choice))
                                    : report_percent(score_chance(choice.score));
}

const char *report_fall(const Moment *moment) {
    return formatted("%s fell to %s", report_worth(moment->best.choice),
                     report_worth(moment->played.choice));
}

/* Reasons */

const char *report_moves(const Line *line, int first, int end) {
    const char *moves = "";
    for (int i = first; i < line->length && i < end; i++)
        moves = formatted("%s%s%s", moves, i > first ? " " : "", move_text(line->moves[i]).text);
    return moves;
}

static const char *move_of(const Line *line) {
    return formatted("%s", move_text(line->choice.move).text);
}

/* What a move does, to follow "It". `phrase` fills in the blanks. */
static const char *const phrases[WHY_KIND_COUNT] = {
    [WHY_LETS_WIN] = "lets {them} score {again} and win, as in {line}",
    [WHY_OPENS_WALL] = "opens the wall on {point}, which held {count} of {them}'s singles",
    [WHY_ALLOWS_HOME] = "lets {them} build a wall at home with {move}, ready to score",
    [WHY_ALLOWS_HOLD] =
        "lets {them} build a wall with {move}, which holds {count} of {us}'s singles",
    [WHY_DESERTS] = ("takes the partner away from the single on {point}, which only a checker from "
                     "{partner} can join"),
    [WHY_STRANDS] = "leaves the single on {point} with no partner, since {them} {has} {partner}",
    [WHY_HOLDS_OWN] = "builds a wall on {point} that holds {count} of {us}'s singles",
    [WHY_SCORES_EARLY] =
        "scores too soon: {them} answers, and is then one point from winning, as in {plies}",
    [WHY_SKIPS_ENTRY] = "passes up the chance to enter, and {them} enters on {point}",
    [WHY_GOES_HOME] = "sends a single home to {point}, where it has no move until another joins it",
    [WHY_RUNS_OUT] = "uses up a spare move: after {plies}, {us} must {pass}",
    [WHY_LOSES_TEMPO] = "gives up a tempo: {them} scores first, as in {plies}",
    [WHY_BREAKS_PAIR] = "gives up the chance to build a wall with {move}",
    [WHY_MEETS_WALL] =
        "lets {them} build a wall on {point} that holds {count} of {us}'s singles, as in {plies}",
    [WHY_LETS_IN] = "lets {them}, who was shut out, enter on {point}",

    [WHY_WINS] = "wins by force, as in {line}",
    [WHY_ONLY_MOVE] = "is the only move",
    [WHY_STOPS_WIN] = "scores before {them} can score again and win",
    [WHY_SCORES] = "scores, so that one more point wins unless {them} scores first",
    [WHY_BUILDS_HOME] = "builds a wall at home on {point}, ready to score",
    [WHY_HOLDS] = "builds a wall on {point} that holds {count} of {them}'s singles",
    [WHY_CUTS_OFF] =
        "takes {partner}, the one point from which {them}'s single on {point} could be joined",
    [WHY_PARTNERS] = "gives the single on {point} a partner, six points behind it",
    [WHY_FREES] = "opens the wall on {point}, which held {count} of {us}'s singles",
    [WHY_PREVENTS] = "keeps {them} from building a wall with {move}",
    [WHY_PREPARES] = "prepares a wall, to be built with {a second }{move}",
    [WHY_LEADS_TO_WALL] =
        "leads to a wall on {point} that holds {count} of {them}'s singles, as in {plies}",
    [WHY_SHUTS_OUT] = "takes {point}, the last point on which {them} could enter",
    [WHY_WAITS] = "keeps the wall on {point}, which holds {count} of {them}'s singles",
    [WHY_ENTERS] = "enters while there is room, and saves the other moves for later",
    [WHY_FROM_BACK] = "moves from the back, and saves the moves further on for later",
};

static const char *phrase(const Position *position, const Line *line, Why why) {
    static const char *const numbers[] = {"none", "one", "two", "three", "four", "five", "six"};
    if (why.kind == WHY_WINS && line->length == 1)
        return "scores again, and wins";
    Position after = line_position(line, position, 1);
    Position then = line_position(line, position, why.plies);
    Side them = after.turn;
    MoveText move = move_text(why.move);
    int partner = why.point - QUADRANT_SIZE;
    Escape blanks[] = {
        {"{us}", side_title(position->turn)},
        {"{them}", side_title(them)},
        {"{point}", formatted("%d", why.point)},
        {"{partner}", formatted("%d", partner)},
        {"{count}",
         why.count < (int)COUNT_OF(numbers) ? numbers[why.count] : formatted("%d", why.count)},
        {"{move}", move.text},
        {"{line}", report_moves(line, 0, MAX_LINE)},
        {"{plies}", report_moves(line, 0, why.plies)},
        {"{again}", after.last_scorer == them ? "again" : "twice running"},
        {"{has}", partner > 0 && position_owner(&after, partner) == them ? "has" : "takes"},
        {"{pass}", position_must_pass(&then) ? "pass" : "open a wall"},
        {"{a second }", move_equal(why.move, line->moves[0]) ? "a second " : ""},
        {0},
    };
    return words_replaced(phrases[why.kind], blanks);
}

static const char *sentence(const Position *position, const Line *line, Why why) {
    if (why.kind == WHY_LINE)
        return formatted("Play would then go %s.", report_moves(line, 0, SHOWN_PLIES));
    return formatted("It %s.", phrase(position, line, why));
}

const char *report_merit(const Position *position, const Line *line) {
    return sentence(position, line, why_good(position, line, NULL));
}

const char *report_fault(const Position *position, const Line *line, const Line *better) {
    return sentence(position, line, why_bad(position, line, better));
}

/* A fault of the played move, or else a merit of the best one. A missed win comes before both. */
static const char *reason_for(const Moment *moment) {
    const Position *position = &moment->position;
    const Line *best = &moment->best, *played = &moment->played;
    Why fault = why_bad(position, played, best), missed = why_good(position, best, played);
    if (!missed.kind || (fault.kind && missed.kind != WHY_WINS))
        return sentence(position, played, fault);
    return formatted("It misses %s, which %s.", move_of(best), phrase(position, best, missed));
}

static const char *verdict_on(const Moment *moment) {
    return formatted("%s was better: %s.", move_of(&moment->best), report_fall(moment));
}

/* A review */

Side report_side(const StoredMatch *match) {
    return stored_seat(match) == BLACK ? BLACK : WHITE;
}

/* A long game shows only every `step`th ply, and its end. */
static void add_chart(Buffer *out, Style style, const Review *review, Side side) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", " ", ".", ".", ":", ":", ":", "#", "#"};
    static const char *const labels[CHART_ROWS] = {"", "", "50%", "", "", "100%"};
    unsigned step = review->plies / (unsigned)(style_width(style) - CHART_MARGIN) + 1;
    unsigned columns = review->plies / step + 1;
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        buffer_printf(out, "%5s |", labels[row]);
        for (unsigned column = 0; column < columns; column++) {
            unsigned ply = column + 1 < columns ? column * step : review->plies;
            double height = moment_chance(&review->moments[ply], side) * CHART_ROWS - row;
            int eighths = clamp((int)lround(height * EIGHTHS), 0, EIGHTHS);
            buffer_add(out, (style.unicode ? blocks : letters)[eighths]);
        }
        buffer_add_char(out, '\n');
    }
    buffer_add(out, " move ");
    for (unsigned column = 0; column < columns; column += 10)
        buffer_printf(out, " %-*u", column + 10 < columns ? 9 : 0, column * step);
    buffer_add_char(out, '\n');
}

/* How much the move at that index matters to the reader: the turning point most, then a person's
 * mistakes, and the computer's least. A sound move has 0. */
static double weight_of(const Header *header, const Review *review, unsigned index) {
    const Moment *moment = &review->moments[index];
    if (!moment_is_mistake(moment))
        return 0;
    if (review->has_turning_point && index == review->turning_point)
        return 3;
    return moment_loss(moment) + (header_level(header, moment->position.turn) ? 0 : 1);
}

/* Whether the move at that index is among the three mistakes that mattered most. */
static bool is_key_mistake(const Header *header, const Review *review, unsigned index) {
    double weight = weight_of(header, review, index);
    unsigned weightier = 0;
    for (unsigned i = 0; i < review->plies; i++) {
        double other = weight_of(header, review, i);
        weightier += other > weight || (other == weight && i < index);
    }
    return weight > 0 && weightier < KEY_MISTAKES;
}

/* "white", "black" or "draw"; or NULL where nothing is proven. */
static const char *proven_result(const Moment *moment) {
    if (!choice_is_proven(moment->best.choice))
        return NULL;
    if (moment->best.choice.is_draw)
        return "draw";
    return side_name(moment_chance(moment, WHITE) > 0 ? WHITE : BLACK);
}

/* Says since when the result has been certain, unless that is only the game's last position. */
static void add_proof(Buffer *out, const Review *review) {
    const Moment *moments = review->moments, *last = &moments[review->plies];
    double chance = moment_chance(last, WHITE);
    unsigned ply = review->plies;
    if (!proven_result(last))
        return;
    while (ply > 0 && proven_result(&moments[ply - 1]) &&
           moment_chance(&moments[ply - 1], WHITE) == chance)
        ply--;
    if (position_is_over(&moments[ply].position))
        return;
    if (last->best.choice.is_draw)
        buffer_printf(out, "From move %u on, it is a proven draw.\n", ply);
    else
        buffer_printf(out, "From move %u on, it is a proven win for %s.\n", ply,
                      side_title(chance > 0 ? WHITE : BLACK));
}

void report_add(Buffer *out, Style style, const Header *header, const Review *review, Side side,
                bool whole) {
    AUTO(Buffer) key_mistakes = {0}, others = {0};
    unsigned other_count = 0;
    for (unsigned i = 0; i < review->plies; i++) {
        const Moment *moment = &review->moments[i];
        if (!moment_is_mistake(moment))
            continue;
        Buffer *list = is_key_mistake(header, review, i) ? &key_mistakes : &others;
        other_count += list == &others;
        buffer_printf(list, "%5u. ", i + 1);
        text_add_cut(list, header->players[moment->position.turn], NAME_COLUMNS);
        buffer_printf(list, " played %s.\n", move_of(&moment->played));
        text_add_wrapped(list, INDENT, reason_for(moment), style_width(style));
        text_add_wrapped(list, INDENT, verdict_on(moment), style_width(style));
    }
    if (key_mistakes.length > 0)
        buffer_printf(out, "What mattered most:\n%s\n", key_mistakes.data);
    else
        buffer_add(out, "The engine has found no mistake.\n\n");
    text_add_cut(out, header->players[side], NAME_COLUMNS);
    buffer_printf(out, "'s chances as %s, a draw counting half:\n\n", side_title(side));
    add_chart(out, style, review, side);
    buffer_add_char(out, '\n');
    if (other_count > 0 && whole)
        buffer_printf(out, "The other mistakes:\n%s\n", others.data);
    else if (other_count > 0)
        buffer_printf(out, "With --all, it lists %u more mistake%s.\n", other_count,
                      plural(other_count));
    if (review->has_turning_point)
        buffer_printf(out, "The game turned at move %u, with %s.\n", review->turning_point + 1,
                      move_of(&review->moments[review->turning_point].played));
    add_proof(out, review);
}

void report_set(cJSON *object, const Review *review) {
    cJSON *chances = cJSON_AddArrayToObject(object, "chances");
    cJSON *proven = cJSON_AddArrayToObject(object, "proven");
    cJSON *mistakes = cJSON_AddArrayToObject(object, "mistakes");
    for (unsigned i = 0; i <= review->plies; i++) {
        const Moment *moment = &review->moments[i];
        json_append(chances, report_fraction(moment_chance(moment, WHITE)));
        json_append(proven, json_text(proven_result(moment)));
        if (!moment_is_mistake(moment))
            continue;
        cJSON *mistake = cJSON_CreateObject();
        json_set_number(mistake, "ply", i + 1);
        json_set_text(mistake, "seat", side_name(moment->position.turn));
        json_set_text(mistake, "move", move_of(&moment->played));
        json_set_text(mistake, "better", move_of(&moment->best));
        json_set(mistake, "loss", report_fraction(moment_loss(moment)));
        json_set_text(mistake, "why", reason_for(moment));
        json_append(mistakes, mistake);
    }
    json_set(object, "turning_point",
             review->has_turning_point ? cJSON_CreateNumber(review->turning_point + 1)
                                       : cJSON_CreateNull());
}

void report_set_mistake(cJSON *step, const Header *header, const Review *review, unsigned index) {
    const Moment *moment = &review->moments[index];
    bool turned = review->has_turning_point && review->turning_point == index;
    json_set_text(step, "mistake",
                  formatted("%s %s%s", reason_for(moment), verdict_on(moment),
                            turned ? " The game turned here." : ""));
    json_set_text(step, "better", move_of(&moment->best));
    json_set_bool(step, "mattered", is_key_mistake(header, review, index));
}
