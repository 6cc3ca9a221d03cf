/* Telling what the writer of a mail typed from what we sent, and what mail programs added. */
#ifndef CORE_GUEST_QUOTE_H
#define CORE_GUEST_QUOTE_H

#include "core/base/names.h"

/* Every subject of ours has this word, by which game mail is found in a mailbox. */
#define SUBJECT_WORD "Grasshopper:"

/* Our mail to a guest ends with this line. */
#define QUOTE_END_LINE "End of this Grasshopper letter."

/* What is known of the mail that a reply answers. Any of it may be empty. */
typedef struct {
    const char *name, *address; /* of its sender */
    Names openings;             /* sentences with which it, or a part of it, can begin */
} Original;

/* Adds the lines of `text` to `own`, tidied, and with an empty line in place of each that the
 * writer did not type. Those are: all from an opening to our end line, however it is marked or
 * wrapped; any other quote; the lines that introduce a quote; a gateway's banner; PGP's first
 * lines; and "Sent from my phone". */
void quote_strip(const char *text, const Original *original, Names *own);

/* Whether the line is a horizontal rule: "________", or "---- Original message ----". */
bool text_is_rule(const char *line);

#endif
