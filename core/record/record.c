/* Writing a record. */
#include "core/record/record.h"

#include "core/rules/notation.h"

static void add_enclosed(Buffer *out, char open, const char *text, char close) {
    buffer_add_char(out, open);
    for (; *text; text++) {
        if (*text == close || *text == '\\')
            buffer_add_char(out, '\\');
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, close);
}

static void add_tag(Buffer *out, const char *name, const char *value) {
    buffer_printf(out, "[%s ", name);
    add_enclosed(out, '"', value, '"');
    buffer_add(out, "]\n");
}

const char *const record_scores[SCORE_COUNT] = {[SCORE_NONE] = "*",
                                                [SCORE_WHITE] = "1-0",
                                                [SCORE_BLACK] = "0-1",
                                                [SCORE_DRAW] = "1/2-1/2",
                                                [SCORE_NEITHER] = "*"};

static void add_tags(Buffer *out, const Header *header, const Game *game) {
    int checkers = position_checkers(&header->start, WHITE);
    Position usual = position_start(checkers);
    TimeText date = timestamp_text(header->created);
    date.text[strlen("2026-03-01")] = '\0';
    add_tag(out, "Game", "Grasshopper");
    add_tag(out, "Date", date.text);
    add_tag(out, "White", header->players[WHITE]);
    add_tag(out, "Black", header->players[BLACK]);
    if (!same_text(position_text(&usual).text, position_text(&header->start).text))
        add_tag(out, "Position", position_text(&header->start).text);
    else if (checkers != MAX_CHECKERS)
        buffer_printf(out, "[Checkers \"%d\"]\n", checkers);
    add_tag(out, "Result", record_scores[game_score(game)]);
    if (game->phase == PHASE_FINISHED)
        add_tag(out, "Reason", reason_name(game->reason));
}

void record_write(Buffer *out, const Match *match, const Game *game) {
    add_tags(out, &match->header, game);
    for (unsigned i = 0, number = 0; i < game->ply; i++) {
        const Ply *ply = &game->plies[i];
        Side mover = game->line[i].turn;
        const char *remark = ply->entry ? match_entry(match, mover, ply->entry)->text : NULL;
        if (mover == WHITE || i == 0)
            buffer_printf(out, "\n%u.%s", ++number, mover == WHITE ? "" : " ...");
        buffer_printf(out, " %s%s", move_text(ply->move).text, remark ? " " : "");
        if (remark)
            add_enclosed(out, '{', remark, '}');
    }
    buffer_printf(out, "\n%s\n", record_scores[game_score(game)]);
}
