#include "store/event/games.h"

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/guest.h"
#include "store/match/person.h"
#include "store/match/unread.h"

enum { NAME_STEM_BYTES = 16 }; /* of the event's name, at the start of a game's */

/* How long past the grace a claim may take, with a daily sync and a route that lags. */
#define CLAIM_DELAY (2 * DAY)

/* In a game without a clock, a player who has not moved for this long holds the event up. */
#define LONG_SILENCE (7 * DAY)

/* Reading the games */

/* The deadline alone may be too early. A game's beginning is dated back to its round, and a game
 * that begins during either player's holiday is paused only once they are back. */
static Time stuck_from(const StoredEvent *stored, Pairing pairing, const GameNote *note,
                       const StoredMatch *match) {
    Time allowed = stored->event.roster.terms.clock.time;
    Time start = event_round_began(&stored->event, pairing.round);
    FOR_EACH_SIDE (seat)
        start = time_max(start, stored->away[pairing.players[seat]]);
    if (match->game.ply == 0)
        start = time_max(start, match->ledger.routes.last_arrival);
    if (!allowed)
        return time_max(start, note->since) + LONG_SILENCE;
    return time_max(start + allowed, note->deadline) + CLAIM_GRACE + CLAIM_DELAY;
}

/* By the entries' dates, since a turn that begins anew does not shorten the others' wait. But a
 * guest's move is dated from their tap or mail, and nobody had it until the organiser passed it on.
 */
static Time turn_began(const StoredMatch *match) {
    const Game *game = &match->copy.game;
    Side mover = opponent(game_position(game)->turn);
    unsigned last = stored_chain_length(match, mover);
    if (last == 0 || !header_has_guest_at(stored_header(match), mover))
        return game->clock.started;
    return time_max(game->clock.started, clock_notes_get(&match->clock_notes, mover, last).since);
}

static void note_game(const StoredEvent *stored, GameNote *note, Fixture *fixture,
                      const StoredMatch *match) {
    const Game *game = &match->game;
    fixture_note(fixture, &match->copy, match->ledger.conflict.is_fork);
    memcpy(note->name, match->name, NAME_SIZE);
    note->entries = game_entries(&match->copy.game);

    note->since =
        time_max(turn_began(match), event_round_began(&stored->event, fixture->pairing.round));
    note->is_paused = game_paused_until(game, match->now);
    for (unsigned ply = 0; ply < game->ply && ply < 2; ply++)
        note->has_moved[game->line[ply].turn] = true;
    note->deadline = game_deadline(game);
    note->is_won_on_time = game_is_won_on_time(&match->copy.game);
    if (fixture_score(fixture) || fixture->is_disputed)
        return;
    note->awaited = game_turn(game);
    /* A guest's first move waits for their opponent; see stored_owed_beginning. */
    if (game->phase == PHASE_INVITED && header_has_guest_at(stored_header(match), note->awaited))
        note->awaited = opponent(note->awaited);
    note->stuck_from = stuck_from(stored, fixture->pairing, note, match);
}

/* Marks the one game by which the organiser is told of that player, if they hold any up. */
static void find_holdup(const Event *event, Progress *progress, unsigned player, Time now) {
    GameNote *oldest = NULL;
    unsigned count = 0, losses = 0, other = 0;
    bool has_moved = false;
    for (unsigned i = 0; i < progress->table.game_count; i++) {
        const Fixture *game = &progress->table.games[i];
        GameNote *note = &progress->notes[i];
        Side seat = fixture_seat(game, player);
        if (seat == NOBODY)
            continue;
        has_moved |= note->has_moved[seat];
        losses += fixture_score(game) && score_points(fixture_score(game), seat) <= 0;

        if (note->awaited != seat || now <= note->stuck_from)
            continue;
        count++;
        if (!oldest || note->since < oldest->since) {
            oldest = note;
            other = game->pairing.players[opponent(seat)];
        }
    }
    if (!oldest)
        return;
    bool is_silent = count > 1 || (!has_moved && losses > 0);
    oldest->holdup = (Holdup){is_silent ? HOLDUP_SILENT : HOLDUP_LATE, oldest->awaited};
    if (!is_silent && oldest->entries == 0 && event->roster.entrants[other].kind == ENTRANT_MEMBER)
        oldest->holdup.kind = HOLDUP_UNBEGUN;
}

/* The user and the computer hold nothing up that this store could not end by playing. */
static void find_holdups(const StoredEvent *stored, Progress *progress) {
    const Event *event = &stored->event;
    for (unsigned player = 0; player < event->roster.count; player++)
        if (player != stored_event_own_player(stored) &&
            event->roster.entrants[player].kind != ENTRANT_COMPUTER)
            find_holdup(event, progress, player, time_now());
    for (unsigned i = 0; i < progress->table.game_count; i++)
        if (progress->table.games[i].is_disputed && !progress->table.games[i].decided)
            progress->notes[i].holdup = (Holdup){HOLDUP_DISPUTE};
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
            note_game(stored, note, fixture, &match);
        else
            note->is_lost = !fixture->decided;
    }
    crosstable_count(table, event);
    if (stored_event_is_ours(stored))
        find_holdups(stored, progress);
    progress->open_rounds = event_open_rounds(event);
    if (progress->open_rounds == 0)
        progress->phase = PHASE_INVITED;
    else
        progress->phase = crosstable_count_open(table, MAX_ROUNDS) ? PHASE_PLAYING : PHASE_FINISHED;
    return true;
}

/* Making the games agree with the event */

/* Some things follow only from all the games: what holds the event up, and a guest's one address
 * and wish about mail, which any game may change. The first pass notes such a change, and a second
 * gives it to the games. */
typedef struct {
    Txn *txn;
    StoredEvent *stored;
    Reconciled *reconciled;
    const Fixture *fixture;          /* of the game at hand */
    EventRoute guests[MAX_ENTRANTS]; /* the changed mail routes, by player; {0} for the others */
    Holdup holdups[MAX_GAMES];       /* as the ledgers have them; and in the second pass, are to */
    bool has_changes, is_second_pass;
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
    match->ledger.event.begins_event =
        !work->stored->event.roster.by_rounds || work->fixture->pairing.round == 1;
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
    if (!person_note_fellow_member(work->txn, match, work->stored->name, error))
        return false;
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
    work->has_changes = true;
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
    if (work->is_second_pass)
        match->ledger.event.holdup = work->holdups[game];
    else
        work->holdups[game] = match->ledger.event.holdup;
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

static void note_holdups(Work *work) {
    Reconciled *reconciled = work->reconciled;
    for (unsigned game = 0; game < reconciled->progress.table.game_count; game++) {
        const GameNote *note = &reconciled->progress.notes[game];
        Holdup *kept = &work->holdups[game];
        bool differs = kept->kind != note->holdup.kind || kept->seat != note->holdup.seat;
        work->has_changes |= differs;
        reconciled->has_new_holdup |= differs && note->holdup.kind;
        *kept = note->holdup;
        if (kept->kind)
            names_include(&reconciled->held_up, note->name);
    }
}

bool reconcile_event(Txn *txn, StoredEvent *stored, Reconciled *reconciled, Error *error) {
    Progress *progress = &reconciled->progress;
    for (;;) { /* once more for each round that it opens */
        Work work = {txn, stored, reconciled};
        GameWalk walk = {txn->store, txn, .visit = reconcile_game, .context = &work};
        if (!games_survey(walk, stored, progress, error))
            return false;
        note_holdups(&work);
        work.is_second_pass = true;

        if (work.has_changes && !games_survey(walk, stored, progress, error))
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
    names_release(&reconciled->held_up);
    reconciled->has_new_holdup = false;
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
