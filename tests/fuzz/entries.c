/* An opponent who signs whatever the input says. Each of its turns must be refused, or leave a
 * match that can be saved, loaded and played on. */
#include "tests/fuzz/fuzz.h"

#include <sodium.h>

#include "core/base/scan.h"
#include "core/protocol/code.h"
#include "core/protocol/merge.h"

enum { STEP_BYTES = 4, MAX_STEPS = 40 };

static Store stores[2];

static void start(StoredMatch files[2], unsigned terms) {
    static const char *const seeds[] = {"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
                                        "BAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"};
    Header header = {.kind = MATCH_REMOTE,
                     .players = {"a", "b"},
                     .host = terms & 1,
                     .auto_pass = terms & 2,
                     .clock = {(terms >> 2 & 1) * DAY, (terms & 12) == 12},
                     .leave_days = 3};
    Error error;
    assert(sodium_init() >= 0);
    assert(position_parse(terms & 16 ? "b...../wW..../....../b.....:w:1-0:0-1:b"
                                     : "....../....../w.b.../w.b...:w:2-2:0-0:-",
                          &header.start, &error));
    memset(header.nonce, '0', ID_SIZE - 1);
    for (Side seat = WHITE; seat <= BLACK; seat++)
        stores[seat].has_key =
            stores[seat].has_key || key_from_seed(&stores[seat].key, seeds[seat]);
    copy_text(header.host_key, KEY_TEXT_SIZE, stores[header.host].key.public.text);
    for (Side seat = WHITE; seat <= BLACK; seat++)
        assert(stored_start(&files[seat], &header, &error) &&
               stored_find_seats(&files[seat], &stores[seat], &error));
}

static Entry make_entry(const StoredMatch *file, Side seat, const uint8_t *step) {
    Entry entry = {.seat = seat, .kind = (EntryKind)(step[1] % ENTRY_KIND_COUNT)};
    Move moves[MAX_MOVES];
    int count = position_moves(game_position(&file->game), moves);
    entry.time = step[2] == UINT8_MAX ? TIME_MAX : step[2] * HOUR;
    entry.text = entry.kind == ENTRY_REMARK ? "hm" : NULL;
    if (entry.kind == ENTRY_MOVE)
        entry.move = count && step[3] < 200 ? moves[step[3] % count]
                                            : (Move){step[3] % 18 + 1, step[2] % OFF + 1};
    entry_complete(&file->game, &entry);
    if (entry_value_name(entry.kind) && step[3] > 127)
        entry.value = (step[3] - 128) * (entry.kind == ENTRY_PAUSE ? HOUR : 1);
    return entry;
}

/* Black writes past the rules, and says what it likes about what it has seen. */
static void forge(StoredMatch *file, const uint8_t *step) {
    Entry entry = make_entry(file, BLACK, step);
    EntryCounts has = match_counts(&file->match);
    unsigned hidden = step[0] >> 6;
    Error error;
    entry.number = has.of[BLACK] + 1;
    entry.seen = has.of[WHITE] > hidden ? has.of[WHITE] - hidden : 0;
    file->signatures[BLACK].key = stores[BLACK].key.public;
    assert(match_append(&file->match, &entry, &error));
    (void)chain_sign(&file->match, file->signatures, BLACK, match_counts(&file->match),
                     &stores[BLACK].key, &file->signatures[BLACK].signature, &error);
    match_replay(&file->match, match_counts(&file->match), &file->game);
}

static bool carry(StoredMatch files[2], Side sender) {
    Buffer code = {0}, letters = {0};
    Turn turn = {0};
    Error error;
    bool ok = true;
    if (turn_write_latest(&files[sender], &stores[sender], &code, &error)) {
        code_sift(&letters, code.data, code.length);
        ok = code_unwrap(&(const char *){letters.data}, &turn.bytes, &error) &&
             turn_parse(&turn, &error) &&
             merge_turn(&files[opponent(sender)], &stores[opponent(sender)], &turn, &error);
    }
    turn_release(&turn);
    buffer_release(&code);
    buffer_release(&letters);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static StoredMatch files[2];
    Error error;
    bool sound = true;
    start(files, length ? bytes[0] : 0);
    for (size_t at = 1; sound && at + STEP_BYTES <= length && at < (size_t)STEP_BYTES * MAX_STEPS;
         at += STEP_BYTES) {
        const uint8_t *step = bytes + at;
        if (step[0] & 1)
            forge(&files[BLACK], step);
        else
            (void)stored_act(&files[WHITE], &stores[WHITE], make_entry(&files[WHITE], WHITE, step),
                             &error);
        if (step[0] & 2)
            sound = carry(files, step[0] & 4 ? BLACK : WHITE);
    }
    if (sound && carry(files, BLACK)) {
        const Game *game = &files[WHITE].game;
        assert(game->clock.allowance[BLACK] >= 0 && game->clock.allowance[BLACK] <= 3 * DAY);
        assert(game->phase != PHASE_PLAYING ||
               stored_act(&files[WHITE], &stores[WHITE], (Entry){.kind = ENTRY_RESIGN}, &error));
        check_saved_form(&files[WHITE]);
    }
    stored_release(&files[WHITE]);
    stored_release(&files[BLACK]);
    return 0;
}
