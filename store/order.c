#include "store/order.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/notation.h"
#include "core/referee.h"
#include "core/scan.h"
#include "store/quote.h"
#include "store/text.h"

static const struct {
    const char *words;
    OrderKind kind;
    EntryKind entry;
} keywords[] = {
    {"accept", ORDER_ACCEPT},
    {"decline", ORDER_DECLINE},
    {"accept draw", ORDER_ENTRY, ENTRY_DRAW_ACCEPT},
    {"draw accept", ORDER_ENTRY, ENTRY_DRAW_ACCEPT},
    {"decline draw", ORDER_ENTRY, ENTRY_DRAW_DECLINE},
    {"draw decline", ORDER_ENTRY, ENTRY_DRAW_DECLINE},
    {"takeback", ORDER_ENTRY, ENTRY_TAKEBACK_ASK},
    {"take back", ORDER_ENTRY, ENTRY_TAKEBACK_ASK},
    {"takeback ask", ORDER_ENTRY, ENTRY_TAKEBACK_ASK},
    {"accept takeback", ORDER_ENTRY, ENTRY_TAKEBACK_ACCEPT},
    {"takeback accept", ORDER_ENTRY, ENTRY_TAKEBACK_ACCEPT},
    {"decline takeback", ORDER_ENTRY, ENTRY_TAKEBACK_DECLINE},
    {"takeback decline", ORDER_ENTRY, ENTRY_TAKEBACK_DECLINE},
    {"pause", ORDER_ENTRY, ENTRY_PAUSE},
    {"resume", ORDER_ENTRY, ENTRY_RESUME},
    {"claim", ORDER_ENTRY, ENTRY_CLAIM},
    {"resign", ORDER_RESIGN},
    {"i resign", ORDER_RESIGN},
    {"draw", ORDER_DRAW},
    {"offer draw", ORDER_DRAW},
    {"draw offer", ORDER_DRAW},
    {"board", ORDER_BOARD},
    {"help", ORDER_HELP},
    {"stop", ORDER_STOP},
    {"unsubscribe", ORDER_STOP},
};

typedef struct {
    char text[sizeof((Order *)0)->words];
} Words;

/* The first `length` bytes without the marks that people put around them; empty if too long. */
static Words trimmed(const char *text, size_t length) {
    Words words = {""};
    for (; length > 0 && strchr("*\"'(", *text); length--)
        text++;
    while (length > 0 && strchr("*\"').,;:! ", text[length - 1]))
        length--;
    if (length < sizeof words.text)
        memcpy(words.text, text, length);
    return words;
}

static bool same_move(const char *a, const char *b, const Position *position) {
    Move first, second;
    Error ignored;
    return strcmp(a, b) == 0 ||
           (move_parse(a, position, &first, &ignored) &&
            move_parse(b, position, &second, &ignored) && move_equal(first, second));
}

static void note(Order *order, OrderKind kind, const Words *words, const Position *position) {
    if (order->kind == ORDER_NONE) {
        order->kind = kind;
        copy_text(order->words, sizeof order->words, words->text);
    } else if (kind != order->kind ||
               (kind == ORDER_ENTRY && strcasecmp(order->words, words->text) != 0) ||
               (kind == ORDER_MOVE && !same_move(order->words, words->text, position))) {
        copy_text(order->rival, sizeof order->rival, words->text);
    }
}

/* The length of a clause: up to a comma or the like, or a full stop or dash between words. */
static size_t clause_length(const char *line) {
    size_t length = 0;
    while (line[length] && !strchr(",;!(", line[length]) && strncmp(line + length, ". ", 2) != 0)
        length++;
    return length;
}

/* "3/9" or "bar-2", which cannot be the start of a sentence as "3" or "off" can. */
static bool is_joined_move(const Words *word) {
    return strpbrk(word->text, "/->") && looks_like_move(word->text);
}

/* Notes the order that the line is or begins with, and returns the rest of the line. A keyword
 * must have the line to itself: "stop, you are too good" is no order. */
static const char *read_line(Order *order, const char *line, const Position *position) {
    Words whole = trimmed(line, strlen(line));
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcasecmp(whole.text, keywords[i].words) == 0) {
            order->entry = keywords[i].entry;
            note(order, keywords[i].kind, &whole, position);
            return "";
        }
    size_t length = looks_like_move(whole.text) ? strlen(line) : clause_length(line);
    Words start = trimmed(line, length);
    if (!looks_like_move(start.text) || (line[length] && !strpbrk(start.text, "/-> "))) {
        length = strcspn(line, " ");
        start = trimmed(line, length);
        if (!is_joined_move(&start))
            return line;
    }
    note(order, ORDER_MOVE, &start, position);
    return line + length + strspn(line + length, " ,;.!-");
}

static bool is_legal(const Words *words, const Position *position) {
    Move move;
    Error ignored;
    return move_parse(words->text, position, &move, &ignored) &&
           referee_allows(position, move, &ignored);
}

/* "No, wait, 4/10" casts doubt on the move above it; "your 2/8 was clever" does not. */
static void find_second_thoughts(Order *order, const Position *position) {
    for (const char *at = buffer_text(&order->remark); *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ?");
        Words word = trimmed(at, length);
        if (is_joined_move(&word) && is_legal(&word, position))
            note(order, ORDER_MOVE, &word, position);
        at += length ? length : 1;
    }
}

static bool is_greeting(const char *line) {
    static const char *const greetings[] = {"hi", "hello", "hey", "dear", "hallo", "bonjour"};
    bool brief = strlen(line) < 32;
    for (size_t i = 0; i < COUNT_OF(greetings); i++) {
        const char *rest = line;
        if (brief && scan_word(&rest, greetings[i]) && !is_letter(*rest))
            return !strpbrk(rest, ASCII_DIGITS);
    }
    return brief && line[strlen(line) - 1] == ',';
}

bool order_read(Order *order, char *text, const Position *position, Error *error) {
    Names lines = {0};
    Buffer *remark = &order->remark;
    bool ok = quote_strip(text, &lines, error);
    for (size_t i = 0; ok && i < lines.count; i++) {
        const char *rest = read_line(order, lines.items[i], position);
        if (rest[0] && !(i == 0 && rest == lines.items[0] && is_greeting(rest)))
            buffer_printf(remark, "%s%s", remark->length ? " " : "", rest);
    }
    names_release(&lines);
    if (order->kind == ORDER_MOVE)
        find_second_thoughts(order, position);
    if (remark->length > MAX_REMARK_BYTES) {
        buffer_truncate(remark, text_prefix(remark->data, MAX_REMARK_BYTES - strlen("...")));
        buffer_add(remark, "...");
    }
    return ok && buffer_check(remark, error);
}

void order_release(Order *order) {
    buffer_release(&order->remark);
}
