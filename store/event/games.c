#include "store/event/games.h"

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/guest.h"
#include "store/match/person.h"
#include "store/match/unread.h"

enum { NAME_STEM_BYTES = 16 }; /* of the event's name, at the start of a game's */

/* Reading the games */

static void note_game(GameNote *note, Fixture *fixture, const StoredMatch *match) {
    const Game *game = &match->game;
    fixture_note(fixture, &match->copy, match->ledger.conflict.is_fork);
    memcpy(note->name, match->name, NAME_SIZE);
    note->entries = game_entries(&match->copy.game);
    note->since = game->clock.started;
    note->deadline = game_deadline(game);
    if (fixture_score(fixture) || fixture->is_disputed)
        return;
    note->awaited = game_turn(game);
    /* A guest's first move waits for their opponent; see stored_owed_beginning. */
    if (game->phase == PHASE_INVITED && header_has_guest_at(stored_header(match), note->awaited))
        note->awaited = opponent(note->awaited);
}

/* The header gives the game's id, by which its match is found. */
static bool load_game(GameWalk walk, Header header, StoredMatch *match, Error *error) {
    char name[NAME_SIZE] = "";
    if (!signed_start(&match->copy, (Match){header}, error))
        return false;
    store_find_mapped(walk.store, stored_id(match), name);
    if (!*name)
        return true;
    return walk.txn ? txn_load_named(walk.txn, name, match, error)
                    : store_load_match(walk.store, name, match, error);
}

bool games_survey(GameWalk walk, const StoredEvent *stored, Progress *progress, Error *error) {
    const Event *event = &stored->event;
    Crosstable *table = &progress->table;
    crosstable_start(table, event);
    if (!store_map_ids(walk.store, error))
        return false;
    for (unsigned game = 0; game < table->game_count; game++) {
        STRING_SCOPE;
        AUTO(StoredMatch) match = {0};
        Fixture *fixture = &table->games[game];
        GameNote *note = &progress->notes[game];
        Header header;
        *note = (GameNote){.awaited = NOBODY};
        if (!event_game_header(event, fixture->pairing, &header))
            continue;
        bool is_sound = load_game(walk, header, &match, error);
        if (!is_sound && error->code != ERR_DAMAGED && error->code != ERR_NO_MATCH)
            return false;
        if (is_sound && walk.visit && !walk.visit(walk.context, game, &match, error))
            return false;
        if (is_sound && *match.name)
            note_game(note, fixture, &match);
        else
            note->is_lost = !fixture->decided;
    }
    crosstable_count(table, event);
    progress->open_rounds = event_open_rounds(event);
    if (progress->open_rounds == 0)
        progress->phase = PHASE_INVITED;
    else
        progress->phase = crosstable_count_open(table, MAX_ROUNDS) ? PHASE_PLAYING : PHASE_FINISHED;
    return true;
}

/* Making the games agree with the event */

/* A guest has one address for the whole event, and one wish about mail. Where a game shows another
 * than the event has, the first pass notes that change, and a second gives it to all the games. */
typedef struct {
    Txn *txn;
    StoredEvent *stored;
    Reconciled *reconciled;
    const Fixture *fixture;          /* of the game at hand */
    EventRoute guests[MAX_ENTRANTS]; /* the changed mail routes, by player; {0} for the others */
    bool has_guest_changes, is_second_pass;
} Work;

/* NULL unless this store mails a guest in that seat. */
static const EventRoute *guest_mail(const Work *work, const StoredMatch *match, Side seat) {
    if (!seat_has_guest(match, seat))
        return NULL;
    return stored_event_find_route(work->stored, EVENT_ROUTE_MAIL,
                                   work->fixture->pairing.players[seat]);
}

/* The usual name of a match leaves out the computer's level, but an event may have several. */
static const char *name_part(const Header *header, Side seat) {
    int level = header_level(header, seat);
    return level ? formatted("computer%d", level) : header->players[seat];
}

static void choose_name(Store *store, const char *event, StoredMatch *match) {
    const Header *header = stored_header(match);
    char players[NAME_SIZE];
    name_from_players(players, name_part(header, WHITE), name_part(header, BLACK));
    char *name = formatted("%.*s-%s", (int)text_prefix(event, NAME_STEM_BYTES), event, players);
    name[text_prefix(name, NAME_SIZE - 1)] = '\0';
    store_choose_name(store, name, match->name);
}

/* Gives a new game its role, routes, guests and name. */
static bool set_up(const Work *work, StoredMatch *match, Error *error) {
    Store *store = work->txn->store;
    const Route *shared = stored_event_route(work->stored);
    Routes routes = {.count = 0};
    match->ledger.is_observed = signed_role(&match->copy, &work->stored->key) == ROLE_OBSERVER;
    match->ledger.event.made = work->txn->now;
    match->ledger.keys.is_known = true; /* the organiser vouches for the opponent's key */
    if (!stored_find_role(match, store, error) ||
        (match->role && !default_routes_load(store, &routes, error)) ||
        (shared && !routes_add(&routes, shared, error)))
        return false;
    FOR_EACH_SIDE (seat) {
        if (!seat_has_guest(match, seat))
            continue;
        const EventRoute *mail = guest_mail(work, match, seat);
        Guest *guest = seat_guest(match, seat);
        *guest = (Guest){.secret = id_random(), .stopped = mail && mail->stopped};
        COPY_TEXT(guest->link_subject,
                  stored_event_link_subject(work->stored, work->fixture->pairing.players[seat]));
        if (mail && !(address_parse(mail->progress.route.target, &guest->address, error) &&
                      routes_add(&routes, &mail->progress.route, error)))
            return false;
    }
    person_identify(store, match);
    delivery_start_agreed(match, &routes);
    choose_name(store, work->stored->name, match);
    return true;
}

static bool agrees(const Guest *guest, const EventRoute *mail) {
    return guest->stopped == mail->stopped &&
           route_leads_to(&mail->progress.route, &guest->address);
}

static void note_guest_change(Work *work, const Guest *guest, EventRoute mail) {
    if (agrees(guest, &mail) ||
        !route_from_address(&mail.progress.route, guest->address.text, IGNORED))
        return;
    mail.stopped = guest->stopped;
    route_forget_failures(&mail.progress);
    work->guests[mail.number] = mail;
    work->has_guest_changes = true;
}

static bool apply_guest_change(StoredMatch *match, Side seat, const EventRoute *mail,
                               Error *error) {
    Guest *guest = seat_guest(match, seat);
    const Route *route = &mail->progress.route;
    if (mail->kind != EVENT_ROUTE_MAIL || agrees(guest, mail))
        return true;
    if (!route_leads_to(route, &guest->address) && !guest_move_to(match, seat, route, error))
        return false;
    guest->stopped = mail->stopped;
    if (guest->stopped || !stored_is_live(match))
        guest->answer_count = 0;
    return true;
}

/* The game has another result now, so the user is alerted to it anew, and its guests are told. */
static void apply_ruling(const Work *work, StoredMatch *match) {
    match->ledger.event.ruling = work->fixture->decided;
    unread_note_own_result(match);
    for (AlertChannel channel = 0; channel < ALERT_CHANNEL_COUNT; channel++)
        match->ledger.alerted[channel].result = false;
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) && game_entries(&match->copy.game) > 0 &&
            !event_withdrawal(&work->stored->event, work->fixture->pairing.players[seat]))
            guest_tell_standing(seat_guest(match, seat));
}

/* Gives a game the event's name, its shared route, its players' holidays, and what is new about its
 * guests. */
static bool fit_to_event(Work *work, StoredMatch *match, Error *error) {
    const Route *shared = stored_event_route(work->stored);
    match->ledger.event.began =
        event_round_began(&work->stored->event, work->fixture->pairing.round);
    memcpy(match->ledger.event.name, work->stored->name, NAME_SIZE);
    if (shared && !ledger_find(&match->ledger, shared) && !delivery_add_route(match, shared, error))
        return false;
    FOR_EACH_SIDE (seat) {
        const EventRoute *mail = guest_mail(work, match, seat);
        match->ledger.routes.away[seat] = work->stored->away[work->fixture->pairing.players[seat]];
        if (mail && !work->is_second_pass)
            note_guest_change(work, seat_guest(match, seat), *mail);
        else if (mail && !apply_guest_change(match, seat, &work->guests[mail->number], error))
            return false;
    }
    return true;
}

static bool reconcile_game(void *context, unsigned game, StoredMatch *match, Error *error) {
    Work *work = context;
    Reconciled *reconciled = work->reconciled;
    work->fixture = &reconciled->progress.table.games[game];
    bool is_new = !*match->name;
    bool has_new_ruling = match->ledger.event.ruling != work->fixture->decided;
    if (is_new && (has_new_ruling || store_was_removed(work->txn->store, stored_id(match))))
        return true; /* nobody is going to play it */
    if (is_new && !set_up(work, match, error))
        return false;
    if (has_new_ruling)
        apply_ruling(work, match);
    if (!fit_to_event(work, match, error) ||
        !(is_new ? txn_create : txn_save)(work->txn, match, error))
        return false;
    bool has_changed = is_new || has_new_ruling;
    if (stored_owed_beginning(match) != NOBODY || (has_changed && delivery_is_pending(match)) ||
        delivery_needs_whole(match))
        names_include(&reconciled->busy, match->name);
    if (has_changed && match->role)
        names_include(&reconciled->changed, match->name);
    return true;
}

bool reconcile_event(Txn *txn, StoredEvent *stored, Reconciled *reconciled, Error *error) {
    Progress *progress = &reconciled->progress;
    for (;;) { /* once more for each round that it opens */
        Work work = {txn, stored, reconciled};
        GameWalk walk = {txn->store, txn, .visit = reconcile_game, .context = &work};
        if (!games_survey(walk, stored, progress, error))
            return false;
        work.is_second_pass = true;
        if (work.has_guest_changes && !games_survey(walk, stored, progress, error))
            return false;
        /* The event is changed last, so that after an interruption the change is found again. */
        for (unsigned player = 0; player < MAX_ENTRANTS; player++)
            if (work.guests[player].kind == EVENT_ROUTE_MAIL)
                *stored_event_find_route(stored, EVENT_ROUTE_MAIL, player) = work.guests[player];

        if (!stored_event_is_ours(stored) || progress->phase != PHASE_PLAYING ||
            crosstable_count_open(&progress->table, progress->open_rounds) > 0)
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
    if (!*match->name)
        return true;
    ledger_remove(&match->ledger, dropping->route);
    return txn_save(dropping->txn, match, error);
}

bool reconcile_drop_route(Txn *txn, const StoredEvent *stored, const Route *route, Error *error) {
    Progress progress;
    GameWalk walk = {txn->store, txn, .visit = drop_route, .context = &(Dropping){txn, route}};
    return games_survey(walk, stored, &progress, error);
}
