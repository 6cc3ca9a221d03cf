#include "cmd/view/page_data.h"

#include "cmd/view/state.h"
#include "cmd/view/words.h"
#include "core/base/version.h"
#include "core/rules/move_check.h"
#include "store/delivery/linked.h"

/* How it stands */

static const char *latest_news(const StoredMatch *match) {
    const Match *log = &match->copy.log;
    const char *news = "";
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match->game.taken));)
        if (game_take(&game, entry) && entry->kind != ENTRY_REMARK && !entry_is_offer(entry->kind))
            news = words_entry(&log->header, &game, entry);
    return news;
}

static cJSON *offers_json(const StoredMatch *match) {
    cJSON *offers = cJSON_CreateArray();
    for (OfferKind kind = 0; kind < OFFER_KIND_COUNT; kind++)
        FOR_EACH_SIDE (seat) {
            if (!match->game.open[kind][seat])
                continue;
            cJSON *offer = cJSON_CreateObject();
            json_set_text(offer, "kind", offer_name(kind));
            json_set_text(offer, "by", side_name(seat));
            json_set_text(offer, "text",
                          words_offer(&match->copy.log.header, &match->game, kind, seat));
            json_append(offers, offer);
        }
    return offers;
}

static void set_standing(cJSON *root, const StoredMatch *match) {
    const Header *header = &match->copy.log.header;
    const Game *game = &match->game;
    json_set_text(root, "id", short_id(match->copy.id).text);
    json_set_text(root, "name", match->name);
    json_set_text(root, "follows", formatted("%.*s", SHORT_ID_DIGITS, header->follows));
    json_set_text(root, "terms", game->phase == PHASE_INVITED ? words_start(header) : "");
    json_set_text(root, "news", latest_news(match));
    json_set(root, "offers", offers_json(match));
    json_set_number(root, "deadline", game_deadline(game));
    json_set_number(root, "paused", game_paused_until(game, match->now));
}

/* What a seat can do */

static bool is_allowed(const StoredMatch *match, Side seat, EntryKind kind) {
    const Game *game = &match->game;
    Entry entry = {seat, game->taken.of[seat] + 1, .time = match->now, .kind = kind, .text = ""};
    if (kind == ENTRY_MOVE || kind == ENTRY_CLAIM || kind == ENTRY_OVERDUE ||
        (kind == ENTRY_PAUSE && !game_deadline(game)))
        return false;
    if (kind != ENTRY_REMARK && (match->dispute.kind || match->ledger.next.superseded))
        return false;
    if (entry_is_offer(kind) && game->open[entry_offer(kind)][opponent(seat)])
        return false; /* it is to be answered instead */
    entry_complete(game, &entry);
    return entry_check(game, &entry, IGNORED);
}

static cJSON *choices_json(const StoredMatch *match, LinkKind link, Side seat) {
    cJSON *choices = cJSON_CreateArray();
    for (int kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        if (is_allowed(match, seat, (EntryKind)kind))
            json_append(choices, json_text(entry_kind_name((EntryKind)kind)));
    if (stored_has_result(match) && !game_has_next_game(&match->game) &&
        !stored_is_in_event(match) && !match->ledger.links[link].has_rematch)
        json_append(choices, json_text("rematch"));
    return choices;
}

/* Whoever is invited accepts by playing. */
static bool may_move(const StoredMatch *match, Side seat) {
    const Game *game = &match->game;
    return stored_is_live(match) && !stored_is_deadlocked(match) && game_turn(game) == seat &&
           (game_may_move(game, seat) || seat != game->host);
}

/* The moves that only a wall forbids, so that the page can tell a beginner why. */
static cJSON *blocked_json(const Position *position) {
    cJSON *blocked = cJSON_CreateArray();
    Error why;
    for (int from = 1; from <= POINT_COUNT; from++)
        for (int to = from + 1; to <= POINT_COUNT; to++) {
            Move move = {(uint8_t)from, (uint8_t)to};
            if (!move_check(position, move, &why) && why.code == ERR_BLOCKED_BY_WALL)
                json_append(blocked, json_text(move_text(move).text));
        }
    return blocked;
}

static cJSON *answers_json(const LinkState *state) {
    cJSON *answers = cJSON_CreateObject();
    for (size_t i = 0; i < state->answer_count; i++)
        json_set_text(answers, state->answers[i].tap.text, state->answers[i].refusal);
    return answers;
}

/* Whoever has both seats neither wins nor loses. */
static const char *result_for(const StoredMatch *match, LinkKind kind, Side seat) {
    Side winner = match->game.winner;
    if (!stored_has_result(match) || (kind == LINK_OWN && role_plays(match->role, opponent(seat))))
        return "";
    return winner == NOBODY ? "Drawn" : winner == seat ? "Won" : "Lost";
}

static void set_seat(cJSON *root, const StoredMatch *match, LinkKind kind, Side seat) {
    const Game *game = &match->game;
    bool may_claim = link_is_for_guest(kind) && game_deadline(game) && !game_awaits_overdue(game) &&
                     game_turn(game) != seat;
    bool is_to_move = may_move(match, seat);
    cJSON *own = cJSON_CreateObject();
    json_set_text(own, "side", side_name(seat));
    json_set_text(own, "moment", tap_moment(game));
    json_set_bool(own, "waits", stored_is_live(match) && game_awaits(game, seat));
    json_set(own, "moves",
             is_to_move ? state_legal_moves(game_position(game)) : cJSON_CreateArray());
    json_set(own, "blocked", is_to_move ? blocked_json(game_position(game)) : cJSON_CreateArray());
    json_set(own, "can", choices_json(match, kind, seat));
    json_set_number(own, "leave", game->clock.allowance[seat] / DAY);
    json_set_number(own, "claim", may_claim ? game_deadline(game) + CLAIM_GRACE : 0);
    json_set_text(own, "result", result_for(match, kind, seat));
    json_set(own, "answers", answers_json(&match->ledger.links[kind]));
    json_set(root, "seat", own);
}

/* What the user would be told at the terminal. */
static void add_own_warnings(cJSON *warnings, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    bool invited = match->game.phase == PHASE_INVITED && stored_awaits_us(match);
    Route offered;
    if (match->dispute.kind || ledger->conflict.warning[0] || stored_is_behind(match))
        json_append(warnings, json_text("Your opponent's copy differs. Look at this match with "
                                        "'grasshopper status' before you play on."));
    if (linked_turn_is_stuck(match))
        json_append(warnings, json_text("Your last turn is saved, but your opponent has not been "
                                        "told. 'grasshopper status' says why."));
    if (invited && ledger->keys.is_new)
        json_append(warnings, json_text("This invitation has a new key. That is a new machine, or "
                                        "someone else; ask before you accept."));
    if (invited && route_from_spec(&offered, ledger->reply.offered.text, IGNORED))
        json_append(warnings,
                    json_text(formatted("If you accept, your turns will be sent to %.200s",
                                        route_label(&offered).text)));
}

cJSON *page_data_state(const StoredMatch *match, LinkKind kind, const Settings *settings,
                       Detail detail) {
    Side seat = linked_seat(match, kind, &match->game);
    cJSON *root = page_data_game(match, NULL, detail), *warnings = cJSON_CreateArray();
    json_set_number(root, "format", PAGE_FORMAT);
    json_set_number(root, "serial", linked_next_serial(match, kind));
    json_set_number(root, "time", match->now);
    set_standing(root, match);
    if (seat != NOBODY)
        set_seat(root, match, kind, seat);
    bool reads_mail = seat != NOBODY && settings_name_mailbox(settings);
    json_set_text(root, "mail", reads_mail ? settings_own_address(settings).text : "");
    if (match->ledger.next.superseded)
        json_append(warnings, json_text("This match goes on in a rematch."));
    if (kind == LINK_OWN)
        add_own_warnings(warnings, match);
    json_set(root, "warnings", warnings);
    return root;
}

static void replace(cJSON *root, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(root, key);
    json_set(root, key, value);
}

cJSON *page_data_removal(const StoredMatch *match, LinkKind kind, const Settings *settings) {
    cJSON *root = page_data_state(match, kind, settings, (Detail){.plies = 1});
    cJSON_DeleteItemFromObjectCaseSensitive(root, "seat");
    replace(root, "standing", json_text("The host has put this match away."));
    json_set_bool(root, "removed", true);
    replace(root, "over", cJSON_CreateTrue());
    replace(root, "terms", json_text(""));
    replace(root, "offers", cJSON_CreateArray());
    replace(root, "deadline", cJSON_CreateNumber(0));
    replace(root, "paused", cJSON_CreateNumber(0));
    return root;
}
