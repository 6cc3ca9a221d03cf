#include "cmd/transport/mail/imap_session.h"

#include <inttypes.h>

#include "cmd/transport/mail/folder_name.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "core/text/url.h"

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
    return SET_OPTION(post, CURLOPT_TIMEOUT, timeout * TIMEOUTS_A_MAIL) &&
           SET_OPTION(post, CURLOPT_LOW_SPEED_LIMIT, 1000L) &&
           SET_OPTION(post, CURLOPT_LOW_SPEED_TIME, timeout);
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
    if (SET_OPTION(post, CURLOPT_CUSTOMREQUEST, command) &&
        SET_OPTION(post, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES) &&
        SET_OPTION(post, CURLOPT_FORBID_REUSE, (long)with_transcript) &&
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
