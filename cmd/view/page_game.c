/* The part of the page's data that a replay has too: the game and its history. */
#include "cmd/view/page_data.h"

#include "cmd/view/report.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"

bool detail_shrink(Detail *detail) {
    if (detail->remarks > 1)
        detail->remarks = detail->remarks * 7 / 8;
    else if (detail->plies > 1)
        detail->plies /= 2;
    else if (detail->remarks == 1)
        detail->remarks = 0;
    else
        return false;
    return true;
}

static cJSON *step_json(const Game *game, const Review *review, unsigned ply) {
    cJSON *step = cJSON_CreateObject();
    json_set_text(step, "position", position_text(&game->line[ply]).text);
    if (ply > 0)
        json_set_text(step, "move", move_text(game->plies[ply - 1].move).text);
    if (review)
        json_set(step, "chance", report_fraction(review_chance(review, game, ply)));
    if (review && review->best[ply].choice.is_draw)
        json_set_bool(step, "is_draw", true);
    if (review && ply > 0 && review_loss(review, game, ply - 1) > 0) {
        bool turned = review->has_turning_point && review->turning_point == ply - 1;
        const char *note = formatted("%s%s", report_mistake(review, game, ply - 1),
                                     turned ? " The game turned here." : "");
        json_set_text(step, "mistake", note);
    }
    return step;
}

static void set_steps(cJSON *root, const Game *game, const Review *review, unsigned plies) {
    unsigned first = game->ply > plies ? game->ply - plies : 0;
    cJSON *steps = cJSON_CreateArray();
    for (unsigned ply = first; ply <= game->ply; ply++)
        json_append(steps, step_json(game, review, ply));
    json_set_number(root, "first", first);
    json_set(root, "steps", steps);
}

static unsigned count_remarks(const StoredMatch *match) {
    unsigned count = 0;
    FOR_EACH_SIDE (seat)
        for (unsigned n = 1; n <= match->game.taken.of[seat]; n++)
            count += match_entry(&match->copy.log, seat, n)->text != NULL;
    return count;
}

static cJSON *remark_json(const Entry *entry, unsigned ply) {
    cJSON *remark = cJSON_CreateObject();
    json_set_text(remark, "by", side_name(entry->seat));
    json_set_number(remark, "number", entry->number);
    json_set_number(remark, "ply", ply);
    json_set_text(remark, "text", entry->text);
    return remark;
}

static void set_remarks(cJSON *root, const StoredMatch *match, unsigned room) {
    const Match *log = &match->copy.log;
    unsigned all = count_remarks(match), omitted = all > room ? all - room : 0, seen = 0;
    cJSON *remarks = cJSON_CreateArray();
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match->game.taken));) {
        unsigned before = game.ply;
        bool played = game_take(&game, entry) && entry->kind == ENTRY_MOVE;
        if (entry->text && ++seen > omitted)
            json_append(remarks, remark_json(entry, played ? before + 1 : game.ply));
    }
    json_set_number(root, "omitted", omitted);
    json_set(root, "remarks", remarks);
}

cJSON *page_data_game(const StoredMatch *match, const Review *review, Detail detail) {
    const Header *header = &match->copy.log.header;
    cJSON *root = cJSON_CreateObject();
    json_set_text(root, "white", header->players[WHITE]);
    json_set_text(root, "black", header->players[BLACK]);
    json_set_text(root, "standing", screen_standing(match));
    json_set_text(root, "context", words_context(header, &match->game));
    json_set_bool(root, "over", !stored_is_live(match));
    set_steps(root, &match->game, review, detail.plies);
    set_remarks(root, match, detail.remarks);
    return root;
}
