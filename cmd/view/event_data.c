#include "cmd/view/event_data.h"

#include "cmd/view/event_words.h"
#include "core/text/json.h"

static cJSON *standings_json(const Event *event, const Crosstable *table) {
    cJSON *rows = cJSON_CreateArray();
    for (const Placing *row = table->placings; row < table->placings + table->placing_count;
         row++) {
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "rank", row->rank);
        json_set_text(item, "name", event_player(event, row->player));
        json_set(item, "points", cJSON_CreateNumber(row->points));
        json_set_number(item, "played", row->played);
        json_set(item, "tiebreak", cJSON_CreateNumber(row->tiebreak));
        json_set_bool(item, "withdrawn", event_withdrawal(event, row->player) != NULL);
        json_append(rows, item);
    }
    return rows;
}

/* For scripts */

static void set_or_null(cJSON *object, const char *key, const char *text) {
    json_set_text(object, key, text[0] ? text : NULL);
}

static cJSON *game_json(const Event *event, const Fixture *fixture, const GameNote *note) {
    const unsigned *players = fixture->pairing.players;
    cJSON *game = cJSON_CreateObject();
    json_set_number(game, "round", fixture->pairing.round);
    json_set_text(game, "white", event_player(event, players[WHITE]));
    json_set_text(game, "black", event_player(event, players[BLACK]));
    set_or_null(game, "match", note->name);
    set_or_null(game, "result", score_name(fixture_score(fixture)));
    set_or_null(game, "note", event_words_basis(fixture));
    json_set_text(game, "waiting_for",
                  note->awaited == NOBODY ? NULL : event_player(event, players[note->awaited]));
    return game;
}

static cJSON *players_json(const Event *event) {
    cJSON *players = cJSON_CreateArray();
    for (unsigned player = 0; player < event->roster.count; player++) {
        cJSON *item = cJSON_CreateObject();
        json_set_text(item, "name", event_player(event, player));
        json_set_text(item, "kind", entrant_kind_names[event->roster.entrants[player].kind]);
        json_set_bool(item, "joined", event_key(event, player) != NULL);
        json_set_bool(item, "withdrawn", event_withdrawal(event, player) != NULL);
        json_append(players, item);
    }
    return players;
}

cJSON *event_state(const StoredEvent *stored, const Progress *progress) {
    const Event *event = &stored->event;
    const Crosstable *table = &progress->table;
    cJSON *state = cJSON_CreateObject(), *games = cJSON_CreateArray();
    for (unsigned i = 0; progress->phase != PHASE_INVITED && i < table->game_count; i++)
        json_append(games, game_json(event, &table->games[i], &progress->notes[i]));
    json_set_text(state, "event", stored->name);
    json_set_text(state, "id", event->id.text);
    json_set_text(state, "phase", phase_name(progress->phase));
    json_set_text(state, "organiser", event->roster.organiser);
    json_set_number(state, "round", progress->open_rounds);
    json_set_number(state, "rounds", table->rounds);
    json_set(state, "players", players_json(event));
    json_set(state, "standings", standings_json(event, table));
    json_set(state, "games", games);
    return state;
}

/* For the page */

static unsigned place_of(const Crosstable *table, unsigned player) {
    unsigned place = 0;
    while (table->placings[place].player != player)
        place++;
    return place;
}

static cJSON *page_games(const Progress *progress, TableDetail detail) {
    const Crosstable *table = &progress->table;
    cJSON *games = cJSON_CreateArray();
    bool has_games = progress->phase != PHASE_INVITED && detail < TABLE_OF_STANDINGS;
    for (unsigned i = 0; has_games && i < table->game_count; i++) {
        const Fixture *fixture = &table->games[i];
        if (detail == TABLE_OF_RESULTS && !fixture_score(fixture))
            continue;
        cJSON *game = cJSON_CreateObject();
        json_set_number(game, "round", fixture->pairing.round);
        json_set_number(game, "white", place_of(table, fixture->pairing.players[WHITE]));
        json_set_number(game, "black", place_of(table, fixture->pairing.players[BLACK]));
        json_set_text(game, "result", score_name(fixture_score(fixture)));
        json_set_text(game, "note", event_words_basis(fixture));
        json_append(games, game);
    }
    return games;
}

static cJSON *page_notes(const Event *event, const Progress *progress, TableDetail detail) {
    AUTO(Names) notes = {0};
    bool ok = (detail > TABLE_WITH_DELAYS || event_words_add_delays(&notes, event, progress)) &&
              (detail > TABLE_WHOLE || event_words_add_decisions(&notes, event, progress));
    cJSON *array = ok ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; ok && i < notes.count; i++)
        json_append(array, json_text(notes.items[i]));
    return array;
}

cJSON *event_page_table(const Event *event, const Progress *progress, TableDetail detail) {
    cJSON *root = cJSON_CreateObject();
    json_set_text(root, "name", event->roster.name);
    json_set_text(root, "standing", event_words_standing(event, progress));
    json_set_text(root, "terms", event_words_terms(event));
    json_set_bool(root, "over", progress->phase == PHASE_FINISHED);
    json_set(root, "players", standings_json(event, &progress->table));
    json_set(root, "games", page_games(progress, detail));
    json_set(root, "notes", page_notes(event, progress, detail));
    return root;
}
