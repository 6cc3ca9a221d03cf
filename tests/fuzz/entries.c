/* An opponent who signs whatever the input says. Each of its turns must be refused, or leave a
 * match that can be saved, loaded and played on. */
#include "tests/fuzz/fuzz.h"

#include "core/base/scan.h"
#include "core/protocol/privacy.h"
#include "tests/unit/player.h"

enum { STEP_BYTES = 4, MAX_STEPS = 40 };

static void start(Player players[2], unsigned terms) {
    static Key keys[2];
    Header header = {.kind = MATCH_REMOTE,
                     .players = {"a", "b"},
                     .host = terms & 1,
                     .auto_pass = terms & 2,
                     .clock = {(terms >> 2 & 1) * DAY, (terms & 12) == 12},
                     .leave_days = 3};
    Error error;
    assert(position_parse(terms & 16 ? "b...../wW..../....../b.....:w:1-0:0-1:b"
                                     : "....../....../w.b.../w.b...:w:2-2:0-0:-",
                          &header.start, &error));
    memset(header.nonce, '0', ID_SIZE - 1);
    if (!keys[WHITE].public.text[0]) {
        keys[WHITE] = key_of('A');
        keys[BLACK] = key_of('B');
    }
    copy_text(header.host_key, KEY_TEXT_SIZE, keys[header.host].public.text);
    FOR_EACH_SIDE (seat)
        assert(player_start(&players[seat], keys[seat], &header, &error));
}

static Entry make_entry(const SignedMatch *copy, Side seat, const uint8_t *step) {
    Entry entry = {.seat = seat, .kind = (EntryKind)(step[1] % ENTRY_KIND_COUNT)};
    Move moves[MAX_MOVES];
    int count = position_moves(game_position(&copy->game), moves);
    entry.time = step[2] == UINT8_MAX ? TIME_MAX : step[2] * HOUR;
    entry.text = entry.kind == ENTRY_REMARK ? "hm" : NULL;
    if (entry.kind == ENTRY_MOVE)
        entry.move = count && step[3] < 200 ? moves[step[3] % count]
                                            : (Move){step[3] % 18 + 1, step[2] % OFF + 1};
    entry_complete(&copy->game, &entry);
    if (entry_value_name(entry.kind) && step[3] > 127)
        entry.value = (step[3] - 128) * (entry.kind == ENTRY_PAUSE ? HOUR : 1);
    return entry;
}

/* Black writes past the rules, and says what it likes about what it has seen. */
static void forge(Player *black, const uint8_t *step) {
    SignedMatch *copy = &black->copy;
    Entry entry = make_entry(copy, BLACK, step);
    EntryCounts has = match_counts(&copy->log);
    unsigned hidden = step[0] >> 6;
    Error error;
    entry.number = has.of[BLACK] + 1;
    entry.seen = has.of[WHITE] > hidden ? has.of[WHITE] - hidden : 0;
    if (step[0] & 8) /* anything at all, even under the right key */
        entry.cipher = pair_encrypt(copy, &black->key, formatted("%.3s", (const char *)step + 1));
    assert(match_append(&copy->log, &entry, &error));
    if (step[0] & 16 && entry.text && !entry.cipher)
        assert(remark_encrypt_last(copy, BLACK, &black->key, &error));
    signed_sign_chain(copy, BLACK, &black->key);
    match_replay(&copy->log, match_counts(&copy->log), &copy->game);
}

static bool carry(Player players[2], Side sender) {
    Buffer code = {0};
    Error error;
    bool ok = !player_write(&players[sender], TURN_LATEST, &code, &error) ||
              player_take(&players[opponent(sender)], &code, &error);
    buffer_release(&code);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    STRING_SCOPE;
    static Player players[2];
    Error error;
    bool sound = true;
    start(players, length ? bytes[0] : 0);
    for (size_t at = 1; sound && at + STEP_BYTES <= length && at < (size_t)STEP_BYTES * MAX_STEPS;
         at += STEP_BYTES) {
        const uint8_t *step = bytes + at;
        if (step[0] & 1)
            forge(&players[BLACK], step);
        else
            (void)player_act(&players[WHITE], make_entry(&players[WHITE].copy, WHITE, step),
                             &error);
        if (step[0] & 2)
            sound = carry(players, step[0] & 4 ? BLACK : WHITE);
    }
    if (sound && carry(players, BLACK)) {
        const Game *game = &players[WHITE].copy.game;
        assert(game->clock.allowance[BLACK] >= 0 && game->clock.allowance[BLACK] <= 3 * DAY);
        assert(game->phase != PHASE_PLAYING ||
               player_act(&players[WHITE], (Entry){.kind = ENTRY_RESIGN}, &error));
        remarks_decrypt(&players[WHITE].copy, (EntryCounts){0}, &players[WHITE].key);
        assert(remarks_verify(&players[WHITE].copy, &players[WHITE].key, &error));
        check_saved_form(&players[WHITE].copy);
    }
    signed_release(&players[WHITE].copy);
    signed_release(&players[BLACK].copy);
    return 0;
}
