#include "cmd/transport/mail/imap.h"
#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/compose.h"
#include "cmd/transport/mail/imap.h"
#include "core/base/scan.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "core/text/url.h"
#include "store/match/match_store.h"
#include <glib.h>
#include <inttypes.h>
#include <time.h>

/* The few IMAP commands that we need, on one folder and over one connection. */

/* Start with imap_start, and end with imap_end. What fails says why in `outcome`. */
typedef struct {
    Post *post;
    Outcome *outcome;
    const char *server; /* the URL without a folder */
    Buffer folder;      /* the server's name for it */
    Dialogue dialogue;
    CURLcode code;     /* of the last request */
    ImapStatus status; /* once it is open */
} Imap;

void imap_start(Imap *imap, Post *post, const char *url, Outcome *outcome);
void imap_end(Imap *imap);

/* Logs in, and asks how the folder stands. */
bool imap_open(Imap *imap);

/* Adds the URLs of the other folders in which a reply may lie. */
bool imap_list_spares(Imap *imap, Names *urls);

/* Adds the UIDs in the range that fit, each after a space. */
bool imap_search(Imap *imap, int64_t first, int64_t last, const char *criteria, Buffer *uids);

typedef enum { MAIL_FETCHED, MAIL_GONE, MAIL_WITHHELD } Fetched;

/* A mail past the limit is fetched as far as that. For one that is withheld, `outcome` has the
 * server's reason. Even on failure, `*fetched` tells whether `mail` is whole. */
bool imap_fetch_mail(Imap *imap, int64_t uid, Buffer *mail, Fetched *fetched);

/* IMAP's modified UTF-7: UTF-16 in base64, between & and -. It empties `run`. */
static void add_run(Buffer *out, Buffer *run) {
    gsize length = 0;
    gchar *units = run->length
                       ? g_convert(buffer_text(run), -1, "UTF-16BE", "UTF-8", NULL, &length, NULL)
                       : NULL;
    if (units) {
        gchar *letters = g_strdelimit(g_base64_encode((const guchar *)units, length), "/", ',');
        buffer_printf(out, "&%.*s-", (int)strcspn(letters, "="), letters);
        g_free(letters);
    }
    g_free(units);
    buffer_release(run);
}

void folder_name_add_encoded(Buffer *out, const char *written) {
    Buffer run = {0};
    for (const char *at = written; *at; at++) {
        bool is_escape = at[0] == '%' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        int byte = is_escape ? g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2])
                             : (unsigned char)*at;
        at += is_escape ? 2 : 0;
        if (byte < ' ' || byte > '~') {
            buffer_add_char(&run, (char)byte);
            continue;
        }
        add_run(out, &run);
        buffer_printf(out, "%c%s", byte, byte == '&' && !is_escape ? "-" : "");
    }
    add_run(out, &run);
}

/* Any part of it may say so, as in "INBOX.Spam", "Junk E-mail" or "Archives/2026". */
bool folder_name_is_spare(const char *name) {
    if (text_equal_folded(name, "INBOX") || text_find(name, "All Mail"))
        return true;
    for (char word[16]; *name; name += strcspn(name, "./ ")) {
        name += strspn(name, "./ ");
        const char *at = name;
        if (scan_until(&at, "./ ", word, sizeof word) &&
            is_among(word, "junk spam bulk archive archives"))
            return true;
    }
    return false;
}

/* A word, or a text in quotes. Returns what follows. */
static const char *add_string(Buffer *out, const char *at) {
    if (*at != '"') {
        buffer_add_bytes(out, at, strcspn(at, " "));
        return at + strcspn(at, " ");
    }
    for (at++; *at && *at != '"'; at++) {
        at += at[0] == '\\' && at[1];
        buffer_add_char(out, *at);
    }
    return at + (*at == '"');
}

/* As in: * LIST (\HasNoChildren \Junk) "/" "[Gmail]/Spam" */
bool folder_name_add_listed(Buffer *out, const char *line) {
    if (!scan_word(&line, "* list (") || !strstr(line, ") "))
        return false;
    const char *rest = strstr(line, ") ");
    const char *uses = formatted("%.*s ", (int)(rest - line), line);
    AUTO(Buffer) separator = {0};
    rest = add_string(&separator, rest + 2);
    if (!scan_text(&rest, " ") || *rest == '{' || text_find_any(uses, "\\Noselect |\\NonExistent "))
        return false;
    add_string(out, rest);
    return text_find_any(uses, "\\Junk |\\Archive |\\All ") ||
           folder_name_is_spare(buffer_text(out));
}

/* The folder's name comes before the list, and might hold the same words. */
static bool find_number(const char *answer, const char *name, int64_t *number) {
    const char *list = strrchr(answer, '('), *at = list ? strstr(list, name) : NULL;
    return at && scan_text(&at, name) && scan_number(&at, UINT32_MAX, number);
}

bool imap_answer_status(const char *answer, ImapStatus *status) {
    int64_t next_uid = 1, count = 1;
    if (!find_number(answer, "UIDVALIDITY ", &status->validity) ||
        !find_number(answer, "UIDNEXT ", &next_uid))
        return false;
    status->last_uid = time_max(next_uid - 1, 0);
    status->is_empty = find_number(answer, "MESSAGES ", &count) && count == 0;
    return true;
}

bool imap_answer_uids(const char *answer, int64_t first, int64_t last, Buffer *uids, Error *error) {
    const char *line = strstr(answer, "* SEARCH");
    if (line && !strchr(line, '\n'))
        return FAIL(error, ERR_IO, "searching: the server's answer was cut");
    int64_t uid;
    for (bool more = line && scan_text(&line, "* SEARCH");
         more && scan_text(&line, " ") && scan_number(&line, UINT32_MAX, &uid);)
        if (uid >= first && uid <= last)
            buffer_printf(uids, " %" PRId64, uid);
    return true;
}

bool imap_answer_mail(const Buffer *answer, Buffer *mail) {
    const char *start = buffer_text(answer), *at = strstr(start, "BODY[] {");
    int64_t length;
    if (!at || !scan_text(&at, "BODY[] {") || !scan_field(&at, MAX_MAIL_BYTES, "}\r\n", &length) ||
        (size_t)(at - start + length) > answer->length || !strchr(") ", at[length]))
        return false;
    buffer_add_bytes(mail, at, (size_t)length);
    return true;
}

/* libcurl 7 cuts a long SEARCH reply and still reports success. So we use its largest buffer, and
 * check that the reply's line is whole. */
enum { BUFFER_BYTES = 512 * 1024, TIMEOUTS_A_MAIL = 12 };

void imap_start(Imap *imap, Post *post, const char *url, Outcome *outcome) {
    const char *path = url_split(url).path.start;
    *imap = (Imap){post, outcome, formatted("%.*s", (int)(path - url), url)};
    folder_name_add_encoded(&imap->folder, path[0] && path[1] ? path + 1 : "INBOX");
}

void imap_end(Imap *imap) {
    dialogue_release(&imap->dialogue);
    buffer_release(&imap->folder);
}

/* A large mail may take long, so long as it keeps coming. */
static bool allow_for_size(Post *post) {
    long timeout = settings_number(post->settings, SETTING_TIMEOUT);
    return TRY_OPTION(post, CURLOPT_TIMEOUT, timeout * TIMEOUTS_A_MAIL) &&
           TRY_OPTION(post, CURLOPT_LOW_SPEED_LIMIT, 1000L) &&
           TRY_OPTION(post, CURLOPT_LOW_SPEED_TIME, timeout);
}

/* Without a command, it fetches what the URL names. After a transcript the connection is closed,
 * since libcurl may have taken a line of the mail for the server's. */
static bool perform(Imap *imap, const char *url, const char *command, bool with_transcript) {
    Post *post = imap->post;
    dialogue_release(&imap->dialogue);
    imap->dialogue = (Dialogue){{.limit = MAX_MAIL_BYTES + 1}, with_transcript};
    imap->code = CURLE_FAILED_INIT;
    if (!account_begin(post, url, &imap->dialogue, imap->outcome))
        return false;
    if (TRY_OPTION(post, CURLOPT_CUSTOMREQUEST, command) &&
        TRY_OPTION(post, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES) &&
        TRY_OPTION(post, CURLOPT_FORBID_REUSE, (long)with_transcript) &&
        (command || allow_for_size(post)))
        imap->code = curl_easy_perform(post->curl);
    transfer_end(post);
    return imap->code == CURLE_OK ||
           account_fail(post, SETTING_MAIL_IMAP, imap->code, &imap->dialogue, imap->outcome);
}

static const char *url_of(const Imap *imap, const Buffer *folder) {
    AUTO(Buffer) name = {0};
    text_add_percent_encoded(&name, buffer_text(folder), "");
    return formatted("%s/%s", imap->server, buffer_text(&name));
}

static bool ask(Imap *imap, const char *command) {
    return perform(imap, url_of(imap, &imap->folder), command, false);
}

static const char *answer(const Imap *imap) {
    return buffer_text(&imap->dialogue.reply.data);
}

/* libcurl decodes % escapes in a command too. */
static const char *status_command(const Imap *imap) {
    AUTO(Buffer) quoted = {0}, escaped = {0};
    for (const char *at = buffer_text(&imap->folder); *at; at++)
        buffer_printf(&quoted, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    text_add_percent_encoded(&escaped, buffer_text(&quoted), "");
    return formatted("STATUS \"%s\" (UIDVALIDITY UIDNEXT MESSAGES)", buffer_text(&escaped));
}

bool imap_open(Imap *imap) {
    bool asked = perform(imap, imap->server, status_command(imap), false);
    if (!asked && imap->code != CURLE_QUOTE_ERROR)
        return false;
    if (!asked || !imap_answer_status(answer(imap), &imap->status))
        return FAIL(&imap->outcome->error, ERR_IO,
                    "opening the folder %.100s: the server refuses%s; "
                    "check mail.imap and mail.password-command",
                    buffer_text(&imap->folder), account_reason(imap->post, &imap->dialogue));
    return true;
}

bool imap_list_spares(Imap *imap, Names *urls) {
    bool ok = perform(imap, imap->server, "LIST \"\" \"*\"", false);
    char *rest = imap->dialogue.reply.data.data;
    for (const char *line; ok && (line = text_next_line(&rest));) {
        AUTO(Buffer) name = {0};
        bool is_spare = folder_name_add_listed(&name, line) &&
                        strcmp(buffer_text(&name), buffer_text(&imap->folder)) != 0;
        if (is_spare)
            names_include(urls, url_of(imap, &name));
    }
    return ok;
}

bool imap_search(Imap *imap, int64_t first, int64_t last, const char *criteria, Buffer *uids) {
    return ask(imap,
               formatted("UID SEARCH UID %" PRId64 ":%" PRId64 " %s", first, last, criteria)) &&
           imap_answer_uids(answer(imap), first, last, uids, &imap->outcome->error);
}

static bool has(Imap *imap, int64_t uid, const char *criteria, bool *found) {
    AUTO(Buffer) uids = {0};
    bool ok = imap_search(imap, uid, uid, criteria, &uids);
    *found = uids.length > 0;
    return ok;
}

static bool download(Imap *imap, int64_t uid, Buffer *mail) {
    const char *url = formatted("%s;UID=%" PRId64, url_of(imap, &imap->folder), uid);
    if (!perform(imap, url, NULL, false) && !imap->dialogue.reply.cut)
        return false;
    *mail = imap->dialogue.reply.data;
    imap->dialogue.reply.data = (Buffer){0};
    return true;
}

/* libcurl gives up when news of a flag comes ahead of the mail. By a command of our own it passes
 * on all the lines, though not those of a large mail; but by then, the flag is no longer news. */
static bool download_past_flags(Imap *imap, int64_t uid, Buffer *mail) {
    const char *command = formatted("UID FETCH %" PRId64 " BODY.PEEK[]", uid);
    if (perform(imap, url_of(imap, &imap->folder), command, true) &&
        (imap_answer_mail(&imap->dialogue.transcript, mail) ||
         imap_answer_mail(&imap->dialogue.reply.data, mail)))
        return true;
    buffer_release(mail);
    return download(imap, uid, mail);
}

/* libcurl has one code for a mail that is gone and one that the server will not give just now. */
static bool ask_why_missing(Imap *imap, int64_t uid, Fetched *fetched) {
    const char *reason = account_reason(imap->post, &imap->dialogue);
    bool is_there = true;
    if ((imap->code != CURLE_REMOTE_FILE_NOT_FOUND && imap->code != CURLE_WEIRD_SERVER_REPLY) ||
        !has(imap, uid, "ALL", &is_there))
        return false;
    *fetched = is_there ? MAIL_WITHHELD : MAIL_GONE;
    error_set(&imap->outcome->error, ERR_IO,
              "the server withholds a game mail%s, which will be asked for again; if that lasts, "
              "save the mail, give it to 'grasshopper receive', and delete it",
              reason);
    return true;
}

/* libcurl cannot fetch without marking a mail as read, so an unread one is marked unread again. */
bool imap_fetch_mail(Imap *imap, int64_t uid, Buffer *mail, Fetched *fetched) {
    bool is_unread = false;
    *fetched = MAIL_WITHHELD;
    if (!has(imap, uid, "UNSEEN", &is_unread))
        return false;
    if (download(imap, uid, mail) ||
        (imap->code == CURLE_WEIRD_SERVER_REPLY && download_past_flags(imap, uid, mail)))
        *fetched = MAIL_FETCHED;
    else if (!ask_why_missing(imap, uid, fetched))
        return false;
    Outcome kept = *imap->outcome;
    if (is_unread && *fetched != MAIL_GONE &&
        !ask(imap, formatted("UID STORE %" PRId64 " -FLAGS.SILENT (\\Seen)", uid)) &&
        imap->code != CURLE_QUOTE_ERROR) /* a folder that is read-only */
        return false;
    *imap->outcome = (Outcome){kept.error};
    return true;
}

const char *imap_uid_text(int64_t uid) {
    return formatted("%" PRId64, uid);
}

static bool scan_next(const char **cursor, int64_t *number) {
    *cursor += strspn(*cursor, " \n");
    return scan_number(cursor, TIME_MAX, number);
}

static void scan_uids(const char **cursor, const char *title, Names *uids) {
    *cursor += strspn(*cursor, " \n");
    bool has_title = scan_text(cursor, title);
    for (int64_t uid; has_title && scan_next(cursor, &uid);)
        names_include(uids, imap_uid_text(uid));
}

static bool scan_first_line(const char **cursor, const ImapStatus *status, int64_t *settled) {
    int64_t validity;
    return scan_next(cursor, &validity) && validity == status->validity &&
           scan_next(cursor, settled) && *settled <= status->last_uid;
}

bool imap_place_fits(const char *cursor, const ImapStatus *status) {
    return scan_first_line(&cursor, status, &(int64_t){0});
}

void imap_place_read(ImapPlace *place, const char *cursor, const ImapStatus *status) {
    if (!scan_first_line(&cursor, status, &place->settled) ||
        !scan_next(&cursor, &place->searched) || !scan_next(&cursor, &place->ageing) ||
        !scan_next(&cursor, &place->aged_from) || !scan_next(&cursor, &place->since) ||
        place->searched > status->last_uid || place->ageing > place->searched ||
        place->settled > place->ageing)
        *place = (ImapPlace){place->settled, place->settled, place->settled};
    scan_uids(&cursor, "taken", &place->taken);
    scan_uids(&cursor, "withheld", &place->withheld);
}

static void add_uids(Buffer *out, const char *title, const Names *uids, int64_t above) {
    int64_t uid;
    buffer_printf(out, "\n%s", title);
    for (size_t i = 0; i < uids->count; i++)
        if (parse_number(uids->items[i], TIME_MAX, &uid) && uid > above)
            buffer_printf(out, " %" PRId64, uid);
}

void imap_place_write(const ImapPlace *place, const ImapStatus *status, Buffer *out) {
    buffer_printf(out, "%" PRId64 " %" PRId64, status->validity, place->settled);
    if (place->settled == status->last_uid && place->withheld.count == 0)
        return;
    buffer_printf(out, "\n%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, place->searched,
                  place->ageing, place->aged_from, place->since);
    add_uids(out, "taken", &place->taken, place->settled);
    add_uids(out, "withheld", &place->withheld, 0);
}

void imap_place_release(ImapPlace *place) {
    names_release(&place->taken);
    names_release(&place->withheld);
}

/* Reading game mail from someone's real inbox. A run with nothing new is one STATUS command,
 * however large the mailbox. */

/* Our own mails, replies and bounces hold the domain; a tapped link has only the subject, and
 * some bounces only mention that. */
#define GAME_SUBJECT "SUBJECT \"" SUBJECT_WORD "\""
#define GAME_MAIL                                                                                  \
    "OR OR OR " GAME_SUBJECT " BODY \"" SUBJECT_WORD "\" TEXT \"@" MESSAGE_ID_DOMAIN               \
    "\" BODY \"BEGIN GRASSHOPPER TURN\""

/* A server's search may not know a new mail at once. So the latest are searched again: by subject,
 * which is cheap, and in full once they have had this long. */
#define SEARCH_LAG HOUR

/* How far back the first reading of a folder goes, unless a live match is older. */
#define FIRST_READING (90 * DAY)

enum { LATEST_UIDS = 200, SEARCH_RANGE = 1000, MAX_RANGES = 64 };

typedef struct {
    Imap imap;
    ImapPlace place;
    Fetch *fetch;
    unsigned steps;
    Error refusal; /* of the last mail that was withheld */
} Reading;

/* The cursor */

static Time oldest_of_interest(Store *store) {
    Time oldest = time_now() - FIRST_READING;
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    bool known = store_list_matches(store, LIVE_MATCHES, &names, IGNORED);
    for (size_t i = 0; known && i < names.count; i++)
        if ((known = store_load_match(store, names.items[i], &match, IGNORED)))
            oldest = time_min(oldest, match.copy.log.header.created);
    return known ? time_max(oldest - 2 * DAY, 0) : 0; /* the server's day is in its own zone */
}

static void read_place(Reading *reading, const char *cursor) {
    bool fits = imap_place_fits(cursor, &reading->imap.status);
    if (!fits)
        reading->place.since = oldest_of_interest(reading->imap.post->store);
    if (fits)
        imap_place_read(&reading->place, cursor, &reading->imap.status);
}

static void settle(ImapPlace *place, int64_t uid) {
    place->settled = time_max(place->settled, uid);
    while (place->settled < place->searched &&
           names_contain(&place->taken, imap_uid_text(place->settled + 1)))
        place->settled++;
    if (place->ageing <= place->settled) {
        place->ageing = place->searched;
        place->aged_from = time_now();
    }
}

/* Reading */

/* The first search and the first mail always get their turn, so that a slow server is read in the
 * end. */
static bool may_go_on(Reading *reading) {
    return reading->steps++ < 2 || post_has_time(reading->imap.post, reading->imap.outcome);
}

/* False also where the store cannot take the mail. */
static bool read_mail(Reading *reading, int64_t uid, Names *withheld) {
    Fetch *fetch = reading->fetch;
    Error *error = &reading->imap.outcome->error;
    AUTO(Buffer) mail = {0};
    Fetched fetched = MAIL_WITHHELD;
    bool ok = may_go_on(reading) && imap_fetch_mail(&reading->imap, uid, &mail, &fetched);
    bool is_done = ok && fetched != MAIL_FETCHED;
    if (fetched == MAIL_FETCHED)
        is_done = fetch->take(fetch->context, buffer_text(&mail), mail.length, 0);
    if (ok && fetched == MAIL_WITHHELD) {
        reading->refusal = *error;
        names_include(withheld, imap_uid_text(uid));
    }
    if (!is_done)
        return false;
    names_include(&reading->place.taken, imap_uid_text(uid));
    return ok;
}

static bool read_withheld(Reading *reading) {
    Names *old = &reading->place.withheld, still = {0};
    bool ok = true;
    int64_t uid;
    for (size_t i = 0; ok && i < old->count; i++)
        ok = !parse_number(old->items[i], TIME_MAX, &uid) || read_mail(reading, uid, &still);
    names_release(ok ? old : &still);
    if (ok)
        *old = still;
    return ok;
}

static const char *criteria_since(Time since, const char *criteria) {
    char date[32] = "";
    time_t time = (time_t)since;
    struct tm parts;
    if (since && gmtime_r(&time, &parts))
        strftime(date, sizeof date, "SINCE %d-%b-%Y ", &parts);
    return formatted("%s%s", date, criteria);
}

static bool read_range(Reading *reading, int64_t first, int64_t last, const char *criteria) {
    ImapPlace *place = &reading->place;
    AUTO(Buffer) found = {0};
    bool ok = may_go_on(reading) && imap_search(&reading->imap, first, last,
                                                criteria_since(place->since, criteria), &found);
    const char *at = buffer_text(&found);
    for (int64_t uid; ok && scan_text(&at, " ") && scan_number(&at, UINT32_MAX, &uid);)
        ok = names_contain(&place->taken, imap_uid_text(uid)) ||
             read_mail(reading, uid, &place->withheld);
    return ok;
}

static bool search_again(Reading *reading) {
    ImapPlace *place = &reading->place;
    Time now = time_now();
    bool has_aged = now >= place->aged_from + SEARCH_LAG || now < place->aged_from;
    if (place->settled == place->searched)
        return true;
    if (!read_range(reading, place->settled + 1, place->searched,
                    has_aged || reading->fetch->thorough ? GAME_MAIL : GAME_SUBJECT))
        return false;
    settle(place, has_aged ? place->ageing : 0);
    reading->steps = 0;
    return true;
}

static bool search_new(Reading *reading) {
    ImapPlace *place = &reading->place;
    int64_t end = reading->imap.status.last_uid;
    /* UIDs can lie far apart, so the number of searches is bounded too. */
    int64_t range = time_max((end - place->searched) / MAX_RANGES, SEARCH_RANGE);
    while (place->searched < end) {
        int64_t last = time_min(place->searched + range, end);
        if (!read_range(reading, place->searched + 1, last, GAME_MAIL))
            return false;
        place->searched = last;
        settle(place, time_min(end - LATEST_UIDS, last));
    }
    return true;
}

static bool read_folder(Reading *reading) {
    ImapPlace *place = &reading->place;
    if (reading->imap.status.is_empty) { /* some servers refuse to search then */
        place->settled = reading->imap.status.last_uid;
        names_release(&place->withheld);
        return true;
    }
    if (!read_withheld(reading) || !search_again(reading) || !search_new(reading))
        return false;
    if (place->withheld.count > 0)
        reading->imap.outcome->error = reading->refusal;
    return place->withheld.count == 0;
}

bool imap_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    Reading reading = {.fetch = fetch};
    imap_start(&reading.imap, post, route->target, outcome);
    bool opened = imap_open(&reading.imap);
    if (opened)
        read_place(&reading, fetch->old_cursor);
    bool ok = opened && read_folder(&reading);
    if (opened)
        imap_place_write(&reading.place, &reading.imap.status, &fetch->cursor);
    imap_place_release(&reading.place);
    imap_end(&reading.imap);
    return ok || fetch->left_some; /* the store's fault has been reported */
}

bool imap_list(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    Imap imap;
    imap_start(&imap, post, route->target, outcome);
    bool ok = imap_list_spares(&imap, targets);
    imap_end(&imap);
    return ok;
}

bool imap_test(Post *post, const Route *route, Outcome *outcome) {
    Imap imap;
    imap_start(&imap, post, route->target, outcome);
    bool ok = imap_open(&imap);
    imap_end(&imap);
    return ok;
}
