#include "core/guest/quote.h"

#include "core/base/scan.h"
#include "core/guest/token.h"
#include "core/text/decode.h"
#include "core/text/text.h"

#define RULE "----"

typedef struct {
    char *text;
    bool is_hidden; /* it has no quote mark, but has been found not to be the writer's */
} MailLine;

/* The lines of a mail. An empty one comes first, so that every real line has one above it. */
typedef struct {
    MailLine *items;
    size_t count, capacity;
    const Original *original;
    MailLine *our_end;  /* the line on which QUOTE_END_LINE ends; the first if that is missing */
    bool end_is_marked; /* QUOTE_END_LINE has a quote mark before it */
} Body;

static bool is_quoted(const char *line) {
    return line[0] == '>' || line[0] == '|';
}

bool text_is_rule(const char *line) {
    return strspn(line, "-_=") >= strlen(RULE);
}

static bool is_own(const MailLine *line) {
    return line->text[0] && !line->is_hidden && !is_quoted(line->text);
}

static const char *own_text(const MailLine *line) {
    return is_own(line) ? line->text : "";
}

/* Ends a line before `rest`, which is not its start, and drops the space between the two. */
static void cut_before(char *rest) {
    rest[rest[-1] == ' ' ? -1 : 0] = '\0';
}

/* Cutting a mail into lines, without what programs and gateways add */

static bool is_bracketed(const char *line) {
    return line[0] == '[' && line[strlen(line) - 1] == ']';
}

/* A gateway's warning about outside senders is known by a word from each of two lists. */
static bool is_banner(const char *line) {
    return text_find(line, "aka.ms/LearnAboutSender") ||
           (text_find_any(line, "extern|estern|from outside|outside of|outside the|outside your|"
                                "außerhalb|extérieur|外部|社外|нешн") &&
            (is_bracketed(line) ||
             text_find_any(line, "mail|message|sender|caution|warning|achtung|nachricht|"
                                 "courriel|correo|メール|邮件|исьмо")) &&
            !strpbrk(line, ASCII_DIGITS));
}

/* Cuts off "Sent from my phone". Some programs put it on the writer's last line. */
static void cut_advertisement(char *line) {
    enum { LONGEST = 100 };
    const char *verb = text_find_any(
        line, "sent from|sent via|sent with|sent using|get outlook|aka.ms/|von meinem|gesendet|"
              "provenance|envoyé|enviad|inviat|verzonden|verstuurd|skickat|sendt|wysłan|odesl|"
              "lähetetty|gönderildi|тправлено|送信|发自|发送|傳送|보냄");
    const char *make = text_find_any(
        line, "iphone|ipad|android|galaxy|samsung|blackberry|huawei|xperia|smartphone|windows|"
              "outlook|yahoo|gmail|proton|gmx|web.de|mail.ru|mobil|from my phone");
    if (!verb || strcspn(line, "<") > LONGEST || (!make && strstr(line, "Sent from ") != line))
        return;
    const char *digit = line + strcspn(line, ASCII_DIGITS);
    bool follows_own_words =
        make && ((digit < make && digit < verb) || (verb < make && *verb >= 'A' && *verb <= 'Z'));
    line[follows_own_words ? verb - line : 0] = '\0';
}

/* Returns the line without invisible characters and spare spaces. The initials with which some
 * programs mark a quote go too, so that "AB> " becomes "> ". */
static char *tidied(const char *raw) {
    enum { MOST_INITIALS = 10 };
    AUTO(Buffer) visible = {0}, tidy = {0};
    for (const char *start = raw; *raw; start = raw)
        if (!character_is_invisible(text_next(&raw)))
            buffer_add_bytes(&visible, start, (size_t)(raw - start));
    text_add_tidy(&tidy, buffer_text(&visible));
    char *line = formatted("%s", buffer_text(&tidy));
    char *mark = line + strspn(line, ASCII_LETTERS);
    bool has_initials = mark - line <= MOST_INITIALS && *mark == '>' && strchr(" >", mark[1]);
    return has_initials && text_find(line, "bar") != line ? mark : line;
}

typedef enum { IN_TEXT, IN_BANNER, IN_ARMOUR } Place;

/* Whether a line at the top of a mail is part of a banner or of PGP's armour. Both last to the end
 * of their paragraph, but a number, which may be a move, ends a banner too. */
static bool is_preamble(const char *line, Place *place) {
    if (same_text(line, "-----BEGIN PGP SIGNED MESSAGE-----"))
        *place = IN_ARMOUR;
    else if (is_banner(line))
        *place = is_bracketed(line) ? IN_TEXT : IN_BANNER;
    else if (!line[0] || (*place == IN_BANNER && strpbrk(line, ASCII_DIGITS)))
        *place = IN_TEXT;
    return *place != IN_TEXT || is_banner(line) || !line[0];
}

static void add_line(Body *body, char *text) {
    ARRAY_APPEND(body, (MailLine){text});
}

/* A rule that follows the writer's words on their line gets a line to itself. */
static void add_unquoted(Body *body, char *line) {
    char *rule = text_is_rule(line) ? NULL : strstr(line, RULE);
    add_line(body, line);
    if (rule) {
        add_line(body, formatted("%s", rule));
        cut_before(rule);
    }
    cut_advertisement(line);
}

static void add_lines(Body *body, char *text) {
    Place place = IN_TEXT;
    add_line(body, tidied(""));
    for (char *raw; (raw = text_next_line(&text));) {
        char *line = tidied(raw);
        if (is_quoted(line))
            add_line(body, line);
        else if (body->count > 1 || !is_preamble(line, &place))
            add_unquoted(body, line);
    }
}

/* Finding our own text. Only its letters, digits and quotation marks are compared, since all else
 * changes with the way in which it is quoted. */

static const char *skip_layout(const char *text) {
    while (*text && !is_letter(*text) && !is_digit(*text) && *text != '"')
        text++;
    return text;
}

/* If the start of `sentence` stands at `at` in the line, returns the line on which that start
 * ends; or else NULL. */
static MailLine *match_at(const Body *body, MailLine *line, const char *at, const char *sentence) {
    enum { FEWEST_LETTERS = 6, MOST_LETTERS = 32 };
    size_t count = 0;
    for (; count < MOST_LETTERS && *(sentence = skip_layout(sentence)); count++) {
        while (!*(at = skip_layout(at)) && line + 1 < body->items + body->count)
            at = (++line)->text;
        if (*at++ != *sentence++)
            return NULL;
    }
    return count >= FEWEST_LETTERS ? line : NULL;
}

/* As match_at, for a sentence that begins anywhere in the line. */
static MailLine *match_in(const Body *body, MailLine *line, const char *sentence) {
    char first = *skip_layout(sentence);
    MailLine *end = NULL;
    for (const char *at = line->text; *at && !end; at++)
        if (*at == first)
            end = match_at(body, line, at, sentence);
    return end;
}

static void find_our_end(Body *body) {
    body->our_end = body->items;
    FOR_EACH (line, body) {
        MailLine *end = match_in(body, line, QUOTE_END_LINE);
        if (end) {
            body->our_end = end;
            body->end_is_marked = is_quoted(line->text);
        }
    }
}

static bool has_our_opening(const Body *body, MailLine *line) {
    FOR_EACH_NAME (opening, &body->original->openings)
        if (match_in(body, line, opening))
            return true;
    return false;
}

/* The lines that introduce a quote, in any language: a header of several fields, or an attribution
 * such as "On 4 May 2026 at 10:00, Ann <ann@example.org> wrote:" */

static bool ends_with_colon(const char *line) {
    size_t length = strlen(line), wide = strlen("：");
    return line[length - 1] == ':' || (length > wide && same_text(line + length - wide, "："));
}

/* Whether the line is a field of a header, such as "From: ..." or "Envoyé le : ...". */
static bool is_field(const char *line) {
    enum { LONGEST_NAME = 32 };
    const char *colon = text_find_any(line, ":|：");
    return colon && colon > line && colon - line <= LONGEST_NAME &&
           colon < line + strcspn(line, ASCII_DIGITS "@,!?");
}

/* Counts one for a time of day, and one for a year. */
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

/* A line with this many signs is taken for an attribution. The example above has all six. */
enum { ATTRIBUTION_SIGNS = 3 };

static int count_signs(const Body *body, const char *line) {
    int address = !strchr(line, '@') ? 0 : strpbrk(line, "<[") ? 2 : 1;
    return count_date_signs(line) + address + (text_find(line, body->original->name) != NULL) +
           ends_with_colon(line);
}

/* Hides an introduction, but not what the writer typed before it on the same line. */
static void hide_introduction(MailLine *line) {
    static const char *const starts[] = {"On ", "Am ", "Le ", "El ", "Il ", "Em ", "Op ", "Den "};
    char *text = line->text;
    int signs = text_is_rule(text) ? 0 : count_date_signs(text);
    for (size_t i = 0; signs && i < COUNT_OF(starts); i++) {
        char *start = strstr(text, starts[i]);
        if (start && start > text && !is_letter(start[-1]) && count_date_signs(start) == signs) {
            cut_before(start);
            return;
        }
    }
    line->is_hidden = true;
}

/* The nearest line above that is not empty, or else the body's first. */
static MailLine *line_above(const Body *body, MailLine *line) {
    do
        line--;
    while (line > body->items && !line->text[0]);
    return line;
}

/* How many lines the attribution has that ends with `last`; 0 if there is none. */
static int count_attribution_lines(const Body *body, const MailLine *last) {
    enum { MOST_LINES = 3 };
    if (!is_own(last))
        return 0;
    int signs = count_signs(body, last->text);
    /* A long attribution is wrapped, with its date above and "wrote:" below. */
    bool may_be_wrapped = signs > 0 && count_date_signs(last->text) < 2;
    for (int up = 1; may_be_wrapped && up < MOST_LINES && is_own(last - up); up++) {
        const char *text = last[-up].text;
        if (text[strlen(text) - 1] == '<' ||
            (count_date_signs(text) > 0 && count_signs(body, text) >= 2))
            return up + 1;
    }
    /* A colon counts double, and on a line that stands apart it is enough. */
    if (ends_with_colon(last->text))
        signs += is_own(last - 1) ? 1 : 2;
    return signs >= ATTRIBUTION_SIGNS;
}

/* Hides the header or the attribution above a quote, and a rule above that. With `in_header`, the
 * quote's first line is a field itself, so any fields right above it belong to it. */
static void hide_above(Body *body, MailLine *quote, bool in_header) {
    enum { FEWEST_FIELDS = 3 };
    MailLine *last = in_header ? quote - 1 : line_above(body, quote);
    int count = 0;
    while (is_field(own_text(last - count)))
        count++;
    if (count < (in_header ? 1 : FEWEST_FIELDS))
        count = count_attribution_lines(body, last);
    for (int up = 0; up < count; up++)
        hide_introduction(last - up);
    MailLine *above = line_above(body, last + 1 - count);
    if (text_is_rule(above->text))
        above->is_hidden = true;
}

/* Quotes */

/* Where a quoted line is wrapped again, its tail may get no mark. Within a whole mail of ours every
 * such line is taken for a tail; in a part of one, only a line below one that was full. */
static void hide_tails(Body *body) {
    enum { FULL = 64 };
    FOR_EACH (line, body)
        if (is_own(line) && (is_quoted(line[-1].text) || line[-1].is_hidden))
            line->is_hidden = body->our_end > body->items
                                  ? line <= body->our_end
                                  : strlen(line[-1].text) + strcspn(line->text, " ") >= FULL;
}

/* If one of our mails begins at `start` with no quote marks, hides it and its introduction. It goes
 * on to our end line; or, where that has a mark or is missing, until marks begin. Returns the line
 * after what has been dealt with. */
static MailLine *hide_unmarked_quote(Body *body, MailLine *start) {
    const char *text = start->text;
    bool reaches_our_end = start <= body->our_end && !body->end_is_marked;
    bool has_address = text_find(text, body->original->address);
    bool has_opening = (is_own(start) || reaches_our_end) && has_our_opening(body, start);
    bool in_header = is_field(text) && (has_address || strstr(text, SUBJECT_WORD));
    bool is_ours = in_header || (has_address && reaches_our_end) || token_find(text, &(Token){0});
    MailLine *end = start + 1;
    if (!has_opening && !(is_own(start) && is_ours))
        return end;
    if (!in_header && !has_opening)
        hide_above(body, end, false); /* `start` may be the last line of an attribution */
    while (reaches_our_end ? end <= body->our_end
                           : end < body->items + body->count && end->text[0] != '>')
        end++->is_hidden = true;
    hide_introduction(start);
    if (start->is_hidden)
        hide_above(body, start, in_header);
    return end;
}

/* A quoted attribution belongs to an older quote, and has none above it. */
static void hide_attributions(Body *body) {
    FOR_EACH (line, body)
        if (is_quoted(line->text) && is_own(line_above(body, line)) &&
            (!ends_with_colon(line->text) || count_signs(body, line->text) < ATTRIBUTION_SIGNS))
            hide_above(body, line, false);
}

void quote_strip(const char *text, const Original *original, Names *own) {
    STRING_SCOPE;
    Body body = {.original = original};
    add_lines(&body, formatted("%s", text));
    find_our_end(&body);
    hide_tails(&body);
    for (MailLine *line = body.items; line < body.items + body.count;)
        line = hide_unmarked_quote(&body, line);
    /* A quote that shows only where it ends may begin anywhere. */
    if (is_own(body.our_end))
        for (MailLine *line = body.items; line <= body.our_end; line++)
            line->is_hidden = true;
    hide_attributions(&body);
    FOR_EACH (line, &body)
        names_add(own, own_text(line));
    free(body.items);
}
