#include "core/guest/keyword.h"

#include <string.h>
#include <strings.h>

#include "core/base/scan.h"
#include "core/guest/quote.h"
#include "core/rules/move_check.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

static const struct {
    const char *words;
    RequestKind kind;
    EntryKind entry;
} keywords[] = {
    {"accept", REQUEST_ACCEPT},
    {"decline", REQUEST_DECLINE},
    {"accept draw", REQUEST_ENTRY, ENTRY_DRAW_ACCEPT},
    {"draw accept", REQUEST_ENTRY, ENTRY_DRAW_ACCEPT},
    {"decline draw", REQUEST_ENTRY, ENTRY_DRAW_DECLINE},
    {"draw decline", REQUEST_ENTRY, ENTRY_DRAW_DECLINE},
    {"takeback", REQUEST_ENTRY, ENTRY_TAKEBACK_ASK},
    {"take back", REQUEST_ENTRY, ENTRY_TAKEBACK_ASK},
    {"takeback ask", REQUEST_ENTRY, ENTRY_TAKEBACK_ASK},
    {"accept takeback", REQUEST_ENTRY, ENTRY_TAKEBACK_ACCEPT},
    {"takeback accept", REQUEST_ENTRY, ENTRY_TAKEBACK_ACCEPT},
    {"decline takeback", REQUEST_ENTRY, ENTRY_TAKEBACK_DECLINE},
    {"takeback decline", REQUEST_ENTRY, ENTRY_TAKEBACK_DECLINE},
    {"pause", REQUEST_ENTRY, ENTRY_PAUSE},
    {"resume", REQUEST_ENTRY, ENTRY_RESUME},
    {"claim", REQUEST_ENTRY, ENTRY_CLAIM},
    {"resign", REQUEST_RESIGN},
    {"i resign", REQUEST_RESIGN},
    {"draw", REQUEST_DRAW},
    {"offer draw", REQUEST_DRAW},
    {"draw offer", REQUEST_DRAW},
    {"draw?", REQUEST_DRAW},
    {"board", REQUEST_BOARD},
    {"board?", REQUEST_BOARD},
    {"help?", REQUEST_HELP},
    {"help", REQUEST_HELP},
    {"stop", REQUEST_STOP},
    {"unsubscribe", REQUEST_STOP},
};

typedef struct {
    char text[sizeof((GuestRequest *)0)->words];
} Words;

enum { PLEASE = sizeof "please" - 1 };

static bool is_mark(char letter) {
    return strchr("*\"'().,;:! ", letter) || (letter & 0x80); /* emoji too */
}

static int padding_at(const char *at, const char *end) {
    return end - at >= PLEASE && strncasecmp(at, "please", PLEASE) == 0 ? PLEASE : is_mark(*at);
}

/* The first `length` bytes without the marks and the "please" that people put around them; empty if
 * too long. */
static Words trimmed(const char *text, size_t length) {
    const char *end = text + length;
    Words words = {""};
    while (text < end && padding_at(text, end))
        text += padding_at(text, end);
    while (end > text &&
           (is_mark(end[-1]) || (end - text > PLEASE && padding_at(end - PLEASE, end) == PLEASE)))
        end -= is_mark(end[-1]) ? 1 : PLEASE;
    if (end > text && (size_t)(end - text) < sizeof words.text)
        memcpy(words.text, text, (size_t)(end - text));
    return words;
}

static bool same_move(const char *a, const char *b, const Position *position) {
    Move first, second;
    return strcmp(a, b) == 0 ||
           (move_parse(a, position, &first, IGNORED) && move_parse(b, position, &second, IGNORED) &&
            move_equal(first, second));
}

static void note(GuestRequest *request, RequestKind kind, const Words *words,
                 const Position *position) {
    if (request->kind == REQUEST_NONE) {
        request->kind = kind;
        copy_text(request->words, sizeof request->words, words->text);
    } else if (kind != request->kind ||
               (kind == REQUEST_ENTRY && strcasecmp(request->words, words->text) != 0) ||
               (kind == REQUEST_MOVE && !same_move(request->words, words->text, position))) {
        copy_text(request->rival, sizeof request->rival, words->text);
    }
}

/* The length of a clause: up to a comma or the like, or a full stop or dash before a word. */
static size_t clause_length(const char *line) {
    size_t length = 0;
    while (line[length] && !strchr(",;!(", line[length]) && strncmp(line + length, ". ", 2) != 0 &&
           !(strncmp(line + length, " - ", 3) == 0 && !is_digit(line[length + 3]) &&
             !looks_like_move(line + length + 3)))
        length++;
    return length;
}

static const char *after_clause(const char *line) {
    line += clause_length(line);
    return line + strspn(line, " ,;.!-");
}

/* Notes the request that the line is or begins with, and returns the rest of the line. A move must
 * have a clause to itself, and most keywords the line: "stop, you are too good" is no request. */
static const char *read_line(GuestRequest *request, const char *line, const Position *position) {
    Words whole = trimmed(line, strlen(line)), clause = trimmed(line, clause_length(line));
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        bool is_whole = strcasecmp(whole.text, keywords[i].words) == 0;
        if (is_whole || (strcasecmp(clause.text, keywords[i].words) == 0 &&
                         strcmp(keywords[i].words, "i resign") == 0)) {
            request->entry = keywords[i].entry;
            note(request, keywords[i].kind, is_whole ? &whole : &clause, position);
            return is_whole ? "" : after_clause(line);
        }
    }
    bool is_whole = looks_like_move(whole.text);
    if (!is_whole && !looks_like_move(clause.text))
        return line;
    note(request, REQUEST_MOVE, is_whole ? &whole : &clause, position);
    return is_whole ? "" : after_clause(line);
}

static bool is_legal(const Words *words, const Position *position) {
    Move move;
    return move_parse(words->text, position, &move, IGNORED) && move_check(position, move, IGNORED);
}

/* "No, wait, 4/10" and "I meant 5" cast doubt on the move above them. "Your 2/8 was clever" does
 * not, since that is no legal move now; nor does "back in 5 days", whose number ends no clause. */
static void find_second_thoughts(GuestRequest *request, const Position *position) {
    for (const char *at = buffer_text(&request->remark); *at;
         at += strcspn(at, " "), at += strspn(at, " ")) {
        size_t length = 0;
        for (int count = 1; count <= 3 && at[length]; count++) {
            length += 1 + strcspn(at + length + 1, " ?");
            Words words = trimmed(at, length);
            bool ends_clause =
                at[length - 1] != ':' && (at[length] != ' ' || is_mark(at[length - 1]));
            if ((ends_clause || strpbrk(words.text, "/-> ")) && strpbrk(words.text, ASCII_DIGITS) &&
                is_legal(&words, position))
                note(request, REQUEST_MOVE, &words, position);
        }
    }
}

/* Moves past "Hi Alice," or "Alice," at the start of the reply. */
static const char *after_greeting(const char *line) {
    static const char *const greetings[] = {"hi", "hello", "hey", "dear", "hallo", "bonjour"};
    size_t length = clause_length(line);
    bool greets = strcmp(line + length, ",") == 0 && !looks_like_move(trimmed(line, length).text);
    for (size_t i = 0; i < COUNT_OF(greetings); i++) {
        const char *rest = line;
        greets |= scan_word(&rest, greetings[i]) && !is_letter(*rest);
    }
    return greets && length < 32 && strcspn(line, ASCII_DIGITS) >= length ? after_clause(line)
                                                                          : line;
}

bool guest_request_read(GuestRequest *request, char *text, const Position *position, Error *error) {
    Names lines = {0};
    Buffer *remark = &request->remark;
    bool ok = quote_strip(text, &(Original){"", ""}, &lines, error);
    for (size_t i = 0; ok && i < lines.count; i++) {
        const char *rest = read_line(request, lines.items[i], position);
        if (i == 0 && rest == lines.items[0])
            rest = read_line(request, after_greeting(rest), position);
        if (rest[0])
            buffer_printf(remark, "%s%s", remark->length ? " " : "", rest);
    }
    names_release(&lines);
    if (request->kind == REQUEST_MOVE)
        find_second_thoughts(request, position);
    if (remark->length > MAX_REMARK_BYTES) {
        buffer_truncate(remark, text_prefix(remark->data, MAX_REMARK_BYTES - strlen("...")));
        buffer_add(remark, "...");
    }
    return ok && buffer_check(remark, error);
}
