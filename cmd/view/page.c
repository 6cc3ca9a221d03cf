#include "cmd/view/page.h"

#include <sodium.h>
#include <zlib.h>

#include "cmd/view/event_table.h"
#include "cmd/view/report.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/rules/move_check.h"
#include "core/text/text.h"
#include "store/delivery/linked.h"

enum { MAX_REPLAY_BYTES = 199000 };

extern const char page_frame[], page_style[], page_script[]; /* by way of the Makefile */

static void add_source_hash(Buffer *out, const char *source) {
    Hash hash = hash_of(source, strlen(source));
    char text[sodium_base64_ENCODED_LEN(sizeof hash.bytes, sodium_base64_VARIANT_ORIGINAL)];
    buffer_printf(out, "'sha256-%s'",
                  sodium_bin2base64(text, sizeof text, hash.bytes, sizeof hash.bytes,
                                    sodium_base64_VARIANT_ORIGINAL));
}

/* The page is published before its relay is known, so that may be any server. */
static void add_policy(Buffer *out, bool connects) {
    buffer_add(out, "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
                    "require-trusted-types-for 'script'; style-src ");
    add_source_hash(out, page_style);
    buffer_add(out, "; script-src ");
    add_source_hash(out, page_script);
    buffer_add(out, connects ? "; connect-src https: http:" : "");
}

static void fill_frame(Buffer *out, const char *title, const char *game) {
    for (const char *at = page_frame; *at;) {
        if (scan_text(&at, "@POLICY@"))
            add_policy(out, !game[0]);
        else if (scan_text(&at, "@TITLE@"))
            text_add_html(out, title);
        else if (scan_text(&at, "@STYLE@"))
            buffer_add(out, page_style);
        else if (scan_text(&at, "@SCRIPT@"))
            buffer_add(out, page_script);
        else if (scan_text(&at, "@GAME@"))
            text_add_html(out, game);
        else
            buffer_add_char(out, *at++);
    }
}

void page_write_replay(Buffer *out, const StoredMatch *match, const Review *review) {
    const Header *header = &match->copy.log.header;
    const char *title =
        formatted("Grasshopper: %s v %s", header->players[WHITE], header->players[BLACK]);
    Detail detail = {game_entries(&match->game), MAX_PLIES};
    size_t start = out->length;
    do {
        AUTO(Buffer) game = {0};
        json_print(&game, page_data_game(match, review, detail));
        buffer_truncate(out, start);
        fill_frame(out, title, buffer_text(&game));
    } while (out->length - start > MAX_REPLAY_BYTES && detail_shrink(&detail));
}

void page_write_event(Buffer *out, const char *name, cJSON *table) {
    cJSON *root = cJSON_CreateObject();
    AUTO(Buffer) data = {0};
    json_set(root, "table", table);
    json_print(&data, root);
    fill_frame(out, formatted("Grasshopper: %s", name), buffer_text(&data));
}

void page_write_for_links(Buffer *out) {
    fill_frame(out, "Grasshopper", "");
}

/* The part of the page's data that a replay has too: the game and its history. */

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

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum { MAX_RELAYED_BYTES = 4000, MOST_RELAYED_REMARKS = 80 };

typedef struct {
    unsigned char public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
} Signer;

static Signer signer_of(const Link *link) {
    Signer signer;
    Hash seed = hash_of(link->signer.text, strlen(link->signer.text));
    crypto_sign_seed_keypair(signer.public, signer.secret, seed.bytes);
    return signer;
}

static void add_base64(Buffer *out, const void *bytes, size_t length) {
    size_t size = sodium_base64_ENCODED_LEN(length, BASE64);
    AUTO_FREE char *text = xmalloc(size);
    if (text)
        buffer_add(out, sodium_bin2base64(text, size, bytes, length, BASE64));
}

/* The signature, and then the compressed JSON that it is over. Deletes `state`. */
static void add_signed(Buffer *out, const Link *link, cJSON *state) {
    AUTO(Buffer) json = {0};
    json_print(&json, state);
    uLongf length = compressBound(json.length);
    AUTO_FREE unsigned char *bytes = xmalloc(crypto_sign_BYTES + length);
    bool packed = bytes && compress2(bytes + crypto_sign_BYTES, &length, (Bytef *)json.data,
                                     json.length, Z_BEST_COMPRESSION) == Z_OK;
    if (packed) {
        Signer signer = signer_of(link);
        crypto_sign_detached(bytes, NULL, bytes + crypto_sign_BYTES, length, signer.secret);
        add_base64(out, bytes, crypto_sign_BYTES + length);
    }
}

void link_add_state(Buffer *out, const Link *link, const StoredMatch *match,
                    const Settings *settings) {
    /* A link that holds the state must go through a messenger. */
    Detail detail =
        link_has_relay(link) ? (Detail){MOST_RELAYED_REMARKS, MAX_PLIES} : (Detail){3, 2};
    size_t start = out->length;
    do {
        buffer_truncate(out, start);
        add_signed(out, link, page_data_state(match, link->kind, settings, detail));
    } while (out->length - start > MAX_RELAYED_BYTES && detail_shrink(&detail));
}

void link_add_table(Buffer *out, const Link *link, const Event *event, const Progress *progress,
                    Time serial) {
    size_t start = out->length;
    TableDetail detail = TABLE_WHOLE;
    do {
        cJSON *state = cJSON_CreateObject();
        json_set_number(state, "format", PAGE_FORMAT);
        json_set_number(state, "serial", serial);
        json_set_number(state, "time", time_now());
        json_set_text(state, "id", short_id(event->id).text);
        json_set(state, "table", event_page_table(event, progress, detail));
        buffer_truncate(out, start);
        add_signed(out, link, state);
    } while (out->length - start > MAX_RELAYED_BYTES && detail++ < TABLE_OF_STANDINGS);
}

void link_add_removal(Buffer *out, const StoredMatch *match, LinkKind kind,
                      const Settings *settings) {
    add_signed(out, &match->links[kind], page_data_removal(match, kind, settings));
}

void link_add_farewell(Buffer *out, const Link *link) {
    cJSON *state = cJSON_CreateObject();
    json_set_number(state, "format", PAGE_FORMAT);
    json_set_bool(state, "revoked", true);
    add_signed(out, link, state);
}

/* It ends in a checksum, so that a cut is noticed and no messenger takes its end for punctuation.
 */
void link_add_url_with(Buffer *out, const Link *link, const Buffer *state,
                       const Settings *settings) {
    Signer signer = signer_of(link);
    RouteText relay = link_has_relay(link) ? link_public_relay(link) : (RouteText){""};
    AUTO(Buffer) fields = {0};
    buffer_printf(&fields, "%d.%s.%s.", PAGE_FORMAT, link_kind_names[link->kind],
                  link->secret.text);
    add_base64(&fields, signer.public, sizeof signer.public);
    buffer_add_char(&fields, '.');
    if (link_has_relay(link)) {
        buffer_add(&fields, "relay.");
        add_base64(&fields, relay.text, strlen(relay.text));
    } else {
        buffer_printf(&fields, "state.%s", buffer_text(state));
    }
    buffer_printf(out, "%s#%s.%s", settings_text(settings, SETTING_LINK_PAGE), buffer_text(&fields),
                  short_id(id_of(buffer_text(&fields))).text);
}

void link_add_url(Buffer *out, const Link *link, const StoredMatch *match,
                  const Settings *settings) {
    AUTO(Buffer) state = {0};
    if (!link_has_relay(link))
        link_add_state(&state, link, match, settings);
    link_add_url_with(out, link, &state, settings);
}
