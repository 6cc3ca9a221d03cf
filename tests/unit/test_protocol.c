/* Signatures, turns and merging between copies in memory, for players and for an observer. */
#include "tests/unit/support.h"

#include "core/base/scan.h"
#include "core/protocol/signed_match.h"
#include "tests/unit/player.h"

/* Alice invites, and plays White. Carol has the invitation too. */
static Player alice, bob, carol;
static Header header;
static Error error;

static int invite(void **state) {
    header = (Header){MATCH_REMOTE, {"alice", "bob"}, position_start(MAX_CHECKERS), .host = WHITE};
    copy_text(header.nonce, ID_SIZE, id_of("nonce").text);
    copy_text(header.host_key, KEY_TEXT_SIZE, key_of('A').public.text);
    assert_true(player_start(&alice, key_of('A'), &header, &error));
    assert_true(player_start(&bob, key_of('B'), &header, &error));
    assert_true(player_start(&carol, key_of('C'), &header, &error));
    return 0;
}

static int release(void **state) {
    signed_release(&alice.copy);
    signed_release(&bob.copy);
    signed_release(&carol.copy);
    return 0;
}

static void act(Player *player, EntryKind kind, const char *move) {
    Entry entry = {.kind = kind, .move = move ? move_of(move) : MOVE_PASS};
    assert_true(player_act(player, entry, &error));
}

/* A turn that is refused must leave the copy as it was. */
static bool carry(const Player *from, TurnScope scope, Player *to) {
    Buffer code = {0}, before = {0}, after = {0};
    assert_true(player_write(from, scope, &code, &error));
    match_json_format(&to->copy, &before);
    bool taken = player_take(to, &code, &error);
    match_json_format(&to->copy, &after);
    if (!taken)
        assert_string_equal(after.data, before.data);
    buffer_release(&code);
    buffer_release(&before);
    buffer_release(&after);
    return taken;
}

static void play(Player *from, EntryKind kind, const char *move, Player *to) {
    act(from, kind, move);
    assert_true(carry(from, TURN_LATEST, to));
}

static void assert_refused(const Player *from, TurnScope scope, Player *to, ErrorCode code,
                           bool lasting) {
    assert_false(carry(from, scope, to));
    assert_string_equal(error_name(error.code), error_name(code));
    assert_int_equal(to->result.lasting, lasting);
}

static void roles_follow_the_keys(void **state) {
    assert_int_equal(alice.role, ROLE_WHITE);
    assert_int_equal(carol.role, ROLE_BLACK);
    play(&bob, ENTRY_ACCEPT, NULL, &alice);
    assert_int_equal(signed_role(&alice.copy, &bob.key.public), ROLE_BLACK);
    assert_int_equal(signed_role(&alice.copy, &carol.key.public), ROLE_OBSERVER);
    assert_int_equal(signed_role(&alice.copy, &(KeyText){""}), ROLE_OBSERVER);
}

static void a_merge_reports_growth_receipts_and_the_first_reply_route(void **state) {
    play(&bob, ENTRY_ACCEPT, NULL, &alice);
    assert_int_equal(alice.result.before.of[BLACK], 0);
    assert_true(alice.has_reply);
    assert_true(carry(&bob, TURN_LATEST, &alice));
    assert_true(counts_equal(alice.result.before, match_counts(&alice.copy.log)));
    assert_false(alice.has_reply);
    play(&alice, ENTRY_MOVE, "bar/3", &bob);
    assert_int_equal(alice.confirmed, 0);
    assert_true(carry(&bob, (TurnScope){TURN_RECEIPT}, &alice));
    assert_int_equal(alice.confirmed, 1);
}

static void an_observer_follows_both_players(void **state) {
    carol.role = ROLE_OBSERVER;
    play(&bob, ENTRY_ACCEPT, NULL, &alice);
    play(&alice, ENTRY_MOVE, "bar/3", &bob);
    assert_refused(&alice, TURN_LATEST, &carol, ERR_MISSING_TURN, false);
    assert_true(carry(&alice, (TurnScope){TURN_WHOLE}, &carol));
    play(&bob, ENTRY_MOVE, "bar/4", &carol);
    assert_int_equal(carol.copy.game.ply, 2);
    assert_int_equal(carol.confirmed, 0);
    assert_false(carol.has_reply);
    assert_true(chain_verify(&carol.copy, NOBODY, match_counts(&bob.copy.log), &error));
}

static void an_observer_takes_no_forgery(void **state) {
    carol.role = ROLE_OBSERVER;
    alice.key = carol.key;
    act(&alice, ENTRY_DECLINE, NULL);
    assert_refused(&alice, TURN_LATEST, &carol, ERR_FORGED, false);
}

static void only_the_hosts_word_tells_a_latecomer_so_for_good(void **state) {
    play(&bob, ENTRY_ACCEPT, NULL, &alice);
    assert_false(
        merge_copy(&carol.copy, carol.role, &carol.key.public, &alice.copy, &carol.result, &error));
    assert_int_equal(error.code, ERR_SEAT_TAKEN);
    act(&carol, ENTRY_ACCEPT, NULL);
    assert_refused(&carol, TURN_LATEST, &alice, ERR_SEAT_TAKEN, false);
    assert_refused(&carol, TURN_LATEST, &bob, ERR_SEAT_TAKEN, false);
    assert_refused(&alice, TURN_LATEST, &carol, ERR_SEAT_TAKEN, true);
}

static void an_illegal_entry_is_refused_although_it_is_signed(void **state) {
    Entry entry = {BLACK, 2, .kind = ENTRY_MOVE, .move = move_of("bar/3")};
    act(&bob, ENTRY_ACCEPT, NULL);
    assert_true(match_append(&bob.copy.log, &entry, &error));
    signed_sign_chain(&bob.copy, BLACK, &bob.key);
    assert_refused(&bob, TURN_LATEST, &alice, ERR_ILLEGAL_ENTRY, false);
}

static void an_old_copy_is_behind_and_forks_if_it_plays_on(void **state) {
    Player *backup = &carol;
    signed_release(&backup->copy);
    assert_true(player_start(backup, alice.key, &header, &error));
    play(&bob, ENTRY_ACCEPT, NULL, &alice);
    assert_true(carry(&bob, TURN_LATEST, backup));
    play(&alice, ENTRY_MOVE, "bar/3", &bob);
    assert_refused(&bob, (TurnScope){TURN_RECEIPT}, backup, ERR_BEHIND, true);
    act(backup, ENTRY_MOVE, "bar/4");
    assert_refused(backup, TURN_LATEST, &bob, ERR_FORKED, true);
    assert_true(counts_equal(bob.result.common, (EntryCounts){{0, 1}}));
}

#define INVITED(test) cmocka_unit_test_setup_teardown(test, invite, release)

int main(void) {
    const struct CMUnitTest tests[] = {
        INVITED(roles_follow_the_keys),
        INVITED(a_merge_reports_growth_receipts_and_the_first_reply_route),
        INVITED(an_observer_follows_both_players),
        INVITED(an_observer_takes_no_forgery),
        INVITED(only_the_hosts_word_tells_a_latecomer_so_for_good),
        INVITED(an_illegal_entry_is_refused_although_it_is_signed),
        INVITED(an_old_copy_is_behind_and_forks_if_it_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
