#include "core/link/tap.h"

#include <sodium.h>

#include "core/rules/notation.h"
#include "core/text/text.h"

/* Reading */

/* Whether line wrapping or quoting may have put the byte in. A tap is ASCII, so every other byte
 * counts as filler, which covers the spaces of Unicode. */
static bool is_filler(char byte) {
    return byte && (strchr(" \t\r\n>", byte) || (unsigned char)byte > 0x7F);
}

/* Returns the text after TAP_START, if it begins with that; or NULL. */
static const char *skip_start(const char *text) {
    for (const char *wanted = TAP_START; *wanted; wanted++) {
        while (is_filler(*text))
            text++;
        if (*text++ != *wanted)
            return NULL;
    }
    return text;
}

const char *tap_find(const char *text) {
    while ((text = strchr(text, TAP_START[0])) && !skip_start(text))
        text++;
    return text;
}

/* Copies a tap's fields without filler, as far as the closing bracket. `fields` is all zeros. */
static bool unwrap(const char **cursor, char fields[static MAX_TAP_BYTES]) {
    const char *start = skip_start(*cursor);
    if (!start)
        return false;
    size_t length = 0;
    for (*cursor = start; **cursor && **cursor != '[' && length + 1 < MAX_TAP_BYTES; ++*cursor) {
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

static bool parse_remark(Tap *tap, const char *hex) {
    size_t length;
    if (sodium_hex2bin((uint8_t *)tap->remark, MAX_REMARK_BYTES, hex, strlen(hex), NULL, &length,
                       NULL) != 0 ||
        length != strlen(tap->remark))
        return false;
    /* Keyboards put in marks that no remark may hold. The remark is given the form in which it will
     * be saved, so that a repeat can be recognised. */
    AUTO(Buffer) tidy = {0};
    text_add_tidy(&tidy, tap->remark);
    text_copy_cut(tap->remark, sizeof tap->remark, buffer_text(&tidy));
    secret_blot_out(tap->remark);
    return true;
}

static bool parse_action(Tap *tap, const char *kind, const char *value) {
    tap->wants_rematch = same_text(kind, "rematch");
    if (!tap->wants_rematch && !entry_kind_parse(kind, &tap->kind))
        return false;
    if (tap->kind == ENTRY_MOVE)
        return move_parse_exact(value, &tap->move);
    if (tap->kind == ENTRY_REMARK)
        return parse_remark(tap, value);
    if (tap->kind != ENTRY_PAUSE)
        return !value[0];
    int64_t days;
    if (!parse_number(value, MAX_LEAVE_DAYS, &days))
        return false;
    tap->span = days * DAY;
    return days > 0;
}

static bool parse_fields(Tap *tap) {
    char *last = strrchr(tap->proven, ','), kind[24];
    const char *rest = tap->proven;
    if (!last || strlen(last + 1) != PROOF_DIGITS)
        return false;
    COPY_TEXT(tap->proof.text, last + 1);
    *last = '\0';
    return scan_id(&rest, &tap->link) && scan_id(&rest, &tap->match) &&
           scan_counts(&rest, ",", &tap->shown) && scan_id(&rest, &tap->board) &&
           scan_id(&rest, &tap->nonce) && scan_until(&rest, ",", kind, sizeof kind) &&
           scan_text(&rest, ",") && parse_action(tap, kind, rest);
}

static bool parse_envelope(Tap *tap) {
    const char *cipher = tap->proven;
    tap->is_encrypted = scan_id(&cipher, &tap->link) && !strchr(cipher, ',');
    if (tap->is_encrypted)
        memmove(tap->proven, cipher, strlen(cipher) + 1);
    return tap->is_encrypted;
}

static bool fail_damaged(Error *error) {
    error_set(error, ERR_BAD_CODE, "the text from the link's page is cut short or damaged");
    return FAIL_HINT(error, "copy all of it, from [ to ]");
}

bool tap_parse(const char **cursor, Tap *tap, Error *error) {
    *tap = (Tap){0};
    return (unwrap(cursor, tap->proven) && (parse_envelope(tap) || parse_fields(tap))) ||
           fail_damaged(error);
}

bool tap_parse_fields(const char *fields, Tap *tap, Error *error) {
    *tap = (Tap){0};
    return (COPY_TEXT(tap->proven, fields) && parse_fields(tap)) || fail_damaged(error);
}

bool tap_is_genuine(const Tap *tap, const Id *secret) {
    return secret->text[0] && !tap->is_encrypted &&
           sodium_memcmp(secret_prove(secret, tap->proven).text, tap->proof.text, PROOF_DIGITS) ==
               0;
}

/* The game that the page showed */

static ShortId board_of(const Game *game) {
    return short_id(id_of(position_text(game_position(game)).text));
}

const char *tap_moment(const Game *game) {
    return formatted("%u,%u,%s", game->taken.of[WHITE], game->taken.of[BLACK], board_of(game).text);
}

bool tap_replay(const Tap *tap, const Match *log, Game *shown, Error *error) {
    EntryCounts all = match_counts(log);
    if (!counts_exceed(tap->shown, all)) {
        match_replay(log, tap->shown, shown);
        if (counts_equal(shown->taken, tap->shown) &&
            same_text(board_of(shown).text, tap->board.text))
            return true;
    }
    return FAIL(error, ERR_WRONG_PLY, "it was made on a board that the host's copy does not have");
}

static bool asks_for(const Tap *tap, const Entry *entry) {
    if (entry->kind != tap->kind)
        return false;
    if (tap->kind == ENTRY_MOVE)
        return move_equal(entry->move, tap->move);
    if (tap->kind == ENTRY_REMARK)
        return entry->text && same_text(entry->text, tap->remark);
    return tap->kind != ENTRY_PAUSE || entry->value - entry->time == tap->span;
}

bool tap_is_done(const Tap *tap, const Match *log, Side seat) {
    const Chain *chain = &log->chains[seat];
    for (unsigned i = tap->shown.of[seat]; i < chain->length; i++) {
        if (asks_for(tap, &chain->entries[i]))
            return true;
        if (tap->kind == ENTRY_MOVE && chain->entries[i].kind == ENTRY_MOVE)
            return false; /* the same move on a later board is another */
    }
    return false;
}

/* From a tap to entries */

/* What a guest would write for each kind of entry. */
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
    /* The messages of these two refusals speak of mail, so a tap gets the one below. */
    if (steps->is_refused && code != ERR_WRONG_PLY && code != ERR_NO_OFFER)
        return FAIL(error, code, "%s", steps->refusal.message);
    /* A written request may become another kind of entry than it names, but a tap must not. */
    if (steps->is_refused || steps->is_unclear || steps->count == 0 ||
        steps->entries[steps->count - 1].kind != tap->kind)
        return FAIL(error, ERR_WRONG_PLY, "the match had moved on since the page showed it");
    return true;
}
