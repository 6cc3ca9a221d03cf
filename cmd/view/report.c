#include "cmd/view/report.h"

#include <math.h>

#include "cmd/view/why_words.h"
#include "cmd/view/words.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"

enum { CHART_ROWS = 6, CHART_MARGIN = 9, EIGHTHS = 8, NAME_COLUMNS = 12, MOMENTS = 3 };

#define INDENT "       "

const char *report_percent(double chance) {
    double percent = chance > 0 && chance < 1 ? fmin(fmax(100 * chance, 1), 99) : 100 * chance;
    return formatted("%d%%", (int)lround(percent));
}

const char *report_value(Value value) {
    return value == WIN ? "win" : value == DRAW ? "draw" : "loss";
}

const char *report_proven(Choice choice) {
    return !choice_is_proven(choice) ? NULL
                                     : report_value(choice.is_draw     ? DRAW
                                                    : choice.score > 0 ? WIN
                                                                       : LOSS);
}

const char *report_worth(Choice choice) {
    return report_proven(choice) ? formatted("a proven %s", report_proven(choice))
                                 : report_percent(score_chance(choice.score));
}

cJSON *report_fraction(double chance) {
    return cJSON_CreateNumber(round(1000 * chance) / 1000);
}

static void add_chart(Buffer *out, Style style, const Game *game, const Review *review, Side side) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", " ", ".", ".", ":", ":", ":", "#", "#"};
    unsigned step = game->ply / (unsigned)(style_width(style) - CHART_MARGIN) + 1,
             columns = game->ply / step + 1;
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        buffer_printf(out, "%5s |",
                      row == CHART_ROWS - 1       ? "100%"
                      : row == CHART_ROWS / 2 - 1 ? "50%"
                                                  : "");
        for (unsigned column = 0; column < columns; column++) {
            double whites =
                review_chance(review, game, column + 1 < columns ? column * step : game->ply);
            double chance = side == WHITE ? whites : 1 - whites;
            long height = lround(fmin(fmax(chance * CHART_ROWS - row, 0), 1) * EIGHTHS);
            buffer_add(out, (style.unicode ? blocks : letters)[height]);
        }
        buffer_add_char(out, '\n');
    }
    buffer_add(out, "  ply ");
    for (unsigned column = 0; column < columns; column += 10)
        buffer_printf(out, " %-*u", column + 10 < columns ? 9 : 0, column * step);
    buffer_add_char(out, '\n');
}

const char *report_fall(Choice best, Choice played) {
    return formatted("%s fell to %s", report_worth(best), report_worth(played));
}

static const char *reason_for(const Review *review, const Game *game, unsigned index) {
    Line played = review_played(review, game, index);
    return why_words_mistake(&game->line[index], &played, &review->best[index]);
}

static const char *verdict_on(const Review *review, const Game *game, unsigned index) {
    Choice best = review->best[index].choice;
    return formatted("%s was better: %s.", move_text(best.move).text,
                     report_fall(best, review_played(review, game, index).choice));
}

const char *report_mistake(const Review *review, const Game *game, unsigned index) {
    return formatted("%s %s", reason_for(review, game, index), verdict_on(review, game, index));
}

/* The turning point matters most, and the computer's mistakes least. */
static double weight_of(const Header *header, const Game *game, const Review *review,
                        unsigned index) {
    double loss = review_loss(review, game, index);
    if (review->has_turning_point && index == review->turning_point)
        return 3;
    return loss == 0 || header_level(header, game->line[index].turn) ? loss : 1 + loss;
}

static bool is_moment(const Header *header, const Game *game, const Review *review,
                      unsigned index) {
    double weight = weight_of(header, game, review, index);
    unsigned weightier = 0;
    for (unsigned i = 0; i < game->ply; i++) {
        double other = weight_of(header, game, review, i);
        weightier += other > weight || (other == weight && i < index);
    }
    return weight > 0 && weightier < MOMENTS;
}

/* Lists those that are moments, or else the others. Returns how many. */
static unsigned add_mistakes(Buffer *out, Style style, const Header *header, const Game *game,
                             const Review *review, bool moments) {
    unsigned count = 0;
    for (unsigned i = 0; i < game->ply; i++) {
        if (review_loss(review, game, i) == 0 || is_moment(header, game, review, i) != moments)
            continue;
        buffer_printf(out, "%5u. ", i + 1);
        text_add_cut(out, header->players[game->line[i].turn], NAME_COLUMNS);
        buffer_printf(out, " played %s.\n", move_text(game->plies[i].move).text);
        text_add_wrapped(out, INDENT, reason_for(review, game, i), style_width(style));
        text_add_wrapped(out, INDENT, verdict_on(review, game, i), style_width(style));
        count++;
    }
    return count;
}

static const char *proven_result(const Review *review, const Game *game, unsigned ply) {
    if (!choice_is_proven(review->best[ply].choice))
        return NULL;
    return review->best[ply].choice.is_draw
               ? "draw"
               : side_name(review_chance(review, game, ply) > 0 ? WHITE : BLACK);
}

static void add_proof(Buffer *out, const Game *game, const Review *review) {
    const char *result = proven_result(review, game, game->ply);
    unsigned ply = game->ply;
    while (result && ply > 0 && proven_result(review, game, ply - 1) &&
           strcmp(result, proven_result(review, game, ply - 1)) == 0)
        ply--;
    if (!result || (ply == game->ply && position_is_over(game_position(game))))
        return;
    if (review->best[ply].choice.is_draw)
        buffer_printf(out, "From ply %u on, it is a proven draw.\n", ply);
    else
        buffer_printf(out, "From ply %u on, it is a proven win for %s.\n", ply,
                      side_title(review_chance(review, game, ply) > 0 ? WHITE : BLACK));
}

void report_add(Buffer *out, Style style, const Header *header, const Game *game,
                const Review *review, Side side, bool whole) {
    AUTO(Buffer) moments = {0}, others = {0};
    unsigned count = add_mistakes(&others, style, header, game, review, false);
    if (add_mistakes(&moments, style, header, game, review, true) > 0)
        buffer_printf(out, "What mattered most:\n%s\n", buffer_text(&moments));
    else
        buffer_add(out, "The engine has found no mistake.\n\n");
    text_add_cut(out, header->players[side], NAME_COLUMNS);
    buffer_printf(out, "'s chances as %s, a draw counting half:\n\n", side_title(side));
    add_chart(out, style, game, review, side);
    buffer_add_char(out, '\n');
    if (count > 0 && whole)
        buffer_printf(out, "The other mistakes:\n%s\n", buffer_text(&others));
    else if (count > 0)
        buffer_printf(out, "With --all, it lists %u more mistake%s.\n", count, plural(count));
    if (review->has_turning_point)
        buffer_printf(out, "The game turned at ply %u, with %s.\n", review->turning_point + 1,
                      move_text(game->plies[review->turning_point].move).text);
    add_proof(out, game, review);
}

void report_set(cJSON *object, const Game *game, const Review *review) {
    cJSON *chances = cJSON_CreateArray(), *proven = cJSON_CreateArray(),
          *mistakes = cJSON_CreateArray();
    for (unsigned i = 0; i <= game->ply; i++) {
        json_append(chances, report_fraction(review_chance(review, game, i)));
        json_append(proven, json_text(proven_result(review, game, i)));
        if (i == game->ply || review_loss(review, game, i) == 0)
            continue;
        cJSON *mistake = cJSON_CreateObject();
        json_set_number(mistake, "ply", i + 1);
        json_set_text(mistake, "seat", side_name(game->line[i].turn));
        json_set_text(mistake, "move", move_text(game->plies[i].move).text);
        json_set_text(mistake, "better", move_text(review->best[i].choice.move).text);
        json_set(mistake, "loss", report_fraction(review_loss(review, game, i)));
        json_set_text(mistake, "why", reason_for(review, game, i));
        json_append(mistakes, mistake);
    }
    json_set(object, "chances", chances);
    json_set(object, "proven", proven);
    json_set(object, "mistakes", mistakes);
    json_set(object, "turning_point",
             review->has_turning_point ? cJSON_CreateNumber(review->turning_point + 1)
                                       : cJSON_CreateNull());
}
