/* rematch: playing again with colours swapped, or with --continue going on after a fork. */
#include "cmd/commands.h"
#include "store/match/next_game.h"

static bool start(App *app, StoredMatch *earlier) {
    AUTO(Txn) txn = {0};
    AUTO(StoredMatch) next = {0};
    if (!setup_check_only_rematch(app, stored_id(earlier), ""))
        return false;
    if (person_name(earlier) && !app_load_settings(app))
        return false;
    Entry ours;
    if (!app_open(app, &txn, earlier) || !rematch_check(earlier, &app->error) ||
        !act_seat(app, earlier, &ours))
        return false;
    Rematch rematch = {.seat = ours.seat,
                       .continues = app_has(app, OPT_CONTINUE),
                       .name = app_value(app, OPT_NAME),
                       .settings = &app->settings};
    bool created = rematch_start(&txn, earlier, rematch, &next, &app->error);
    return txn_close(&txn, earlier, created, &app->error) && loop_announce(app, &next);
}

static bool was_cut_short(const StoredMatch *match) {
    return match->ledger.conflict.is_fork || match->dispute.kind ||
           game_is_won_on_time(&match->game);
}

static bool is_over(const StoredMatch *match) {
    return !stored_is_live(match);
}

/* The match that ended last, among those against a person whom the word fits. */
typedef struct {
    const char *word; /* or NULL */
    char name[NAME_SIZE], person[PLAYER_SIZE];
    Time ended;
    bool has_several_people;
} Latest;

static bool find_latest(App *app, StoredMatch *match, void *context) {
    Latest *latest = context;
    Side seat = stored_seat(match);
    (void)app;
    if (seat == NOBODY || !stored_has_result(match) || stored_is_in_event(match))
        return true;
    const char *person = stored_player(match, opponent(seat));
    if (latest->word && !text_has_words(person, latest->word))
        return true;
    latest->has_several_people |= latest->name[0] && !text_equal_folded(person, latest->person);
    if (match->game.ended >= latest->ended) {
        latest->ended = match->game.ended;
        memcpy(latest->name, match->name, NAME_SIZE);
        COPY_TEXT(latest->person, person);
    }
    return true;
}

/* Among many games with one person, a rematch is of the one that ended last. */
static bool pick_earlier(App *app, const char *word, StoredMatch *earlier) {
    Latest latest = {word};
    if (word && store_has_match(&app->store, word))
        return pick_match(app, word, is_over, earlier);
    if (pick_quietly(app, word, is_over, earlier) && is_over(earlier))
        return true;
    if (!pick_each(app, PICK_ALL | PICK_AS_STORED | PICK_QUIETLY, find_latest, &latest))
        return false;
    bool is_found = latest.name[0] && !latest.has_several_people;
    return pick_match(app, is_found ? latest.name : word, is_over, earlier);
}

bool cmd_rematch(App *app) {
    const char *word = app_shift(app);
    AUTO(StoredMatch) earlier = {0};
    if (!intent_fetch(app, word))
        return false;
    bool is_picked = app_has(app, OPT_CONTINUE) ? pick_match(app, word, was_cut_short, &earlier)
                                                : pick_earlier(app, word, &earlier);
    return is_picked && start(app, &earlier);
}
