#include "store/event/games.h"

#include "store/match/match_store.h"

/* A guest's first move waits for their opponent; see stored_owed_beginning. */
static Side find_awaited(const StoredMatch *match) {
    Side turn = game_turn(&match->game);
    bool waits_for_other =
        match->game.phase == PHASE_INVITED && header_has_guest_at(&match->copy.log.header, turn);
    return waits_for_other ? opponent(turn) : turn;
}

static void note_game(Progress *progress, unsigned game, const StoredMatch *match) {
    Fixture *fixture = &progress->table.games[game];
    GameNote *note = &progress->notes[game];
    fixture_note(fixture, &match->copy, match->ledger.conflict.is_fork);
    memcpy(note->name, match->name, NAME_SIZE);
    note->entries = game_entries(&match->copy.game);
    note->has_begun = note->entries > 0;
    note->awaited = fixture_score(fixture) || fixture->is_disputed ? NOBODY : find_awaited(match);
    note->since = match->game.clock.started;
    note->deadline = game_deadline(&match->game);
}

static bool load_game(const GameWalk *walk, const Header *header, StoredMatch *match,
                      Error *error) {
    char name[NAME_SIZE] = "";
    stored_release(match);
    if (!signed_start(&match->copy, (Match){*header}, error))
        return false;
    store_find_mapped(walk->store, match->copy.id.text, name);
    if (!name[0])
        return true;
    return walk->txn ? txn_load_named(walk->txn, name, match, error)
                     : store_load_match(walk->store, name, match, error);
}

/* One damaged game does not hold up the others. */
static bool survey_game(const GameWalk *walk, const Header *header, unsigned game,
                        Progress *progress, Error *error) {
    AUTO(StoredMatch) match = {0};
    bool is_sound = load_game(walk, header, &match, error);
    bool ok = is_sound ? !walk->visit || walk->visit(walk->context, game, &match, error)
                       : error->code == ERR_DAMAGED || error->code == ERR_NO_MATCH;
    if (ok && is_sound && match.name[0])
        note_game(progress, game, &match);
    else
        progress->notes[game].is_lost = !progress->table.games[game].decided;
    return ok;
}

bool games_survey(GameWalk walk, const StoredEvent *stored, Progress *progress, Error *error) {
    const Event *event = &stored->event;
    Crosstable *table = &progress->table;
    Header header;
    bool ok = store_map_ids(walk.store, error);
    crosstable_start(table, event);
    for (unsigned game = 0; game < table->game_count; game++) {
        progress->notes[game] = (GameNote){.awaited = NOBODY};
        if (ok && event_game_header(event, table->games[game].pairing, &header))
            ok = survey_game(&walk, &header, game, progress, error);
    }
    crosstable_count(table, event);
    progress->open_rounds = event_open_rounds(event);
    progress->phase = progress->open_rounds == 0                     ? PHASE_INVITED
                      : crosstable_count_open(table, MAX_ROUNDS) > 0 ? PHASE_PLAYING
                                                                     : PHASE_FINISHED;
    return ok;
}
