#include "cmd/view/report.h"

#include <math.h>

#include "core/rules/notation.h"
#include "core/text/text.h"

enum { CHART_ROWS = 6, CHART_COLUMNS = 70, EIGHTHS = 8, NAME_COLUMNS = 12 };

Formatted report_percent(double chance) {
    double percent = chance > 0 && chance < 1 ? fmin(fmax(100 * chance, 1), 99) : 100 * chance;
    return formatted("%d%%", (int)lround(percent));
}

const char *report_value(Value value) {
    return value == WIN ? "win" : value == DRAW ? "draw" : "loss";
}

cJSON *report_fraction(double chance) {
    return cJSON_CreateNumber(round(1000 * chance) / 1000);
}

static void add_chart(Buffer *out, Style style, const Game *game, const Review *review) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", " ", ".", ".", ":", ":", ":", "#", "#"};
    unsigned step = game->ply / CHART_COLUMNS + 1, columns = game->ply / step + 1;
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        buffer_printf(out, "%5s |",
                      row == CHART_ROWS - 1       ? "100%"
                      : row == CHART_ROWS / 2 - 1 ? "50%"
                                                  : "");
        for (unsigned column = 0; column < columns; column++) {
            double chance =
                review_chance(review, game, column + 1 < columns ? column * step : game->ply);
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

Formatted report_mistake(const Review *review, unsigned index) {
    return formatted("%s was better: %s fell to %s.", move_text(review->best[index].move).text,
                     report_percent(score_chance(review->best[index].score)).text,
                     report_percent(score_chance(-review->best[index + 1].score)).text);
}

void report_add(Buffer *out, Style style, const Header *header, const Game *game,
                const Review *review) {
    unsigned mistakes = 0;
    text_add_cut(out, header->players[WHITE], NAME_COLUMNS);
    buffer_add(out, "'s chances as White, a draw counting half:\n\n");
    add_chart(out, style, game, review);
    for (unsigned i = 0; i < game->ply; i++) {
        if (review_loss(review, game, i) == 0)
            continue;
        buffer_printf(out, "%s%5u. ", mistakes++ ? "" : "\nMistakes:\n", i + 1);
        text_add_column(out, header->players[game->line[i].turn], NAME_COLUMNS);
        buffer_printf(out, " %-7s %s\n", move_text(game->plies[i].move).text,
                      report_mistake(review, i).text);
    }
    if (mistakes == 0)
        buffer_add(out, "\nThe engine has found no mistake.\n");
    if (review->has_turning_point)
        buffer_printf(out, "\nThe game turned at ply %u, with %s.\n", review->turning_point + 1,
                      move_text(game->plies[review->turning_point].move).text);
}

void report_set(cJSON *object, const Game *game, const Review *review) {
    cJSON *chances = cJSON_CreateArray(), *mistakes = cJSON_CreateArray();
    for (unsigned i = 0; i <= game->ply; i++) {
        json_append(chances, report_fraction(review_chance(review, game, i)));
        if (i == game->ply || review_loss(review, game, i) == 0)
            continue;
        cJSON *mistake = cJSON_CreateObject();
        json_set_number(mistake, "ply", i + 1);
        json_set_text(mistake, "seat", side_name(game->line[i].turn));
        json_set_text(mistake, "move", move_text(game->plies[i].move).text);
        json_set_text(mistake, "better", move_text(review->best[i].move).text);
        json_set(mistake, "loss", report_fraction(review_loss(review, game, i)));
        json_append(mistakes, mistake);
    }
    json_set(object, "chances", chances);
    json_set(object, "mistakes", mistakes);
    json_set(object, "turning_point",
             review->has_turning_point ? cJSON_CreateNumber(review->turning_point + 1)
                                       : cJSON_CreateNull());
}
