#include "cmd/view/page.h"

#include <sodium.h>
#include <zlib.h>

#include "cmd/view/link_cipher.h"
#include "cmd/view/report.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "store/delivery/linked.h"

#define URL_SAFE sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum {
    MAX_REPLAY_BYTES = 199000,
    MAX_RELAYED_BYTES = 4000,
    MOST_RELAYED_REMARKS = 80,
    PIECE_BYTES = 200
};

extern const char page_frame[], page_style[], page_script[]; /* made by the Makefile */

static const char *base64(const void *bytes, size_t length, int variant) {
    size_t size = sodium_base64_encoded_len(length, variant);
    AUTO_FREE char *text = xmalloc(size);
    return formatted("%s", sodium_bin2base64(text, size, bytes, length, variant));
}

/* The game and its history */

/* Gives up old remarks, then old plies, and then the last remark. False where nothing is left. */
static bool shrink(Detail *detail) {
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

Detail page_whole_game(const StoredMatch *match, bool with_remarks) {
    return (Detail){with_remarks ? game_entries(&match->game) : 0, MAX_PLIES, with_remarks};
}

static cJSON *step_json(const StoredMatch *match, const Review *review, unsigned ply) {
    const Game *game = &match->game;
    cJSON *step = cJSON_CreateObject();
    json_set_text(step, "position", position_text(&game->line[ply]).text);
    if (ply > 0)
        json_set_text(step, "move", move_text(game->plies[ply - 1].move).text);
    if (!review)
        return step;
    const Moment *moment = &review->moments[ply];
    json_set(step, "chance", report_fraction(moment_chance(moment, report_side(match))));
    if (moment->best.choice.is_draw)
        json_set_bool(step, "is_draw", true);
    if (ply > 0 && moment_is_mistake(moment - 1))
        report_set_mistake(step, stored_header(match), review, ply - 1);
    return step;
}

/* Sets the last remarks that there is room for, and how many are left out. */
static void set_remarks(cJSON *root, const StoredMatch *match, Detail detail) {
    unsigned room = detail.remarks;
    const Match *log = &match->copy.log;
    cJSON *remarks = cJSON_CreateArray();
    unsigned count = 0;
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match->game.taken));) {
        unsigned before = game.ply;
        bool played = game_take(&game, entry) && entry->kind == ENTRY_MOVE;
        if (!stored_as_news(match, entry).text || !detail.has_remarks)
            continue;
        cJSON *remark = cJSON_CreateObject();
        json_set_text(remark, "by", side_name(entry->seat));
        json_set_number(remark, "number", entry->number);
        json_set_number(remark, "ply", played ? before + 1 : game.ply);
        json_set_text(remark, "text", entry->text);
        json_append(remarks, remark);
        if (++count > room)
            cJSON_DeleteItemFromArray(remarks, 0);
    }
    json_set_number(root, "omitted", count > room ? count - room : 0);
    json_set(root, "remarks", remarks);
}

cJSON *page_data_game(const StoredMatch *match, const Review *review, Detail detail) {
    const Header *header = stored_header(match);
    const Game *game = &match->game;
    unsigned first = game->ply > detail.plies ? game->ply - detail.plies : 0;
    cJSON *root = cJSON_CreateObject();
    json_set_text(root, "white", header->players[WHITE]);
    json_set_text(root, "black", header->players[BLACK]);
    json_set_text(root, "standing", screen_standing(match));
    json_set_text(root, "context", words_context(header, game));
    json_set_bool(root, "over", !stored_is_live(match));
    json_set_number(root, "first", first);
    if (review)
        json_set_text(root, "reviewed_for", side_name(report_side(match)));
    cJSON *steps = cJSON_AddArrayToObject(root, "steps");
    for (unsigned ply = first; ply <= game->ply; ply++)
        json_append(steps, step_json(match, review, ply));
    set_remarks(root, match, detail);
    return root;
}

/* The page as one file */

static const char *source_hash(const char *source) {
    Hash hash = hash_of(source, strlen(source));
    return base64(hash.bytes, sizeof hash.bytes, sodium_base64_VARIANT_ORIGINAL);
}

/* `data` is JSON, or empty in the page for links. That one is published before its relay is known,
 * so it may connect to any server. */
static void fill_frame(Buffer *out, const char *title, const char *data) {
    const char *policy =
        formatted("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
                  "require-trusted-types-for 'script'; style-src 'sha256-%s'; "
                  "script-src 'sha256-%s'%s",
                  source_hash(page_style), source_hash(page_script),
                  data[0] ? "" : "; connect-src https: http:");
    AUTO(Buffer) safe_title = {0}, safe_data = {0};
    text_add_html(&safe_title, title);
    text_add_html(&safe_data, data);
    Escape blanks[] = {
        {"@POLICY@", policy},
        {"@EDITION@", formatted("%d", PAGE_EDITION)},
        {"@TITLE@", safe_title.data},
        {"@STYLE@", page_style},
        {"@SCRIPT@", page_script},
        {"@GAME@", buffer_text(&safe_data)},
        {0},
    };
    buffer_add(out, words_replaced(page_frame, blanks));
}

/* Deletes `value`. */
static const char *printed(cJSON *value) {
    AUTO(Buffer) text = {0};
    json_print(&text, value);
    return formatted("%s", text.data);
}

void page_write_replay(Buffer *out, const StoredMatch *match, const Review *review,
                       bool with_remarks) {
    const Header *header = stored_header(match);
    Detail detail = page_whole_game(match, with_remarks);
    size_t start = out->length;
    do {
        STRING_SCOPE;
        buffer_truncate(out, start);
        fill_frame(
            out, formatted("Grasshopper: %s v %s", header->players[WHITE], header->players[BLACK]),
            printed(page_data_game(match, review, detail)));
    } while (out->length - start > MAX_REPLAY_BYTES && shrink(&detail));
}

void page_write_event(Buffer *out, const char *name, cJSON *table) {
    fill_frame(out, formatted("Grasshopper: %s", name),
               formatted("{\"table\":%s}", printed(table)));
}

void page_write_for_links(Buffer *out) {
    fill_frame(out, "Grasshopper", "");
}

unsigned page_edition(const char *html) {
    static const char mark[] = "name=\"grasshopper-edition\" content=\"";
    const char *at = strstr(html, mark);
    unsigned edition;
    if (at && scan_text(&at, mark) && scan_unsigned(&at, INT32_MAX, "", &edition))
        return edition;
    return strstr(html, "<title>Grasshopper</title>") ? 1 : 0;
}

/* What a link's holder may know and do */

/* The last entry that stands, apart from remarks and offers, which the page shows by themselves. */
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

/* Whether the page is to have a button for that kind of entry. */
static bool has_button(const StoredMatch *match, Side seat, EntryKind kind) {
    const Game *game = &match->game;
    if (kind == ENTRY_MOVE || kind == ENTRY_CLAIM || kind == ENTRY_OVERDUE ||
        (kind == ENTRY_PAUSE && !game_deadline(game)))
        return false;
    if (kind != ENTRY_REMARK && (match->dispute.kind || match->ledger.next.superseded))
        return false;
    if (entry_is_offer(kind) && game->open[entry_offer(kind)][opponent(seat)])
        return false; /* the opponent's offer is to be answered instead */
    Entry entry = {seat, game->taken.of[seat] + 1, .time = match->now, .kind = kind, .text = ""};
    entry_complete(game, &entry);
    return entry_check(game, &entry, IGNORED);
}

/* The moves that only a wall forbids, so that the page can tell a beginner why. */
static cJSON *blocked_moves(const Position *position) {
    cJSON *blocked = cJSON_CreateArray();
    Error why;
    for (Move move = {1}; move.from <= POINT_COUNT; move.from++)
        for (move.to = move.from + 1; move.to <= POINT_COUNT; move.to++)
            if (!move_check(position, move, &why) && why.code == ERR_BLOCKED_BY_WALL)
                json_append(blocked, json_text(move_text(move).text));
    return blocked;
}

static cJSON *seat_json(const StoredMatch *match, LinkKind kind, Side seat) {
    const Game *game = &match->game;
    const LinkState *link = &match->ledger.links[kind];
    bool is_live = stored_is_live(match), has_turn = game_turn(game) == seat;
    /* A player who is invited accepts by moving. */
    bool may_move = is_live && has_turn && !stored_is_deadlocked(match) &&
                    (game_may_move(game, seat) || seat != game->host);
    bool may_claim =
        link_is_for_guest(kind) && !has_turn && game_deadline(game) && !game_awaits_overdue(game);
    /* A user who has both seats neither wins nor loses. */
    bool has_result =
        stored_has_result(match) && !(kind == LINK_OWN && stored_plays(match, opponent(seat)));
    const char *result = game->winner == NOBODY ? "Drawn" : game->winner == seat ? "Won" : "Lost";
    cJSON *own = cJSON_CreateObject();
    json_set_text(own, "side", side_name(seat));
    json_set_text(own, "moment", tap_moment(game));
    json_set_bool(own, "waits", is_live && game_awaits(game, seat));
    json_set(own, "moves", may_move ? state_legal_moves(game_position(game)) : cJSON_CreateArray());
    json_set(own, "blocked", may_move ? blocked_moves(game_position(game)) : cJSON_CreateArray());
    cJSON *choices = cJSON_AddArrayToObject(own, "can");
    for (EntryKind choice = 0; choice <= ENTRY_OVERDUE; choice++)
        if (has_button(match, seat, choice))
            json_append(choices, json_text(entry_kind_name(choice)));
    if (stored_has_result(match) && !game_has_next_game(game) && !stored_is_in_event(match) &&
        !link->has_rematch)
        json_append(choices, json_text("rematch"));
    json_set_number(own, "leave", game->clock.allowance[seat] / DAY);
    json_set_number(own, "claim", may_claim ? game_deadline(game) + CLAIM_GRACE : 0);
    json_set_text(own, "result", has_result ? result : "");
    cJSON *answers = cJSON_AddObjectToObject(own, "answers");
    for (size_t i = 0; i < link->answer_count; i++)
        json_set_text(answers, link->answers[i].tap.text, link->answers[i].refusal);
    return own;
}

/* The user's own link has the warnings that they would get at the terminal. */
static cJSON *warnings_json(const StoredMatch *match, LinkKind kind) {
    const Ledger *ledger = &match->ledger;
    bool invited = match->game.phase == PHASE_INVITED && stored_awaits_us(match);
    cJSON *warnings = cJSON_CreateArray();
    Route offered;
    if (ledger->next.superseded)
        json_append(warnings, json_text("This match goes on in a rematch."));
    if (kind != LINK_OWN)
        return warnings;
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
    return warnings;
}

/* Sets the keys that every state of a match or an event has. */
static void set_stamp(cJSON *state, Time serial, Time time, Id id) {
    json_set_number(state, "format", PAGE_FORMAT);
    json_set_number(state, "serial", serial);
    json_set_number(state, "time", time);
    json_set_text(state, "id", short_id(id).text);
}

static cJSON *match_state(const StoredMatch *match, LinkKind kind, const Settings *settings,
                          Detail detail) {
    const Header *header = stored_header(match);
    const Game *game = &match->game;
    Side seat = linked_seat(match, kind, game);
    cJSON *state = page_data_game(match, NULL, detail);
    set_stamp(state, linked_next_serial(match, kind), match->now, match->copy.id);
    json_set_text(state, "name", match->name);
    json_set_text(state, "follows", formatted("%.*s", SHORT_ID_DIGITS, header->follows));
    json_set_text(state, "terms", game->phase == PHASE_INVITED ? words_start(header) : "");
    json_set_text(state, "news", latest_news(match));
    json_set(state, "offers", state_offers(game, header));
    json_set_number(state, "deadline", game_deadline(game));
    json_set_number(state, "grace", CLAIM_GRACE);
    json_set_number(state, "paused", game_paused_until(game, match->now));
    json_set_bool(state, "in_event", stored_is_in_event(match));
    json_set_bool(state, "in_series", header->series.goal);
    json_set_bool(state, "series_goes_on",
                  game_has_next_game(game) && !match->ledger.next.superseded);
    if (seat != NOBODY)
        json_set(state, "seat", seat_json(match, kind, seat));
    else
        json_set_text(state, "moment", tap_moment(game));
    bool reads_mail = seat != NOBODY && settings_name_mailbox(settings);
    json_set_text(state, "mail", reads_mail ? settings_own_address(settings).text : "");
    json_set(state, "warnings", warnings_json(match, kind));
    return state;
}

/* Signed states, and links */

typedef struct {
    unsigned char public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
} Signer;

static Signer signer_of(const Link *link) {
    Signer signer;
    Hash seed = hash_of(link->signer.text, strlen(link->signer.text));
    crypto_sign_seed_keypair(signer.public, signer.secret, seed.bytes);
    return signer;
}

/* A signature, and then the compressed JSON that it is over, in base64. For a relay both are
 * encrypted first. Deletes `state`. */
static const char *signed_text(const Link *link, cJSON *state) {
    const char *json = printed(state);
    uLongf length = compressBound(strlen(json));
    AUTO_FREE unsigned char *bytes = xmalloc(crypto_sign_BYTES + length);
    unsigned char *packed = bytes + crypto_sign_BYTES;
    if (compress2(packed, &length, (const Bytef *)json, strlen(json), Z_BEST_COMPRESSION) != Z_OK)
        out_of_memory();
    crypto_sign_detached(bytes, NULL, packed, length, signer_of(link).secret);
    Buffer plain = {(char *)bytes, crypto_sign_BYTES + length};
    if (!link_has_relay(link))
        return base64(plain.data, plain.length, URL_SAFE);
    AUTO(Buffer) hidden = {0};
    link_encrypt(&hidden, &link->secret, FOR_STATES, &plain);
    return base64(hidden.data, hidden.length, URL_SAFE);
}

void link_add_state(Buffer *out, const Link *link, const StoredMatch *match,
                    const Settings *settings) {
    STRING_SCOPE;
    /* Without a relay the state is part of the link, which must go through a messenger. */
    Detail detail =
        link_has_relay(link) ? (Detail){MOST_RELAYED_REMARKS, MAX_PLIES} : (Detail){3, 2};
    detail.has_remarks = link->kind != LINK_WATCH;
    const char *text;
    do
        text = signed_text(link, match_state(match, link->kind, settings, detail));
    while (strlen(text) > MAX_RELAYED_BYTES && shrink(&detail));
    buffer_add(out, text);
}

void link_add_table(Buffer *out, const Link *link, const Event *event, const Progress *progress,
                    Time serial) {
    STRING_SCOPE;
    const char *text = "";
    for (TableDetail detail = TABLE_WHOLE; detail <= TABLE_OF_STANDINGS; detail++) {
        cJSON *state = cJSON_CreateObject();
        set_stamp(state, serial, time_now(), event->id);
        json_set(state, "table", event_page_table(event, progress, detail));
        text = signed_text(link, state);
        if (strlen(text) <= MAX_RELAYED_BYTES)
            break;
    }
    buffer_add(out, text);
}

void link_add_removal(Buffer *out, const StoredMatch *match, LinkKind kind,
                      const Settings *settings) {
    cJSON *state = match_state(match, kind, settings, (Detail){.plies = 1});
    AUTO_JSON cJSON *changes = json_parse(
        "{\"standing\": \"The host has put this match away.\", \"removed\": true, \"over\": true, "
        "\"terms\": \"\", \"offers\": [], \"deadline\": 0, \"paused\": 0}",
        IGNORED);
    const cJSON *change;
    cJSON_DeleteItemFromObjectCaseSensitive(state, "seat");
    cJSON_ArrayForEach (change, changes) {
        cJSON_DeleteItemFromObjectCaseSensitive(state, change->string);
        json_set(state, change->string, cJSON_Duplicate(change, true));
    }
    buffer_add(out, signed_text(&match->links[kind], state));
}

void link_add_farewell(Buffer *out, const Link *link) {
    cJSON *state = cJSON_CreateObject();
    json_set_number(state, "format", PAGE_FORMAT);
    json_set_bool(state, "revoked", true);
    buffer_add(out, signed_text(link, state));
}

/* The reverse of signed_text; or NULL. The caller owns the result. A state that an earlier release
 * has left on the relay is not encrypted, and may be a revocation. */
static cJSON *open_signed_text(const Link *link, const char *text) {
    uint8_t posted[MAX_RELAYED_BYTES];
    AUTO(Buffer) plain = {0};
    size_t length;
    if (sodium_base642bin(posted, sizeof posted, text, strlen(text), NULL, &length, NULL,
                          URL_SAFE) != 0)
        return NULL;
    if (!link_decrypt(&plain, &link->secret, FOR_STATES, posted, length))
        buffer_add_bytes(&plain, posted, length);
    uint8_t packed[MAX_RELAYED_BYTES];
    unsigned long long packed_length;
    if (crypto_sign_open(packed, &packed_length, (const uint8_t *)plain.data, plain.length,
                         signer_of(link).public) != 0)
        return NULL;

    uLongf size = MEGABYTE;
    AUTO_FREE char *json = xmalloc(size + 1);
    if (uncompress((Bytef *)json, &size, packed, (uLong)packed_length) != Z_OK)
        return NULL;
    json[size] = '\0';
    return json_parse(json, IGNORED);
}

bool link_read_state(const Link *link, const char *text, ShownState *state) {
    AUTO_JSON cJSON *root = open_signed_text(link, text);
    const cJSON *seat = json_get(root, "seat");
    const char *moment = json_string(seat ? seat : root, "moment"), *id = json_string(root, "id");
    state->is_revoked = cJSON_IsTrue(json_get(root, "revoked"));
    return state->is_revoked ||
           (id && !json_get(root, "removed") && COPY_TEXT(state->match.text, id) &&
            (!moment || scan_counts(&moment, ",", &state->entries)) &&
            json_number(root, "serial", TIME_MAX, &state->serial, IGNORED));
}

/* iMessage ends a link within a long run of letters and digits that has no hyphen. */
static const char *in_pieces(const char *text) {
    const char *pieces = formatted("%.*s", PIECE_BYTES, text);
    for (size_t at = PIECE_BYTES; at < strlen(text); at += PIECE_BYTES)
        pieces = formatted("%s.-%.*s", pieces, PIECE_BYTES, text + at);
    return pieces;
}

void link_add_url_with(Buffer *out, const Link *link, const Buffer *state,
                       const Settings *settings) {
    const char *source = formatted("state.%s", in_pieces(buffer_text(state)));
    if (link_has_relay(link)) {
        RouteText relay = link_public_relay(link);
        source = formatted("relay.%s", base64(relay.text, strlen(relay.text), URL_SAFE));
    }
    const char *fields =
        formatted("%d.%s.%s.%s.%s", PAGE_FORMAT, link_kind_names[link->kind], link->secret.text,
                  base64(signer_of(link).public, crypto_sign_PUBLICKEYBYTES, URL_SAFE), source);
    /* The link ends in a checksum, so that the page notices if it has been cut, and so that no
     * messenger takes its last character for punctuation. */
    buffer_printf(out, "%s#%s.%s", settings_text(settings, SETTING_LINK_PAGE), fields,
                  short_id(id_of(fields)).text);
}

void link_add_url(Buffer *out, const Link *link, const StoredMatch *match,
                  const Settings *settings) {
    AUTO(Buffer) state = {0};
    if (!link_has_relay(link))
        link_add_state(&state, link, match, settings);
    link_add_url_with(out, link, &state, settings);
}
