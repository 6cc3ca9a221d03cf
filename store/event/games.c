#include "store/event/games.h"

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/guest.h"
#include "store/match/match_store.h"
#include "store/match/seat.h"
#include "store/match/unread.h"
#include "store/people/contact.h"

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

enum { NAME_STEM_BYTES = 16 };

typedef struct {
    Txn *txn;
    StoredEvent *stored;
    Reconciled *reconciled;
    EventRoute guests[MAX_ENTRANTS]; /* as a game has newly shown them; {0} for the others */
    bool has_guest_news, spreads_guest_news;
} Work;

static const Fixture *fixture_of(const Work *work, unsigned game) {
    return &work->reconciled->progress.table.games[game];
}

/* NULL unless this store mails a guest in that seat. */
static const EventRoute *mail_event_route(const Work *work, unsigned game, Side seat) {
    return stored_event_find_route(work->stored, EVENT_ROUTE_MAIL,
                                   fixture_of(work, game)->pairing.players[seat]);
}

/* Making a game */

/* A match's name has no room for the computer's level, but here there may be several. */
static const char *name_part(const Header *header, Side seat) {
    int level = header_level(header, seat);
    return level ? formatted("computer%d", level) : formatted("%s", header->players[seat]);
}

static void choose_name(const Work *work, StoredMatch *match) {
    const Header *header = &match->copy.log.header;
    const char *event = work->stored->name;
    char players[NAME_SIZE];
    name_from_players(players, name_part(header, WHITE), name_part(header, BLACK));
    char *name = formatted("%.*s-%s", (int)text_prefix(event, NAME_STEM_BYTES), event, players);
    name[text_prefix(name, NAME_SIZE - 1)] = '\0';
    store_choose_name(work->txn->store, name, match->name);
}

static bool seat_guests(const Work *work, unsigned game, StoredMatch *match, Routes *routes,
                        Error *error) {
    FOR_EACH_SIDE (seat) {
        const EventRoute *mail = mail_event_route(work, game, seat);
        Guest *guest = seat_guest(match, seat);
        if (!seat_has_guest(match, seat))
            continue;
        *guest = (Guest){.secret = id_random(), .stopped = mail && mail->stopped};
        if (mail && !(address_parse(mail->progress.route.target, &guest->address, error) &&
                      routes_add(routes, &mail->progress.route, error)))
            return false;
    }
    return true;
}

static bool set_up(const Work *work, unsigned game, StoredMatch *match, Error *error) {
    Store *store = work->txn->store;
    const Route *shared = stored_event_route(work->stored);
    Routes routes = {.count = 0};
    match->ledger.is_observed = signed_role(&match->copy, &work->stored->key) == ROLE_OBSERVER;
    match->ledger.keys.is_known = true; /* the organiser vouches for it */
    if (!stored_find_role(match, store, error) ||
        (match->role && !default_routes_load(store, &routes, error)))
        return false;
    if ((shared && !routes_add(&routes, shared, error)) ||
        !seat_guests(work, game, match, &routes, error))
        return false;
    delivery_start_agreed(match, &routes);
    choose_name(work, match);
    return true;
}

/* A guest has one address for the whole event, and one wish about mail. Where a game shows another
 * than the event has, that is news for all the others. */

static bool has_same_guest(const StoredMatch *match, Side seat, const EventRoute *mail) {
    const Guest *guest = seat_guest(match, seat);
    return guest->stopped == mail->stopped &&
           route_leads_to(&mail->progress.route, &guest->address);
}

static void find_guest_news(Work *work, const StoredMatch *match, Side seat,
                            const EventRoute *mail) {
    const Guest *guest = seat_guest(match, seat);
    EventRoute news = *mail;
    news.stopped = guest->stopped;
    if (has_same_guest(match, seat, mail) ||
        !route_from_address(&news.progress.route, guest->address.text, IGNORED))
        return;
    route_forget_failures(&news.progress);
    work->guests[mail->number] = news;
    work->has_guest_news = true;
}

static bool spread_guest_news(StoredMatch *match, Side seat, const EventRoute *news, Error *error) {
    Guest *guest = seat_guest(match, seat);
    if (news->kind != EVENT_ROUTE_MAIL || has_same_guest(match, seat, news))
        return true;
    if (!route_leads_to(&news->progress.route, &guest->address) &&
        !guest_move_to(match, seat, &news->progress.route, error))
        return false;
    guest->stopped = news->stopped;
    if (guest->stopped || !stored_is_live(match))
        guest->answer_count = 0;
    return true;
}

static bool fit_guests(Work *work, unsigned game, StoredMatch *match, Error *error) {
    FOR_EACH_SIDE (seat) {
        const EventRoute *mail =
            seat_has_guest(match, seat) ? mail_event_route(work, game, seat) : NULL;
        if (mail && !work->spreads_guest_news)
            find_guest_news(work, match, seat, mail);
        else if (mail && !spread_guest_news(match, seat, &work->guests[mail->number], error))
            return false;
    }
    return true;
}

/* Fitting a game to the event */

static void apply_decision(const Work *work, unsigned game, StoredMatch *match) {
    const Fixture *fixture = fixture_of(work, game);
    match->ledger.event.ruling = fixture->decided;
    unread_note_own_result(match);
    for (AlertChannel channel = 0; channel < ALERT_CHANNEL_COUNT; channel++)
        match->ledger.alerted[channel].result = false; /* it has another now */
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) && game_entries(&match->copy.game) > 0 &&
            !event_withdrawal(&work->stored->event, fixture->pairing.players[seat]))
            guest_tell_standing(seat_guest(match, seat));
}

static bool fit(Work *work, unsigned game, StoredMatch *match, Error *error) {
    const Route *shared = stored_event_route(work->stored);
    memcpy(match->ledger.event.name, work->stored->name, NAME_SIZE);
    if (match->ledger.event.ruling != fixture_of(work, game)->decided)
        apply_decision(work, game, match);
    return (!shared || ledger_find(&match->ledger, shared) ||
            delivery_add_route(match, shared, error)) &&
           fit_guests(work, game, match, error);
}

static bool keep_game(void *context, unsigned game, StoredMatch *match, Error *error) {
    Work *work = context;
    Score decided = fixture_of(work, game)->decided;
    bool is_new = !match->name[0], has_changed = is_new || match->ledger.event.ruling != decided;
    if (is_new && (decided || store_was_removed(work->txn->store, match->copy.id.text)))
        return true;
    if ((is_new && !set_up(work, game, match, error)) || !fit(work, game, match, error) ||
        !(is_new ? txn_create : txn_save)(work->txn, match, error))
        return false;
    bool is_busy = stored_owed_beginning(match) != NOBODY ||
                   (has_changed && delivery_is_pending(match)) || delivery_needs_whole(match);
    if (is_busy)
        names_include(&work->reconciled->busy, match->name);
    if (has_changed && match->role)
        names_include(&work->reconciled->changed, match->name);
    return true;
}

/* The whole */

static bool keep_games(Work *work, Error *error) {
    GameWalk walk = {work->txn->store, work->txn, keep_game, work};
    return games_survey(walk, work->stored, &work->reconciled->progress, error);
}

/* The event is changed last, so that until all its games agree the news is still news. */
static bool keep_guests(Work *work, Error *error) {
    work->spreads_guest_news = true;
    if (work->has_guest_news && !keep_games(work, error))
        return false;
    for (unsigned player = 0; player < MAX_ENTRANTS; player++)
        if (work->guests[player].kind == EVENT_ROUTE_MAIL)
            *stored_event_find_route(work->stored, EVENT_ROUTE_MAIL, player) = work->guests[player];
    return true;
}

static bool next_round_is_due(const StoredEvent *stored, const Progress *progress) {
    return stored_event_is_ours(stored) && progress->phase == PHASE_PLAYING &&
           crosstable_count_open(&progress->table, progress->open_rounds) == 0;
}

bool reconcile_event(Txn *txn, StoredEvent *stored, Reconciled *reconciled, Error *error) {
    const Progress *progress = &reconciled->progress;
    for (;;) {
        Work work = {txn, stored, reconciled};
        if (!keep_games(&work, error) || !keep_guests(&work, error))
            return false;
        if (!next_round_is_due(stored, progress))
            return true;
        Decision next = {DECISION_OPEN, progress->open_rounds, .time = txn->now};
        if (!event_decide(&stored->event, next, error) || !stored_event_save(txn, stored, error))
            return false;
    }
}

void reconciled_release(Reconciled *reconciled) {
    names_release(&reconciled->busy);
    names_release(&reconciled->changed);
}

typedef struct {
    Txn *txn;
    const Route *route;
} Dropping;

static bool drop_route(void *context, unsigned game, StoredMatch *match, Error *error) {
    const Dropping *dropping = context;
    (void)game;
    ledger_remove(&match->ledger, dropping->route);
    return !match->name[0] || txn_save(dropping->txn, match, error);
}

bool reconcile_drop_route(Txn *txn, const StoredEvent *stored, const Route *route, Error *error) {
    Progress progress;
    GameWalk walk = {txn->store, txn, drop_route, &(Dropping){txn, route}};
    return games_survey(walk, stored, &progress, error);
}
