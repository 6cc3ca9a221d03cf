
#include "cmd/commands.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/record/history.h"
#include "core/text/columns.h"

#define INDENT "                       " /* under the sentences */

/* One line of the history: an entry, or an automatic pass. */
typedef struct {
    Entry entry;
    unsigned ply;
    bool stands, taken_back, disputed;
} LogLine;

static cJSON *line_json(const LogLine *line) {
    const Entry *entry = &line->entry;
    cJSON *item = cJSON_CreateObject();
    json_set_text(item, "time", timestamp_text(entry->time).text);
    json_set_text(item, "seat", side_name(entry->seat));
    json_set_text(item, "kind", entry_kind_name(entry->kind));
    json_set_number(item, "ply", line->ply);
    json_set_text(item, "move", entry->kind == ENTRY_MOVE ? move_text(entry->move).text : NULL);
    json_set_text(item, "text", entry->text);
    json_set_bool(item, "void", !line->stands);
    json_set_bool(item, "taken_back", line->taken_back);
    json_set_bool(item, "disputed", line->disputed);
    json_set_bool(item, "automatic", entry->number == 0);
    return item;
}

/* Puts the time and the ply in place of the first line's indent. */
static void add_dated(App *app, Time time, unsigned ply, const char *sentence) {
    AUTO(Buffer) lines = {0};
    text_add_wrapped(&lines, INDENT, sentence, style_width(app->style));
    const char *text = buffer_text(&lines);
    buffer_printf(&app->out, "%s %4.0u%c %s", words_local_time(time).text, ply, ply ? '.' : ' ',
                  lines.length > sizeof INDENT ? text + sizeof INDENT - 1 : "\n");
}

static cJSON *automatic_pass(const Game *game, Time time, bool taken_back) {
    Entry pass = {.seat = game->line[game->ply - 1].turn, .kind = ENTRY_MOVE, .time = time};
    return line_json(&(LogLine){pass, game->ply, true, taken_back});
}

static void replay_entry(App *app, const StoredMatch *match, Game *game, const Entry *entry,
                         cJSON *lines) {
    const Game *final = &match->game;
    unsigned before = game->ply;
    LogLine line = {.entry = *entry, .stands = game_take(game, entry)};
    bool played = entry->kind == ENTRY_MOVE && line.stands;
    line.ply = played ? before + 1 : game->ply;
    line.taken_back =
        played && (before >= final->ply || final->plies[before].entry != entry->number);
    const char *words = words_full_entry(&match->copy.log.header, game, entry, line.stands);
    add_dated(app, entry->time, played ? line.ply : 0,
              formatted("%s%s", words, line.taken_back ? " (Taken back.)" : ""));
    json_append(lines, line_json(&line));
    if (game->ply > line.ply)
        json_append(lines, automatic_pass(game, entry->time, line.taken_back));
}

static void add_disputed(App *app, const StoredMatch *match, const Entry *entry, cJSON *lines) {
    const char *words = words_full_entry(&match->copy.log.header, &match->copy.game, entry, true);
    add_dated(app, entry->time, 0, formatted("%s (Disputed.)", words));
    json_append(lines, line_json(&(LogLine){*entry, match->game.ply, .disputed = true}));
}

/* `import` could not replay the history without it. */
static void add_unusual_start(App *app, const Header *header) {
    Position usual = position_start(MAX_CHECKERS);
    PositionText start = position_text(&header->start);
    if (strcmp(start.text, position_text(&usual).text) != 0)
        add_dated(app, header->created, 0, formatted(HISTORY_START "%s", start.text));
}

static bool show_history(App *app, StoredMatch *match) {
    const Match *log = &match->copy.log;
    cJSON *entries = cJSON_CreateArray();
    Game game;
    game_start(&game, &log->header);
    add_dated(app, log->header.created, 0, words_start(&log->header));
    add_unusual_start(app, &log->header);
    if (game.ply > 0)
        json_append(entries, automatic_pass(&game, log->header.created, false));
    for (const Entry *entry; (entry = match_next(log, game.taken, match->game.taken));)
        replay_entry(app, match, &game, entry, entries);
    EntryCounts done = game.taken;
    for (const Entry *entry; (entry = match_next(log, done, match_counts(log)));
         done.of[entry->seat]++)
        add_disputed(app, match, entry, entries);
    screen_add_sentence(&app->out, app->style, screen_standing(match));
    app_reply(app, state_full(match));
    json_set(app->reply, "log", entries);
    announce_entries_seen(app, match);
    return true;
}

static bool show_earlier_board(App *app, StoredMatch *match) {
    const Game *game = &match->game;
    unsigned played = game->ply;
    if (!pick_ply(app, match))
        return false;
    app_clear_screen(app);
    buffer_printf(&app->out, "%s, at ply %u of %u", match->name, game->ply, played);
    if (game->ply > 0)
        buffer_printf(&app->out, ", after %s", move_text(game->plies[game->ply - 1].move).text);
    buffer_add(&app->out, "\n\n");
    screen_add_board(&app->out, app->style, &match->copy.log.header, game);
    buffer_printf(&app->out, "\n%s\n", position_text(game_position(game)).text);
    app_reply(app, state_public(match, game, time_now()));
    return true;
}

bool cmd_log(App *app) {
    int64_t ply = -1;
    if (!args_number(&app->args, OPT_AT, 0, INT32_MAX, &ply, &app->error))
        return false;
    return pick_and_run(app, stored_is_live, ply < 0 ? show_history : show_earlier_board);
}
