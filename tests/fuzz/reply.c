#include "tests/fuzz/fuzz.h"

#include "core/guest/reply.h"
#include "core/guest/token.h"

#define OPENING "ann played bar/1. ben (White) to move."

/* The guest is to move, with a checker on 3, and a draw is on offer. */
static Game guests_turn(void) {
    const Entry entries[] = {
        {WHITE, 1, 0, .kind = ENTRY_ACCEPT},
        {WHITE, 2, 0, .kind = ENTRY_MOVE, .move = {BAR, 3}},
        {BLACK, 1, 2, .kind = ENTRY_MOVE, .move = {BAR, 1}},
        {BLACK, 2, 2, .kind = ENTRY_DRAW_OFFER},
    };
    return guest_game(entries, COUNT_OF(entries));
}

static GuestRequest read_steps(const char *text, Steps *steps) {
    char opening[] = OPENING, *openings[] = {opening};
    Game game = guests_turn();
    ReplyContext context = {&game,
                            {"ann", "ann@game.test", {openings, 1}},
                            "ben",
                            .answers_question = strlen(text) % 2};
    GuestReply reply = reply_read(text, &context);
    Error error;
    assert(!reply.remark[0] || remark_check(reply.remark, &error));
    assert(!reply.text[0] || remark_check(reply.text, &error));
    request_steps(
        &reply.request,
        &(Occasion){opponent(game.host), &game, &game, .date = reply.request.date[0] ? DAY : 0},
        steps);
    return reply.request;
}

/* Whatever the host writes, a quote of it asks for nothing. */
static void check_quoted(const char *text, const char *mark) {
    Buffer quoted = {0};
    Steps steps;
    buffer_printf(&quoted, "%s" OPENING "\n%s", mark, mark);
    for (const char *at = text; *at; at++)
        buffer_printf(&quoted, "%c%s", *at, *at == '\n' ? mark : "");
    buffer_printf(&quoted, "\n\n%s" QUOTE_END_LINE "\n", mark);
    GuestRequest request = read_steps(quoted.data, &steps);
    assert(request_is_empty(&request));
    buffer_release(&quoted);
}

static void check(Buffer *text) {
    Token token;
    Steps steps, again;
    if (token_find(text->data, &token))
        assert(strstr(text->data, token.whole.text));
    check_quoted(text->data, "> ");
    check_quoted(text->data, "");
    read_steps(text->data, &steps);
    read_steps(steps.words, &again);
    assert(strcmp(steps.words, again.words) == 0);
}

FUZZ_TEXT(check)
