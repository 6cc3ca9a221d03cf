#include "cmd/view/page.h"

#include "cmd/view/report.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/text/text.h"

/* With this much of remarks at most, the longest game stays under 200 KB. */
enum { REMARK_BUDGET = 110000 };

extern const char page_frame[]; /* page.html, by way of the Makefile */

/* JSON that no browser can take for the end of its script element. Deletes `value`. */
static void add_script_json(Buffer *out, cJSON *value) {
    Buffer json = {0};
    json_print(&json, value);
    for (const char *at = buffer_borrow(out, &json); *at; at++)
        if (*at == '<')
            buffer_add(out, "\\u003c");
        else
            buffer_add_char(out, *at);
    buffer_release(&json);
}

static cJSON *step_json(const Game *game, const Review *review, unsigned ply) {
    cJSON *step = cJSON_CreateObject();
    json_set_text(step, "position", position_text(&game->line[ply]).text);
    if (ply > 0)
        json_set_text(step, "move", move_text(game->plies[ply - 1].move).text);
    if (review)
        json_set(step, "chance", report_fraction(review_chance(review, game, ply)));
    if (review && ply > 0 && review_loss(review, game, ply - 1) > 0) {
        bool turned = review->has_turning_point && review->turning_point == ply - 1;
        Formatted note = formatted("%s%s", report_mistake(review, ply - 1).text,
                                   turned ? " The game turned here." : "");
        json_set_text(step, "mistake", note.text);
    }
    return step;
}

static cJSON *game_json(const StoredMatch *match, const Review *review) {
    const Header *header = &match->copy.log.header;
    cJSON *root = cJSON_CreateObject(), *steps = cJSON_CreateArray();
    for (unsigned ply = 0; ply <= match->game.ply; ply++)
        json_append(steps, step_json(&match->game, review, ply));
    json_set_text(root, "white", header->players[WHITE]);
    json_set_text(root, "black", header->players[BLACK]);
    json_set_text(root, "standing", words_standing(header, &match->game).text);
    json_set_bool(root, "over", game_is_over(&match->game));
    json_set(root, "steps", steps);
    return root;
}

static void add_remarks(Buffer *out, const StoredMatch *match) {
    const Match *log = &match->copy.log;
    size_t start = out->length;
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match->game.taken));) {
        unsigned before = game.ply;
        bool played = game_take(&game, entry) && entry->kind == ENTRY_MOVE;
        if (!entry->text)
            continue;
        bool full = out->length - start > REMARK_BUDGET;
        cJSON *remark = cJSON_CreateObject();
        json_set_number(remark, "ply", played ? before + 1 : game.ply);
        json_set_text(remark, "by", full ? NULL : side_name(entry->seat));
        json_set_text(remark, "text",
                      full ? "Later remarks are left out, to keep the page small." : entry->text);
        buffer_add(out, out->length > start ? "," : "");
        add_script_json(out, remark);
        if (full)
            return;
    }
}

void page_write(Buffer *out, const StoredMatch *match, const Review *review) {
    for (const char *at = page_frame; *at;) {
        if (scan_text(&at, "@TITLE@")) {
            text_add_html(out, match->copy.log.header.players[WHITE]);
            buffer_add(out, " v ");
            text_add_html(out, match->copy.log.header.players[BLACK]);
        } else if (scan_text(&at, "@GAME@")) {
            add_script_json(out, game_json(match, review));
        } else if (scan_text(&at, "@REMARKS@")) {
            add_remarks(out, match);
        } else {
            buffer_add_char(out, *at++);
        }
    }
}
