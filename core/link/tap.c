#include "core/link/tap.h"

#include <sodium.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

/* Reading */

/* What wrapping and quoting put in. A tap is ASCII, so that takes in every other kind of space. */
static bool is_filler(char byte) {
    return byte && (strchr(" \t\r\n>", byte) || (unsigned char)byte > 0x7F);
}

static bool scan_start(const char **cursor) {
    const char *at = *cursor;
    for (const char *wanted = TAP_START; *wanted; wanted++) {
        while (is_filler(*at))
            at++;
        if (*at++ != *wanted)
            return false;
    }
    *cursor = at;
    return true;
}

const char *tap_find(const char *text) {
    while ((text = strchr(text, TAP_START[0])) && !scan_start(&(const char *){text}))
        text++;
    return text;
}

/* Copies as far as the closing bracket. */
static bool unwrap(const char **cursor, char fields[static MAX_TAP_BYTES]) {
    size_t length = 0;
    for (; **cursor && **cursor != '[' && length + 1 < MAX_TAP_BYTES; ++*cursor) {
        fields[length] = '\0';
        if (**cursor == ']')
            return true;
        if (!is_filler(**cursor))
            fields[length++] = **cursor;
    }
    return false;
}

static bool scan_id(const char **cursor, ShortId *id) {
    return scan_hex(cursor, id->text, sizeof id->text) && scan_text(cursor, ",");
}

static bool parse_remark(const char *hex, char remark[static MAX_REMARK_BYTES + 1]) {
    size_t length = 0;
    return sodium_hex2bin((unsigned char *)remark, MAX_REMARK_BYTES, hex, strlen(hex), NULL,
                          &length, NULL) == 0 &&
           length == strlen(remark);
}

static bool parse_action(Tap *tap, const char *kind, const char *value) {
    int64_t days = 0;
    tap->wants_rematch = strcmp(kind, "rematch") == 0;
    if (tap->wants_rematch)
        return !value[0];
    if (!entry_kind_parse(kind, &tap->kind))
        return false;
    if (tap->kind == ENTRY_MOVE)
        return move_parse_exact(value, &tap->move);
    if (tap->kind == ENTRY_REMARK)
        return parse_remark(value, tap->remark);
    if (tap->kind != ENTRY_PAUSE)
        return !value[0];
    bool ok = parse_number(value, MAX_LEAVE_DAYS, &days) && days > 0;
    tap->span = days * DAY;
    return ok;
}

static bool parse_fields(Tap *tap) {
    char *last = strrchr(tap->proven, ','), kind[24];
    const char *rest = tap->proven;
    if (!last || strlen(last + 1) != PROOF_DIGITS)
        return false;
    copy_text(tap->proof.text, sizeof tap->proof.text, last + 1);
    *last = '\0';
    return scan_id(&rest, &tap->link) && scan_id(&rest, &tap->match) &&
           scan_counts(&rest, ",", &tap->shown) && scan_id(&rest, &tap->board) &&
           scan_id(&rest, &tap->nonce) && scan_until(&rest, ",", kind, sizeof kind) &&
           scan_text(&rest, ",") && parse_action(tap, kind, rest);
}

/* Keyboards put in marks that no remark may hold. */
static void tidy_remark(Tap *tap) {
    AUTO(Buffer) tidy = {0};
    text_add_tidy(&tidy, tap->remark);
    text_copy_cut(tap->remark, sizeof tap->remark, buffer_text(&tidy));
    secret_blot_out(tap->remark); /* as it will be saved, so that a repeat is known */
}

bool tap_parse(const char **cursor, Tap *tap, Error *error) {
    *tap = (Tap){0};
    if (scan_start(cursor) && unwrap(cursor, tap->proven) && parse_fields(tap)) {
        tidy_remark(tap);
        return true;
    }
    error_set(error, ERR_BAD_CODE, "the text from the link's page is cut short or damaged");
    return FAIL_HINT(error, "copy all of it, from [ to ]");
}

bool tap_is_genuine(const Tap *tap, const Id *secret) {
    return secret->text[0] && sodium_memcmp(secret_prove(secret, tap->proven).text, tap->proof.text,
                                            PROOF_DIGITS) == 0;
}

/* What it was made on */

static ShortId board_of(const Game *game) {
    return short_id(id_of(position_text(game_position(game)).text));
}

const char *tap_moment(const Game *game) {
    return formatted("%u,%u,%s", game->taken.of[WHITE], game->taken.of[BLACK], board_of(game).text);
}

bool tap_replay(const Tap *tap, const Match *log, Game *shown, Error *error) {
    EntryCounts all = match_counts(log);
    if (counts_equal(counts_max(all, tap->shown), all)) {
        match_replay(log, tap->shown, shown);
        if (counts_equal(shown->taken, tap->shown) &&
            strcmp(board_of(shown).text, tap->board.text) == 0)
            return true;
    }
    return FAIL(error, ERR_WRONG_PLY, "it was made on a board that the host's copy does not have");
}

static bool comes_to(const Tap *tap, const Entry *entry) {
    if (entry->kind != tap->kind)
        return false;
    if (tap->kind == ENTRY_MOVE)
        return move_equal(entry->move, tap->move);
    if (tap->kind == ENTRY_REMARK)
        return strcmp(entry->text, tap->remark) == 0;
    return tap->kind != ENTRY_PAUSE || entry->value - entry->time == tap->span;
}

bool tap_is_done(const Tap *tap, const Match *log, Side seat) {
    const Chain *chain = &log->chains[seat];
    for (unsigned i = tap->shown.of[seat]; i < chain->length; i++) {
        if (comes_to(tap, &chain->entries[i]))
            return true;
        if (tap->kind == ENTRY_MOVE && chain->entries[i].kind == ENTRY_MOVE)
            return false; /* the same move on a later board is another */
    }
    return false;
}

/* What it comes to */

static const struct {
    Consent consent;
    Wish wish;
} meanings[ENTRY_KIND_COUNT] = {
    [ENTRY_ACCEPT] = {CONSENT_ACCEPT},
    [ENTRY_DECLINE] = {CONSENT_DECLINE},
    [ENTRY_RESIGN] = {.wish = WISH_RESIGN},
    [ENTRY_DRAW_OFFER] = {.wish = WISH_DRAW},
    [ENTRY_DRAW_ACCEPT] = {CONSENT_ACCEPT, WISH_DRAW},
    [ENTRY_DRAW_DECLINE] = {CONSENT_DECLINE, WISH_DRAW},
    [ENTRY_TAKEBACK_ASK] = {.wish = WISH_TAKEBACK},
    [ENTRY_TAKEBACK_ACCEPT] = {CONSENT_ACCEPT, WISH_TAKEBACK},
    [ENTRY_TAKEBACK_DECLINE] = {CONSENT_DECLINE, WISH_TAKEBACK},
    [ENTRY_PAUSE] = {.wish = WISH_PAUSE},
    [ENTRY_RESUME] = {.wish = WISH_RESUME},
    [ENTRY_CLAIM] = {.wish = WISH_CLAIM},
    [ENTRY_GIVE_UP] = {.wish = WISH_GIVE_UP},
};

bool tap_steps(const Tap *tap, const Occasion *occasion, Steps *steps, Error *error) {
    if (tap->kind == ENTRY_REMARK) {
        Entry remark = {occasion->seat, .time = occasion->sent, .kind = ENTRY_REMARK,
                        .text = tap->remark};
        *steps = (Steps){{remark}, 1};
        return tap->remark[0] ? remark_check(tap->remark, error)
                              : FAIL(error, ERR_BAD_TEXT, "the remark is empty");
    }
    GuestRequest request = {.consent = meanings[tap->kind].consent,
                            .has_move = tap->kind == ENTRY_MOVE,
                            .move = tap->move,
                            .wish = meanings[tap->kind].wish,
                            .span = tap->span};
    request_steps(&request, occasion, steps);
    ErrorCode code = steps->refusal.code;
    /* These two refusals speak of mail. */
    if (steps->is_refused && code != ERR_WRONG_PLY && code != ERR_NO_OFFER)
        return FAIL(error, code, "%s", steps->refusal.message);
    /* Words may come to another entry than they name, but a tap must not. */
    if (steps->is_refused || steps->is_unclear || steps->count == 0 ||
        steps->entries[steps->count - 1].kind != tap->kind)
        return FAIL(error, ERR_WRONG_PLY, "the match had moved on since the page showed it");
    return true;
}
