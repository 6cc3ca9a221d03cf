/* Fetching game mail from someone's real inbox by IMAP. The server searches, so no other mail
 * is downloaded, and a fetch that finds nothing new is one STATUS command however large the
 * mailbox.
 */
#include "cmd/transport/mail/imap.h"

#include <glib.h>
#include <inttypes.h>
#include <time.h>

#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/compose.h"
#include "core/text/address.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/match/match_store.h"

/* Our own mails, replies and bounces hold the domain. A mail from a tapped button has only the
 * subject, and some bounces only mention that. */
#define GAME_SUBJECT "SUBJECT \"" SUBJECT_WORD "\""
#define GAME_MAIL                                                                                  \
    "OR OR OR " GAME_SUBJECT " BODY \"" SUBJECT_WORD "\" TEXT \"@" MESSAGE_ID_DOMAIN               \
    "\" BODY \"BEGIN GRASSHOPPER TURN\""

/* A server's search may not know a new mail at once. So the LATEST_UIDS are searched again: by
 * subject, which is cheap, and in full once they have been there for this long. */
#define SEARCH_LAG HOUR

/* How far back the first reading of a folder goes, unless a live match is older. */
#define FIRST_READING (90 * DAY)

enum {
    LATEST_UIDS = 200,
    SEARCH_RANGE = 1000, /* UIDs to a search */
    MAX_RANGES = 64,
    TIMEOUTS_A_MAIL = 12,
    /* libcurl 7 cuts a long answer to SEARCH and still reports success. So we use its largest
     * buffer, and check that the answer's line is whole. */
    BUFFER_BYTES = 512 * 1024,
};

/* Folders' names */

/* Moves `run` to `out` in IMAP's modified UTF-7, which is UTF-16 in base64 between & and -. */
static void flush_run(Buffer *out, Buffer *run) {
    if (run->length == 0)
        return;
    gsize length;
    g_autofree char *units = g_convert(run->data, -1, "UTF-16BE", "UTF-8", NULL, &length, NULL);
    buffer_release(run);
    if (!units)
        return;
    g_autofree char *letters = g_strdelimit(g_base64_encode((guchar *)units, length), "/", ',');
    buffer_printf(out, "&%.*s-", (int)strcspn(letters, "="), letters);
}

const char *imap_folder_name(const char *written) {
    AUTO(Buffer) name = {0}, run = {0}; /* the run is of bytes that are not printable ASCII */
    for (const char *at = written; *at; at++) {
        int byte = (unsigned char)*at;
        bool is_escape = byte == '%' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        if (is_escape) {
            byte = g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]);
            at += 2;
        }
        if (g_ascii_isprint(byte)) {
            flush_run(&name, &run);
            buffer_printf(&name, "%c%s", byte, byte == '&' && !is_escape ? "-" : "");
        } else {
            buffer_add_char(&run, (char)byte);
        }
    }
    flush_run(&name, &run);
    return formatted("%s", buffer_text(&name));
}

/* The server's answers */

/* Reads a word, or a text in quotes, and moves past it. */
static const char *read_string(const char **at) {
    AUTO(Buffer) text = {0};
    bool is_quoted = scan_text(at, "\"");
    while (**at && **at != (is_quoted ? '"' : ' ')) {
        if (is_quoted && **at == '\\' && (*at)[1])
            ++*at;
        buffer_add_char(&text, *(*at)++);
    }
    scan_text(at, "\"");
    return formatted("%s", buffer_text(&text));
}

/* The line is as in: * LIST (\HasNoChildren \Junk) "/" "[Gmail]/Spam" */
const char *imap_answer_folder(const char *line) {
    const char *rest = strstr(line, ") ");
    if (!rest || !scan_word(&line, "* list ("))
        return NULL;
    const char *flags = formatted("%.*s ", (int)(rest - line), line);
    rest += 2;
    read_string(&rest); /* the separator */
    if (!scan_text(&rest, " ") || *rest == '{' ||
        text_find_any(flags, "\\Noselect |\\NonExistent "))
        return NULL;
    return read_string(&rest);
}

/* Looks only in the last brackets, since the folder's name before them might hold any words. */
static bool find_number(const char *answer, const char *name, int64_t *number) {
    const char *list = strrchr(answer, '('), *at = list ? strstr(list, name) : NULL;
    return at && scan_text(&at, name) && scan_number(&at, UINT32_MAX, number);
}

bool imap_answer_status(const char *answer, ImapStatus *status) {
    int64_t next_uid, count;
    if (!find_number(answer, "UIDVALIDITY ", &status->validity) ||
        !find_number(answer, "UIDNEXT ", &next_uid))
        return false;
    status->last_uid = MAX(next_uid - 1, 0);
    status->is_empty = find_number(answer, "MESSAGES ", &count) && count == 0;
    return true;
}

static const char *uid_text(int64_t uid) {
    return formatted("%" PRId64, uid);
}

/* For what uid_text has written. */
static int64_t uid_number(const char *uid) {
    return strtoll(uid, NULL, 10);
}

bool imap_answer_uids(const char *answer, int64_t first, int64_t last, Names *uids, Error *error) {
    const char *at = strstr(answer, "* SEARCH");
    if (!at)
        return true;
    if (!strchr(at, '\n'))
        return FAIL(error, ERR_IO, "searching: the server's answer was cut");
    at += strlen("* SEARCH");
    for (int64_t uid; scan_text(&at, " ") && scan_number(&at, UINT32_MAX, &uid);)
        if (uid >= first && uid <= last)
            names_add(uids, uid_text(uid));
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

/* The cursor */

static bool scan_next(const char **cursor, int64_t *number) {
    *cursor += strspn(*cursor, " \n");
    return scan_number(cursor, TIME_MAX, number);
}

static void scan_uids(const char **cursor, const char *title, Names *uids) {
    *cursor += strspn(*cursor, " \n");
    if (scan_text(cursor, title))
        for (int64_t uid; scan_next(cursor, &uid);)
            names_include(uids, uid_text(uid));
}

bool imap_place_read(ImapPlace *place, const char *cursor, const ImapStatus *status) {
    int64_t validity, settled;
    if (!scan_next(&cursor, &validity) || validity != status->validity ||
        !scan_next(&cursor, &settled) || settled > status->last_uid)
        return false;
    place->settled = settled;
    if (!scan_next(&cursor, &place->searched) || !scan_next(&cursor, &place->ageing) ||
        !scan_next(&cursor, &place->aged_from) || !scan_next(&cursor, &place->since) ||
        settled > place->ageing || place->ageing > place->searched ||
        place->searched > status->last_uid)
        *place = (ImapPlace){settled, settled, settled};
    scan_uids(&cursor, "taken", &place->taken);
    scan_uids(&cursor, "withheld", &place->withheld);
    return true;
}

static void add_uids(Buffer *out, const char *title, const Names *uids, int64_t above) {
    buffer_printf(out, "\n%s", title);
    FOR_EACH_NAME (uid, uids)
        if (uid_number(uid) > above)
            buffer_printf(out, " %s", uid);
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

/* Commands */

/* A visit to one folder, over one connection. Whatever fails says why in `outcome`. */
typedef struct {
    Post *post;
    Outcome *outcome;
    const char *server; /* the URL without a folder */
    const char *folder; /* the server's name for the folder */
    Dialogue dialogue;  /* of the last request */
    ImapStatus status;  /* once the folder is open */

    /* Only for a fetch. */
    Fetch *fetch;
    ImapPlace place;
    unsigned steps;    /* searches and downloads so far */
    Error withholding; /* why the server last withheld a mail */
} Imap;

static Imap imap_start(Post *post, const char *url, Outcome *outcome) {
    const char *path = url_split(url).path.start;
    return (Imap){post, outcome, .server = formatted("%.*s", (int)(path - url), url),
                  .folder = imap_folder_name(path[0] && path[1] ? path + 1 : "INBOX")};
}

static void imap_release(Imap *imap) {
    dialogue_release(&imap->dialogue);
    imap_place_release(&imap->place);
}
#define RELEASE_Imap imap_release

/* libcurl decodes % escapes in a command as it does in a URL. */
static const char *escaped(const char *text) {
    AUTO(Buffer) out = {0};
    text_add_percent_encoded(&out, text, "");
    return formatted("%s", buffer_text(&out));
}

static const char *url_of(const Imap *imap, const char *folder) {
    return formatted("%s/%s", imap->server, escaped(folder));
}

/* Without a command, this downloads the mail that the URL names. After a transcript the connection
 * is closed, since libcurl may have taken a line of the mail for one of the server's. */
static bool perform(Imap *imap, const char *url, const char *command, bool with_transcript) {
    Post *post = imap->post;
    dialogue_release(&imap->dialogue);
    imap->dialogue = (Dialogue){
        post, imap->outcome, SETTING_MAIL_IMAP, {.limit = MAX_MAIL_BYTES + 1}, with_transcript};
    if (!dialogue_begin(&imap->dialogue, url))
        return false;
    SET_OPTION(post, CURLOPT_CUSTOMREQUEST, command);
    SET_OPTION(post, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES);
    SET_OPTION(post, CURLOPT_FORBID_REUSE, (long)with_transcript);
    if (!command) { /* a large mail may take long, so long as it keeps coming */
        long timeout = settings_number(post->settings, SETTING_TIMEOUT);
        SET_OPTION(post, CURLOPT_TIMEOUT, timeout * TIMEOUTS_A_MAIL);
        SET_OPTION(post, CURLOPT_LOW_SPEED_LIMIT, 1000L);
        SET_OPTION(post, CURLOPT_LOW_SPEED_TIME, timeout);
    }
    return dialogue_perform(&imap->dialogue);
}

/* Runs a command in the folder. */
static bool ask(Imap *imap, const char *command) {
    return perform(imap, url_of(imap, imap->folder), command, false);
}

static const char *answer(const Imap *imap) {
    return buffer_text(&imap->dialogue.reply.data);
}

/* Logs in, and asks how the folder stands. */
static bool open_folder(Imap *imap) {
    g_autofree char *quoted = g_strescape(imap->folder, NULL); /* the name is printable ASCII */
    const char *command =
        formatted("STATUS \"%s\" (UIDVALIDITY UIDNEXT MESSAGES)", escaped(quoted));
    bool asked = perform(imap, imap->server, command, false);
    if (!asked && imap->dialogue.code != CURLE_QUOTE_ERROR)
        return false;
    if (asked && imap_answer_status(answer(imap), &imap->status))
        return true;
    return FAIL(&imap->outcome->error, ERR_IO,
                "opening the folder %.100s: the server refuses%s; "
                "check mail.imap and mail.password-command",
                imap->folder, dialogue_reason(&imap->dialogue));
}

static bool search(Imap *imap, int64_t first, int64_t last, const char *criteria, Names *uids) {
    return ask(imap,
               formatted("UID SEARCH UID %" PRId64 ":%" PRId64 " %s", first, last, criteria)) &&
           imap_answer_uids(answer(imap), first, last, uids, &imap->outcome->error);
}

/* Finds out whether one mail meets the criteria. */
static bool search_one(Imap *imap, const char *uid, const char *criteria, bool *found) {
    AUTO(Names) uids = {0};
    bool ok = search(imap, uid_number(uid), uid_number(uid), criteria, &uids);
    *found = uids.count > 0;
    return ok;
}

/* A mail that is past the limit on size is downloaded as far as that. */
static bool download_by_url(Imap *imap, const char *uid, Buffer *mail) {
    Reply *reply = &imap->dialogue.reply;
    const char *url = formatted("%s;UID=%s", url_of(imap, imap->folder), uid);
    if (!perform(imap, url, NULL, false) && !reply->cut)
        return false;
    *mail = reply->data;
    reply->data = (Buffer){0};
    return true;
}

/* libcurl gives up on a download when the server reports a changed flag ahead of the mail. With a
 * command of our own it passes on all the lines, though not those of a large mail. By then the flag
 * has been reported, so a third try gets even that. */
static bool download(Imap *imap, const char *uid, Buffer *mail) {
    if (download_by_url(imap, uid, mail))
        return true;
    if (imap->dialogue.code != CURLE_WEIRD_SERVER_REPLY)
        return false;
    if (perform(imap, url_of(imap, imap->folder), formatted("UID FETCH %s BODY.PEEK[]", uid),
                true) &&
        (imap_answer_mail(&imap->dialogue.transcript, mail) ||
         imap_answer_mail(&imap->dialogue.reply.data, mail)))
        return true;
    return download_by_url(imap, uid, mail);
}

/* After a failed download: libcurl has one code for a mail that is gone and for one that the server
 * will not give just now. This asks which it is, and fails if the download failed otherwise. */
static bool ask_if_withheld(Imap *imap, const char *uid, bool *is_withheld) {
    const char *reason = dialogue_reason(&imap->dialogue);
    CURLcode code = imap->dialogue.code;
    if ((code != CURLE_REMOTE_FILE_NOT_FOUND && code != CURLE_WEIRD_SERVER_REPLY) ||
        !search_one(imap, uid, "ALL", is_withheld))
        return false;
    if (*is_withheld)
        error_set(&imap->withholding, ERR_IO,
                  "the server withholds a game mail%s, which will be asked for again; if that "
                  "lasts, save the mail, give it to 'grasshopper receive', and delete it",
                  reason);
    return true;
}

/* A folder that is read-only refuses this, which is no failure. */
static bool mark_unread(Imap *imap, const char *uid) {
    return ask(imap, formatted("UID STORE %s -FLAGS.SILENT (\\Seen)", uid)) ||
           imap->dialogue.code == CURLE_QUOTE_ERROR;
}

/* Reading a folder */

/* The first search and the first mail are done even after the deadline, so that a slow server is
 * read in the end. */
static bool may_go_on(Imap *imap) {
    return imap->steps++ < 2 || post_has_time(imap->post, imap->outcome);
}

/* Hands one mail over, or adds its UID to `withheld`. False also where the caller of the fetch
 * cannot take the mail. */
static bool read_mail(Imap *imap, const char *uid, Names *withheld) {
    STRING_SCOPE;
    Fetch *fetch = imap->fetch;
    AUTO(Buffer) mail = {0};
    bool is_unread, is_withheld = false;
    if (!may_go_on(imap) || !search_one(imap, uid, "UNSEEN", &is_unread))
        return false;
    bool has_mail = download(imap, uid, &mail);
    if (!has_mail && !ask_if_withheld(imap, uid, &is_withheld))
        return false;

    /* libcurl cannot download a mail without marking it as read. If undoing that fails, the mail is
     * still handed over. */
    bool ok = true;
    if (is_unread && (has_mail || is_withheld))
        ok = mark_unread(imap, uid);
    if (ok)
        *imap->outcome = (Outcome){0}; /* the failures on the way have been overcome */
    /* A mail that only has to wait for another stays untaken, so the search that is repeated for an
     * hour offers it again. It must not hold up the mails after it, which may bring what it waits
     * for. */
    if (has_mail && !fetch->take(fetch->context, &(Found){buffer_text(&mail), mail.length}))
        return ok && !fetch->left_some;
    if (!has_mail && !ok)
        return false;
    if (is_withheld)
        names_include(withheld, uid);
    names_include(&imap->place.taken, uid);
    return ok;
}

static bool read_withheld(Imap *imap) {
    AUTO(Names) still = {0};
    Names *withheld = &imap->place.withheld;
    FOR_EACH_NAME (uid, withheld)
        if (!read_mail(imap, uid, &still))
            return false;
    names_release(withheld);
    names_include_all(withheld, &still);
    return true;
}

static bool read_range(Imap *imap, int64_t first, int64_t last, const char *criteria) {
    ImapPlace *place = &imap->place;
    char date[32] = "";
    time_t since = (time_t)place->since;
    struct tm parts;
    if (since && gmtime_r(&since, &parts))
        strftime(date, sizeof date, "SINCE %d-%b-%Y ", &parts);
    AUTO(Names) found = {0};
    if (!may_go_on(imap) || !search(imap, first, last, formatted("%s%s", date, criteria), &found))
        return false;
    FOR_EACH_NAME (uid, &found)
        if (!names_contain(&place->taken, uid) && !read_mail(imap, uid, &place->withheld))
            return false;
    return true;
}

/* No search is needed any more up to `uid`, nor for the taken mails that follow it directly. */
static void settle(ImapPlace *place, int64_t uid) {
    place->settled = MAX(place->settled, uid);
    while (place->settled < place->searched &&
           names_contain(&place->taken, uid_text(place->settled + 1)))
        place->settled++;
    if (place->ageing <= place->settled) {
        place->ageing = place->searched;
        place->aged_from = time_now();
    }
}

/* See SEARCH_LAG. */
static bool search_again(Imap *imap) {
    ImapPlace *place = &imap->place;
    if (place->settled == place->searched)
        return true;
    Time age = time_now() - place->aged_from;
    bool has_aged = age >= SEARCH_LAG || age < 0;
    if (!read_range(imap, place->settled + 1, place->searched,
                    has_aged || imap->fetch->thorough ? GAME_MAIL : GAME_SUBJECT))
        return false;
    settle(place, has_aged ? place->ageing : 0);
    imap->steps = 0;
    return true;
}

static bool search_new(Imap *imap) {
    ImapPlace *place = &imap->place;
    int64_t end = imap->status.last_uid;
    /* UIDs can lie far apart, so the number of searches is bounded too. */
    int64_t range = MAX((end - place->searched) / MAX_RANGES, SEARCH_RANGE);
    while (place->searched < end) {
        int64_t last = MIN(place->searched + range, end);
        if (!read_range(imap, place->searched + 1, last, GAME_MAIL))
            return false;
        place->searched = last;
        settle(place, MIN(end - LATEST_UIDS, last));
    }
    return true;
}

static bool read_folder(Imap *imap) {
    ImapPlace *place = &imap->place;
    if (imap->status.is_empty) { /* some servers refuse to search an empty folder */
        place->settled = imap->status.last_uid;
        names_release(&place->withheld);
        return true;
    }
    if (!read_withheld(imap) || !search_again(imap) || !search_new(imap))
        return false;
    if (place->withheld.count == 0)
        return true;
    imap->outcome->error = imap->withholding;
    return false;
}

/* Where a first reading begins; 0, for all mail, if a match cannot be read. */
static Time oldest_of_interest(Store *store) {
    Time oldest = time_now() - FIRST_READING;
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    if (!store_list_matches(store, LIVE_MATCHES, &names, IGNORED))
        return 0;
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        if (!store_load_match(store, name, &match, IGNORED))
            return 0;
        oldest = time_min(oldest, stored_header(&match)->created);
    }
    return time_max(oldest - 2 * DAY, 0); /* the server's day is in its own zone */
}

bool imap_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    AUTO(Imap) imap = imap_start(post, route->target, outcome);
    imap.fetch = fetch;
    if (!open_folder(&imap))
        return false;
    if (!imap_place_read(&imap.place, fetch->old_cursor, &imap.status))
        imap.place.since = oldest_of_interest(post->store);
    bool ok = read_folder(&imap);
    imap_place_write(&imap.place, &imap.status, &fetch->cursor);
    return ok || fetch->left_some; /* a mail that `take` has left is its own to report */
}

bool imap_list(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    AUTO(Imap) imap = imap_start(post, route->target, outcome);
    if (!perform(&imap, imap.server, "LIST \"\" \"*\"", false))
        return false;
    char *rest = imap.dialogue.reply.data.data;
    for (const char *line; (line = text_next_line(&rest));) {
        STRING_SCOPE;
        const char *name = imap_answer_folder(line);
        if (name && !same_text(name, imap.folder))
            names_include(targets, url_of(&imap, name));
    }
    return true;
}

bool imap_test(Post *post, const Route *route, Outcome *outcome) {
    AUTO(Imap) imap = imap_start(post, route->target, outcome);
    return open_folder(&imap);
}
