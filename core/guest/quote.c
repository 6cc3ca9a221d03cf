#include "core/guest/quote.h"

#include "core/base/scan.h"
#include "core/guest/token.h"
#include "core/text/decode.h"
#include "core/text/plain.h"
#include "core/text/text.h"

#define RULE "----"

bool line_is_quoted(const char *line) {
    return line[0] == '>' || line[0] == '|';
}

bool line_is_rule(const char *line) {
    return strspn(line, "-_=") >= strlen(RULE);
}

bool line_is_signature_mark(const char *line) {
    return strcmp(line, "--") == 0 || strcmp(line, "- --") == 0 ||
           strcmp(line, "-----BEGIN PGP SIGNATURE-----") == 0;
}

static bool is_tag(const char *line) {
    return line[0] == '[' && line[strlen(line) - 1] == ']';
}

/* Each of these two is known by a word from both of its lists, in any of many languages. */

static bool is_banner(const char *line) {
    return text_find_any(line, "aka.ms/LearnAboutSender") ||
           (text_find_any(line, "extern|estern|from outside|outside of|outside the|outside your|"
                                "außerhalb|extérieur|外部|社外|нешн") &&
            (is_tag(line) ||
             text_find_any(line, "mail|message|sender|caution|warning|achtung|nachricht|"
                                 "courriel|correo|メール|邮件|исьмо")) &&
            !strpbrk(line, ASCII_DIGITS));
}

/* Where "Sent from my phone" begins, or NULL. Some programs put it on the writer's last line. */
static const char *find_advertisement(const char *line) {
    enum { LONGEST = 100 };
    const char *verb = text_find_any(
        line, "sent from|sent via|sent with|sent using|get outlook|aka.ms/|von "
              "meinem|gesendet|provenance|envoyé|"
              "enviad|inviat|verzonden|verstuurd|skickat|sendt|wysłan|odesl|lähetetty|gönderildi|"
              "тправлено|送信|发自|发送|傳送|보냄");
    const char *make = text_find_any(
        line, "iphone|ipad|android|galaxy|samsung|blackberry|huawei|xperia|smartphone|windows|"
              "outlook|yahoo|gmail|proton|gmx|web.de|mail.ru|mobil|from my phone");
    if (!verb || strcspn(line, "<") > LONGEST)
        return NULL;
    if (!make)
        return strncmp(line, "Sent from ", strlen("Sent from ")) == 0 ? line : NULL;
    bool follows_a_number = line + strcspn(line, ASCII_DIGITS) < (make < verb ? make : verb);
    bool begins_a_sentence = verb < make && *verb >= 'A' && *verb <= 'Z';
    return follows_a_number || begins_a_sentence ? verb : line;
}

/* Some programs mark a quote with its author's initials, as in "AB> ". */
static const char *skip_initials(const char *line) {
    enum { LONGEST = 10 };
    size_t length = strspn(line, ASCII_LETTERS);
    bool is_mark = length <= LONGEST && line[length] == '>' && strchr(" >", line[length + 1]);
    return is_mark && !scan_word(&(const char *){line}, "bar") ? line + length : line;
}

static void add_line(Names *lines, const char *line, size_t length) {
    while (length > 0 && line[length - 1] == ' ')
        length--;
    bool after_gap = lines->count == 0 || !lines->items[lines->count - 1][0];
    if (!((length == 0 && after_gap)))
        names_add(lines, formatted("%.*s", (int)length, line));
}

static void add_unquoted(Names *lines, const char *line) {
    const char *rule = line_is_rule(line) ? NULL : strstr(line, RULE);
    add_line(lines, line, rule ? (size_t)(rule - line) : strlen(line));
    char *added = lines->count > 0 ? lines->items[lines->count - 1] : NULL;
    const char *advertisement = added && line[0] ? find_advertisement(added) : NULL;
    if (advertisement)
        added[advertisement - added] = '\0';
    if (rule)
        add_line(lines, rule, strlen(rule));
}

static void tidy(Buffer *out, char *line) {
    char *kept = line;
    for (const char *at = line; *at;) {
        const char *start = at;
        if (character_is_invisible(text_next(&at)))
            continue;
        memmove(kept, start, (size_t)(at - start));
        kept += at - start;
    }
    *kept = '\0';
    buffer_truncate(out, 0);
    text_add_tidy(out, line);
}

typedef enum { IN_TEXT, IN_BANNER, IN_ARMOUR } Place;

/* Whether the line stands above the writer's text. What does so lasts for its paragraph. */
static bool is_above_text(const char *line, Place *place) {
    if (strcmp(line, "-----BEGIN PGP SIGNED MESSAGE-----") == 0)
        *place = IN_ARMOUR;
    else if (is_banner(line))
        *place = is_tag(line) ? IN_TEXT : IN_BANNER;
    else if (!line[0] || (*place == IN_BANNER && strpbrk(line, ASCII_DIGITS)))
        *place = IN_TEXT;
    return *place != IN_TEXT || is_banner(line);
}

bool boilerplate_strip(char *text, Names *lines) {
    AUTO(Buffer) tidied = {0};
    Place place = IN_TEXT;
    bool ok = true;
    for (char *raw; ok && (raw = text_next_line(&text));) {
        tidy(&tidied, raw);
        const char *line = skip_initials(buffer_text(&tidied));

        if (line_is_quoted(line)) {
            add_line(lines, line, strlen(line));
            ok = true;
        } else if (lines->count > 0 || !is_above_text(line, &place)) {
            add_unquoted(lines, line);
            ok = true;
        }
    }
    return ok;
}

typedef struct {
    Names lines;
    bool *hidden; /* for each line: it has no quote mark, and is not the writer's even so */
    const Original *original;
    size_t end;         /* the line after our end line; 0 where that is missing */
    bool end_is_marked; /* as a quote */
} Body;

static char *line_at(const Body *body, size_t index) {
    return body->lines.items[index];
}

static bool is_own(const Body *body, size_t index) {
    return line_at(body, index)[0] && !body->hidden[index] && !line_is_quoted(line_at(body, index));
}

static void hide(Body *body, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        body->hidden[i] = true;
}

/* Finding our own text. Only its letters, digits and quotation marks are compared, since all else
 * changes with the way in which it is quoted. */

static const char *skip_layout(const char *text) {
    while (*text && !is_letter(*text) && !is_digit(*text) && *text != '"')
        text++;
    return text;
}

/* Where the start of `sentence` stands at `at`, returns the line after it; or else 0. */
static size_t match_at(const Body *body, size_t index, const char *at, const char *sentence) {
    enum { TELLING = 6, ENOUGH = 32 };
    size_t count = 0;
    for (; count < ENOUGH && *(sentence = skip_layout(sentence)); count++) {
        while (!*(at = skip_layout(at)) && index + 1 < body->lines.count)
            at = line_at(body, ++index);
        if (*at++ != *sentence++)
            return 0;
    }
    return count >= TELLING ? index + 1 : 0;
}

/* As match_at, for a sentence that begins anywhere in the line. */
static size_t match_in(const Body *body, size_t index, const char *sentence) {
    char first = *skip_layout(sentence);
    size_t end = 0;
    for (const char *at = line_at(body, index); first && !end && (at = strchr(at, first)); at++)
        end = match_at(body, index, at, sentence);
    return end;
}

static void find_end(Body *body) {
    for (size_t i = body->lines.count; i > 0 && !body->end; i--) {
        body->end = match_in(body, i - 1, QUOTE_END_LINE);
        body->end_is_marked = line_is_quoted(line_at(body, i - 1));
    }
}

static bool has_opening(const Body *body, size_t index) {
    const Names *openings = &body->original->openings;
    for (size_t i = 0; i < openings->count; i++)
        if (match_in(body, index, openings->items[i]))
            return true;
    return false;
}

/* The lines that introduce a quote, in any language */

static bool ends_with_colon(const char *line) {
    size_t length = strlen(line), wide = strlen("：");
    return line[length - 1] == ':' || (length > wide && strcmp(line + length - wide, "：") == 0);
}

/* "From: ..." or "Envoyé le : ...". */
static bool is_field(const char *line) {
    enum { LONGEST_NAME = 32 };
    const char *colon = text_find_any(line, ":|：");
    return colon && colon > line && colon - line <= LONGEST_NAME &&
           !memchr(line, '@', (size_t)(colon - line)) &&
           colon < line + strcspn(line, ASCII_DIGITS ",!?");
}

/* How many of a time of day and a year it has. */
static int count_date_signs(const char *line) {
    bool has_time = false, has_year = false;
    for (const char *at = line; (at = strpbrk(at, ASCII_DIGITS));) {
        size_t digits = strspn(at, ASCII_DIGITS);
        at += digits;
        has_year |= digits == 4;
        has_time |= (*at == ':' || *at == '.') && strspn(at + 1, ASCII_DIGITS) == 2;
    }
    return has_time + has_year;
}

/* "On 4 May 2026 at 10:00, Ann <ann@example.org> wrote:" has six signs of an attribution, and with
 * this many a line is taken for one. */
enum { ATTRIBUTION_SIGNS = 3 };

static int count_signs(const Body *body, const char *line) {
    int address = !strchr(line, '@') ? 0 : strpbrk(line, "<[") ? 2 : 1;
    return count_date_signs(line) + address + (text_find(line, body->original->name) != NULL) +
           ends_with_colon(line);
}

/* Hides an introduction, but not what the writer typed before it on the same line. */
static void hide_introduction(Body *body, size_t index) {
    static const char *const starts[] = {"On ", "Am ", "Le ", "El ", "Il ", "Em ", "Op ", "Den "};
    char *line = line_at(body, index);
    for (size_t i = 0; !line_is_rule(line) && i < COUNT_OF(starts); i++) {
        char *start = strstr(line, starts[i]);
        if (!start || start == line || is_letter(start[-1]) || count_date_signs(start) == 0 ||
            count_date_signs(start) < count_date_signs(line))
            continue;
        start[start[-1] == ' ' ? -1 : 0] = '\0';
        return;
    }
    body->hidden[index] = true;
}

static size_t skip_gap_above(const Body *body, size_t index) {
    while (index > 0 && !line_at(body, index - 1)[0])
        index--;
    return index;
}

/* The line above `index` if it is the writer's so far; or else an empty one. */
static const char *own_line_above(const Body *body, size_t index) {
    return index > 0 && is_own(body, index - 1) ? line_at(body, index - 1) : "";
}

/* These two return the first line of what ends just above `end`, or `end` itself. */

static size_t find_header(const Body *body, size_t end, size_t fewest_fields) {
    size_t start = end;
    while (is_field(own_line_above(body, start)))
        start--;
    return end - start >= fewest_fields ? start : end;
}

static size_t find_attribution(const Body *body, size_t end) {
    enum { MOST_LINES = 3 };
    const char *last = own_line_above(body, end);
    if (!last[0])
        return end;
    /* A long one is wrapped, with its date above and "wrote:" below. */
    bool may_be_wrapped = count_signs(body, last) > 0 && count_date_signs(last) < 2;
    for (size_t start = end - 1; may_be_wrapped && end - start < MOST_LINES; start--) {
        const char *line = own_line_above(body, start);
        if (!line[0])
            break;
        if (line[strlen(line) - 1] == '<' ||
            (count_date_signs(line) > 0 && count_signs(body, line) >= 2))
            return start - 1;
    }
    /* A colon weighs double, and on a line that stands apart it is enough. */
    int colon_weight = !ends_with_colon(last) ? 0 : own_line_above(body, end - 1)[0] ? 1 : 2;
    return count_signs(body, last) + colon_weight >= ATTRIBUTION_SIGNS ? end - 1 : end;
}

/* Hides the header or the attribution above the quote that starts at `index`, and a rule. */
static void hide_above(Body *body, size_t index, bool in_header) {
    size_t end = in_header ? index : skip_gap_above(body, index);
    size_t start = find_header(body, end, in_header ? 0 : 3);
    if (start == end)
        start = find_attribution(body, end);
    for (size_t i = start; i < end; i++)
        hide_introduction(body, i);
    start = skip_gap_above(body, start);
    if (line_is_rule(own_line_above(body, start)))
        body->hidden[start - 1] = true;
}

/* Quotes */

/* Where a quoted line is wrapped again, its tail may get no mark. Within a whole mail of ours every
 * such line is taken for a tail; in a part of one, only below a line that was full. */
static void hide_tails(Body *body) {
    enum { FULL = 64 };
    for (size_t i = 1; i < body->lines.count; i++) {
        const char *above = line_at(body, i - 1);
        if (is_own(body, i) && (line_is_quoted(above) || body->hidden[i - 1]))
            body->hidden[i] =
                body->end ? i < body->end : strlen(above) + strcspn(line_at(body, i), " ") >= FULL;
    }
}

static bool is_our_header(const Body *body, const char *line) {
    return is_field(line) &&
           (strstr(line, SUBJECT_WORD) || text_find(line, body->original->address));
}

static bool is_above_unmarked_end(const Body *body, size_t index) {
    return index < body->end && !body->end_is_marked;
}

static bool begins_unmarked_quote(const Body *body, size_t index) {
    const char *line = line_at(body, index);
    Token token;
    if (!is_own(body, index))
        return is_above_unmarked_end(body, index) && has_opening(body, index);
    return has_opening(body, index) || is_our_header(body, line) || token_find(line, &token) ||
           (is_above_unmarked_end(body, index) && text_find(line, body->original->address));
}

/* It goes on to our end line; or, where that has a mark or is missing, until marks begin. */
static size_t find_unmarked_end(const Body *body, size_t start) {
    if (is_above_unmarked_end(body, start))
        return body->end;
    while (start < body->lines.count && line_at(body, start)[0] != '>')
        start++;
    return start;
}

static void hide_unmarked_quotes(Body *body) {
    for (size_t start = 0, end; start < body->lines.count; start = end) {
        end = start + 1;
        if (!begins_unmarked_quote(body, start))
            continue;
        bool in_header = is_our_header(body, line_at(body, start));
        end = find_unmarked_end(body, start);
        if (!in_header && !has_opening(body, start))
            hide_above(body, start + 1, false); /* it may be the end of an attribution */
        hide(body, start + 1, end);
        hide_introduction(body, start);
        if (body->hidden[start])
            hide_above(body, start, in_header);
    }
    if (body->end && is_own(body, body->end - 1))
        hide(body, 0, body->end); /* a quote that shows only where it ends may begin anywhere */
}

static void hide_attributions(Body *body) {
    for (size_t i = 0; i < body->lines.count; i++) {
        const char *line = line_at(body, i);
        if (!line_is_quoted(line) || !own_line_above(body, skip_gap_above(body, i))[0])
            continue;
        bool has_its_own = ends_with_colon(line) && count_signs(body, line) >= ATTRIBUTION_SIGNS;
        if (!has_its_own)
            hide_above(body, i, false);
    }
}

static void collect(const Body *body, Names *own) {
    for (size_t i = 0; i < body->lines.count; i++) {
        if (!is_own(body, i))
            continue;
        if (own->count > 0 && !own_line_above(body, i)[0])
            names_add(own, "");
        names_add(own, line_at(body, i));
    }
}

static void keep_own(Body *body, Names *own) {
    body->hidden = xcalloc(body->lines.count + 1, sizeof *body->hidden);
    find_end(body);
    hide_tails(body);
    hide_unmarked_quotes(body);
    hide_attributions(body);
    collect(body, own);
}

bool quote_strip(char *text, const Original *original, Names *own) {
    Body body = {.original = original};
    bool ok = boilerplate_strip(text, &body.lines);
    if (ok)
        keep_own(&body, own);
    free(body.hidden);
    names_release(&body.lines);
    return ok;
}
