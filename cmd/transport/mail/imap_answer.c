#include "cmd/transport/mail/imap_answer.h"

#include <inttypes.h>

#include "cmd/transport/mail/account.h"
#include "core/base/scan.h"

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
