/* What a guest's words come to. tests/cases/replies/README.md describes the cases. */
#include "tests/unit/support.h"

#include "core/base/scan.h"
#include "core/guest/reply.h"
#include "core/text/text.h"

static void take(Game *game, Side seat, EntryKind kind, const char *move) {
    Entry entry = {seat, game->taken.of[seat] + 1, game->taken.of[opponent(seat)], .kind = kind};
    entry.move = move ? move_of(move) : MOVE_PASS;
    entry_complete(game, &entry);
    assert_true(game_take(game, &entry));
}

static const char *const states[] = {"invited", "waiting", "single", "move", "draw", "takeback"};

static Game game_in(const char *state) {
    Header header = {.kind = MATCH_GUEST, .host = BLACK, .leave_days = 21};
    int stage = find_word(state, states, COUNT_OF(states));
    Game game;
    assert_true(stage >= 0);
    header.start = position_start(MAX_CHECKERS);
    game_start(&game, &header);
    if (stage >= 1) {
        take(&game, WHITE, ENTRY_ACCEPT, NULL);
        take(&game, WHITE, ENTRY_MOVE, "bar/3");
    }
    if (stage >= 2)
        take(&game, BLACK, ENTRY_MOVE, "bar/1");
    if (stage >= 3) {
        take(&game, WHITE, ENTRY_MOVE, "bar/2");
        take(&game, BLACK, ENTRY_MOVE, "1/12");
    }
    if (stage >= 4)
        take(&game, BLACK, stage == 4 ? ENTRY_DRAW_OFFER : ENTRY_TAKEBACK_ASK, NULL);
    return game;
}

typedef struct {
    char acts[80]; /* "3/9+draw-offer", or "nothing" */
    char question[QUESTION_SIZE];
    char remark[MAX_REMARK_BYTES + 1];
    char words[QUESTION_SIZE]; /* for either of the first two */
} Result;

static void list_acts(Result *result, const GuestRequest *request, const Steps *steps) {
    const char *acts = "";
    for (const Entry *entry = steps->entries; entry < steps->entries + steps->count; entry++)
        acts = formatted("%s+%s", acts,
                         entry->kind == ENTRY_MOVE ? move_text(entry->move).text
                                                   : entry_kind_name(entry->kind));
    if (request->wish == WISH_STOP)
        acts = formatted("%s+stop", acts);
    if (acts[0])
        assert_true(copy_text(result->acts, sizeof result->acts, acts + 1));
}

static Result read_in(const Game *game, const char *typed) {
    ReplyContext context = {game, {"Ann", "ann@game.test"}, "ben"};
    Result result = {"nothing"};
    GuestReply reply = reply_read(typed, &context);
    Steps steps;
    request_steps(
        &reply.request,
        &(Occasion){opponent(game->host), game, game, .date = reply.request.date[0] ? DAY : 0},
        &steps);
    if (certainty_allows(reply.certainty, &steps))
        list_acts(&result, &reply.request, &steps);
    else if (!steps.is_refused)
        copy_text(result.question, QUESTION_SIZE, steps.words);
    copy_text(result.words, QUESTION_SIZE, steps.words);
    assert_true(copy_text(result.remark, sizeof result.remark, reply.remark));
    return result;
}

static void check_case(const cJSON *item) {
    Game game = game_in(json_string(item, "state"));
    Result result = read_in(&game, json_string(item, "reply"));
    if (!strstr(formatted("|%s|", json_string(item, "expect")), formatted("|%s|", result.acts)))
        fail_msg("'%s' gave %s", json_string(item, "reply"), result.acts);
    if (!result.words[0])
        return;
    /* A question is kept as its words, and a "yes" has them read. */
    Result confirmed = read_in(&game, result.words);
    assert_string_equal(confirmed.words, result.words);
    assert_string_not_equal(confirmed.acts, "nothing");
}

static void typed_replies_do_what_they_mean(void **state) {
    assert_int_equal(each_case("replies/typed.jsonl", check_case), 185);
    assert_true(each_case("replies/more.jsonl", check_case) > 200);
}

static void the_likeliest_meaning_is_asked_about(void **state) {
    static const char *const cases[][3] = {
        {"move", "Muevo de 3 a 9", "play 3/9"},
        {"move", "three to nine", "play 3/9"},
        {"move", "3/9\nSee you at 6.", "play 3/9"},
        {"move", "3/9\nI almost played 2/7", "play 3/9"},
        {"move", "not 3/9, I meant 2/7", "play 2/7"},
        {"move", "3/9\nSorry, to 10 I mean", "play 3/10"},
        {"move", "No draw for me, I shall play 3/9", "play 3/9"},
        {"single", "9", "play 3/9"},
        {"move", "Ich gebe auf", "resign"},
        {"move", "I need a pause of 10 days", "pause for 10 days"},
        {"move", "pause until 3/9", "pause until further notice"},
        {"move", "Hi Ann\n--\nsorry for the delay\n3/9", "play 3/9"},
        {"move", "Remove me from this list", "stop these mails"},
        {"draw", "Draw?\nNot while I am ahead.", "decline the draw"},
        {"draw", "Yes, 3/9", "play 3/9"},
        {"takeback", "takeback", "accept the takeback"},
        {"invited", "Yes, though I am a beginner", "accept the invitation"},
        {"move", "Back in 5 days", ""},
        {"move", "We had 6 guests for dinner and I forgot about the game", ""},
        {"move", "More tomorrow.\n\nBen\n6, Orchard Way\nUnsubscribe", ""},
        {"waiting", "Je joue 3/9", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Game game = game_in(cases[i][0]);
        Result result = read_in(&game, cases[i][1]);
        if (strcmp(result.acts, "nothing") != 0 || strcmp(result.question, cases[i][2]) != 0)
            fail_msg("'%s' gave %s, and asked '%s'", cases[i][1], result.acts, result.question);
    }
}

static void what_is_said_beside_a_request_is_the_remark(void **state) {
    static const char *const cases[][2] = {
        {"5, your turn", "your turn"},
        {"3/9 good luck", "good luck"},
        {"Hi Ann,\n\n*3/9* please", ""},
        {"My move:\n3/9", ""},
        {"Sorry for the wait!\n3/9\nZoë’s flat is 90 m² big…",
         "Sorry for the wait! Zoë’s flat is 90 m² big…"},
        {"I resign. Good game!", "Good game!"},
        {"3/9\n\nCheers,\nBen Jones\n6, Orchard Way\n\nPS love to all", "PS love to all"},
        {"3/9\nCheers\nand give my love to the cat", "and give my love to the cat"},
        {"3/9\n\nThis mail is confidential.\nPlease ignore it.", ""},
        {"\u200E3/9\n\nVon meinem iPhone gesendet", ""},
        {"My iPhone is broken", "My iPhone is broken"},
        {"Je joue 3/9", "Je joue 3/9"},
        {"3/9\n-- \nBen\nhead of it all\n\nPS ring me", "PS ring me"},
        {"3/9 and I resign", "3/9 and I resign"},
        {"3/9?", ""},
    };
    Game game = game_in("move");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(read_in(&game, cases[i][0]).remark, cases[i][1]);
}

#define ANY(seed, list) (list)[random_below(seed, COUNT_OF(list))]

/* Each act of `more` is among those of `plain`. */
static bool acts_no_more(const Result *plain, const Result *more) {
    char act[24];
    for (const char *at = more->acts; scan_until(&at, "+", act, sizeof act); scan_text(&at, "+"))
        if (strcmp(act, "nothing") != 0 &&
            !strstr(formatted("+%s+", plain->acts), formatted("+%s+", act)))
            return false;
    return true;
}

static void unknown_words_never_make_a_reply_act_more(void **state) {
    static const char *const pieces[] = {
        "3/9",    "2/7",          "3/9",  "bar/4",    "5",       "9",        "20",
        "yes",    "no",           "ok",   "accept",   "decline", "draw",     "draw?",
        "resign", "I resign",     "stop", "takeback", "pause",   "10 days",  "help",
        "Hi",     "Ann",          "Ben",  "thanks",   "Regards", "I choose", "I offer a",
        "please", "lol",          "?",    "oops",     "not",     "PS",       "I'm in",
        "10:30",  "confidential", "🚫",    "--",       "until"};
    static const char *const joints[] = {" ", " ", ", ", ". ", "\n", "\n", "\n\n"};
    static const char *const unknown[] = {"blorp", "Zagnut", "вряд", "ではない", "لن", "€", "🤷"};
    uint64_t seed = 12;
    unsigned acted = 0;
    for (int round = 0; round < 16000; round++) {
        Game game = game_in(ANY(&seed, states));
        const char *plain = "", *more = "";
        for (unsigned left = 1 + random_below(&seed, 4); left > 0; left--) {
            const char *piece = ANY(&seed, pieces), *joint = ANY(&seed, joints);
            unsigned place = random_below(&seed, 6);
            const char *word = formatted(place == 0 ? "%s " : " %s", ANY(&seed, unknown));
            plain = formatted("%s%s%s", plain, piece, joint);
            more = formatted("%s%s%s%s%s", more, place == 0 ? word : "", piece,
                             place == 1 ? word : "", joint);
        }
        Result before = read_in(&game, plain), after = read_in(&game, more);
        if (!acts_no_more(&before, &after))
            fail_msg("round %d: '%s' gave %s, but '%s' gave %s", round, plain, before.acts, more,
                     after.acts);
        acted += strcmp(after.acts, "nothing") != 0 && strcmp(plain, more) != 0;
    }
    assert_true(acted > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_replies_do_what_they_mean),
        cmocka_unit_test(the_likeliest_meaning_is_asked_about),
        cmocka_unit_test(what_is_said_beside_a_request_is_the_remark),
        cmocka_unit_test(unknown_words_never_make_a_reply_act_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
