/* Each input is tried as every answer of an IMAP server, as a folder's name, and as a cursor. */
#include "tests/fuzz/fuzz.h"

#include "cmd/transport/mail/imap.h"
#include "core/base/scan.h"

static void check_answers(const Buffer *text) {
    Names uids = {0};
    Buffer mail = {0};
    ImapStatus status;
    if (imap_answer_status(text->data, &status))
        assert(status.last_uid >= 0 && status.last_uid < UINT32_MAX);
    if (imap_answer_uids(text->data, 10, 99, &uids, IGNORED))
        FOR_EACH_NAME (uid, &uids)
            assert(scan_form(&uid, "00") && !*uid);
    assert(imap_answer_mail(text, &mail) ? mail.length < text->length : mail.length == 0);
    names_release(&uids);
    buffer_release(&mail);
}

/* A name goes into a URL and a command, where it must end neither. */
static void check_folder(const char *text) {
    Buffer escaped = {0};
    const char *name = imap_answer_folder(text);
    text_add_percent_encoded(&escaped, name ? name : imap_folder_name(text), "");
    assert(strspn(buffer_text(&escaped), ASCII_LETTERS ASCII_DIGITS "%") == escaped.length);
    buffer_release(&escaped);
}

static bool rewrite(const char *cursor, Buffer *out) {
    static const ImapStatus status = {7, 500};
    ImapPlace place = {0};
    if (!imap_place_read(&place, cursor, &status))
        return false;
    assert(place.settled <= place.ageing && place.ageing <= place.searched);
    assert(place.searched <= status.last_uid);
    imap_place_write(&place, &status, out);
    imap_place_release(&place);
    return true;
}

static void check_cursor(const char *text) {
    Buffer first = {0}, second = {0}, third = {0};
    if (rewrite(text, &first))
        assert(rewrite(first.data, &second) && rewrite(second.data, &third) &&
               strcmp(second.data, third.data) == 0);
    buffer_release(&first);
    buffer_release(&second);
    buffer_release(&third);
}

static void check(Buffer *bytes) {
    check_answers(bytes);
    check_folder(bytes->data);
    check_cursor(bytes->data);
}

FUZZ_BYTES(check)
