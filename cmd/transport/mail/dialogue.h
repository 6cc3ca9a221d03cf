/* What a mail server says during one request. libcurl keeps none of it. */
#ifndef CMD_TRANSPORT_MAIL_DIALOGUE_H
#define CMD_TRANSPORT_MAIL_DIALOGUE_H

#include "cmd/transport/transfer.h"

/* Set the first two; end with dialogue_release. */
typedef struct {
    Reply reply;
    bool keeps_transcript;

    Buffer transcript; /* all its lines */
    Buffer refusal;    /* its last answer that was no success, in one line */
    bool continues;    /* that has more lines to come */
} Dialogue;

void dialogue_release(Dialogue *dialogue);

/* For CURLOPT_HEADERFUNCTION, with a Dialogue as its context. */
size_t dialogue_note_line(char *bytes, size_t size, size_t count, void *context);

/* Whether the refusal is only for now. */
bool dialogue_says_later(const Dialogue *dialogue);

#endif
