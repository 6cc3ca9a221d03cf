#include "core/guest/boilerplate.h"

#include "core/base/scan.h"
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
