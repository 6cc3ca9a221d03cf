/* log: a match's history, or its board at an earlier ply. */
#include "cmd/commands.h"
#include "core/record/record.h"

#define INDENT "                       " /* as wide as the time and the ply */

/* What has become of an entry. One that was taken back had stood until then. */
typedef enum { STANDS, TAKEN_BACK, CROSSED, DISPUTED } Fate;

/* An automatic pass is an entry with the number 0. */
static void append_json(cJSON *lines, const Entry *entry, unsigned ply, Fate fate) {
    cJSON *item = cJSON_CreateObject();
    json_set_text(item, "time", timestamp_text(entry->time).text);
    json_set_text(item, "seat", side_name(entry->seat));
    json_set_text(item, "kind", entry_kind_name(entry->kind));
    json_set_number(item, "ply", ply);
    json_set_text(item, "move", entry->kind == ENTRY_MOVE ? move_text(entry->move).text : NULL);
    json_set_text(item, "text", entry->text);
    json_set_bool(item, "void", fate >= CROSSED);
    json_set_bool(item, "taken_back", fate == TAKEN_BACK);
    json_set_bool(item, "disputed", fate == DISPUTED);
    json_set_bool(item, "automatic", entry->number == 0);
    json_append(lines, item);
}

/* For the automatic pass that is the game's last ply. */
static void append_pass(cJSON *lines, const Game *game, Time time, Fate fate) {
    Entry pass = {.seat = game->line[game->ply - 1].turn, .kind = ENTRY_MOVE, .time = time};
    append_json(lines, &pass, game->ply, fate);
}

/* Adds the sentence, with the time and any ply in place of its first line's indent. */
static void add_dated(App *app, Time time, unsigned ply, const char *sentence) {
    AUTO(Buffer) lines = {0};
    text_add_wrapped(&lines, INDENT, sentence, style_width(app->style));
    app_print(app, "%s %4.0u%c %s", words_time(time), ply, ply ? '.' : ' ',
              lines.data + strlen(INDENT));
}

static bool show_history(App *app, StoredMatch *match) {
    const Match *log = &match->copy.log;
    const Header *header = &log->header;
    const Game *final = &match->game;
    app_reply(app, state_full(match));
    cJSON *lines = cJSON_AddArrayToObject(app->reply, "log");
    add_dated(app, header->created, 0, words_start(header));

    /* `import` needs an unusual start to replay the history. */
    Position usual = position_start(MAX_CHECKERS);
    PositionText start = position_text(&header->start);
    if (!same_text(start.text, position_text(&usual).text))
        add_dated(app, header->created, 0, formatted(HISTORY_START "%s", start.text));

    Game game;
    game_start(&game, header);
    if (game.ply > 0)
        append_pass(lines, &game, header->created, STANDS);
    for (const Entry *entry; (entry = match_next(log, game.taken, final->taken));) {
        STRING_SCOPE;
        unsigned before = game.ply;
        bool stands = game_take(&game, entry), played = stands && entry->kind == ENTRY_MOVE;
        unsigned ply = played ? before + 1 : game.ply;
        Fate fate = stands ? STANDS : CROSSED;
        if (played && (before >= final->ply || final->plies[before].entry != entry->number))
            fate = TAKEN_BACK;
        add_dated(app, entry->time, played ? ply : 0,
                  formatted("%s%s", words_full_entry(header, &game, entry, stands),
                            fate == TAKEN_BACK ? " (Taken back.)" : ""));
        append_json(lines, entry, ply, fate);
        if (game.ply > ply)
            append_pass(lines, &game, entry->time, fate);
    }

    /* The entries that this store has not applied are the disputed ones. */
    for (const Entry *entry; (entry = match_next(log, game.taken, match_counts(log)));) {
        game.taken.of[entry->seat]++;
        add_dated(
            app, entry->time, 0,
            formatted("%s (Disputed.)", words_full_entry(header, &match->copy.game, entry, true)));
        append_json(lines, entry, final->ply, DISPUTED);
    }
    app_say(app, "%s", screen_standing(match));
    announce_entries_seen(app, match);
    return true;
}

static bool show_earlier_board(App *app, StoredMatch *match) {
    const Game *game = &match->game;
    unsigned played = game->ply;
    if (!pick_ply(app, match))
        return false;
    app_clear_screen(app);
    app_print(app, "%s, after move %u of %u%s\n\n", match->name, game->ply, played,
              words_after(game));
    board_add_game(&app->out, app->style, stored_header(match), game);
    app_print(app, "\n%s\n", position_text(game_position(game)).text);
    app_reply(app, state_public(match, game, time_now()));
    return true;
}

bool cmd_log(App *app) {
    int64_t ply = -1;
    if (!args_number(&app->args, OPT_AT, 0, INT32_MAX, &ply, &app->error))
        return false;
    return pick_and_run(app, stored_is_live, ply < 0 ? show_history : show_earlier_board);
}
