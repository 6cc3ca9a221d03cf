/* Mail and mboxes, with their HTML and the signs of a machine or a bounce. */
#include "tests/fuzz/fuzz.h"

#include "cmd/transport/mail/parse.h"
#include "core/base/scan.h"

static bool check_mail(void *ids, Mail *mail) {
    Id match;
    assert(mail->excess || is_id(mail->id.text));
    assert(text_is_clean(mail->sender_name) && mail->words.length <= mail->all.length);
    if (bounce_find_match(mail, &match))
        assert(match.text[0] && !match.text[strspn(match.text, HEX_DIGITS)]);
    buffer_add(ids, mail->id.text);
    return true;
}

/* A mail that got another id on a second reading would be played twice. */
static void check(Buffer *bytes) {
    Buffer first = {0}, second = {0};
    assert(mail_each(bytes->data, bytes->length, check_mail, &first));
    assert(mail_each(bytes->data, bytes->length, check_mail, &second));
    assert(strcmp(buffer_text(&first), buffer_text(&second)) == 0);
    buffer_release(&first);
    buffer_release(&second);
}

FUZZ_BYTES(check)
