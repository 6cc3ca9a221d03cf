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

/* Adds the writer's own lines, tidied, with an empty one between paragraphs. Left out is all from
 * an opening to the end line, however it is marked or wrapped; any other quote; the lines that
 * introduce one; and what mail programs add by themselves. Cuts up `text`. */
bool quote_strip(char *text, const Original *original, Names *own);

/* The lines that mail programs and gateways add to what a person wrote. */

/* Adds the lines of `text`, tidied, with one empty line between paragraphs. Left out are a
 * gateway's banner, PGP's first lines, and "Sent from my phone". A quoted line begins with ">" or
 * "|", and a rule with its title has a line to itself. Cuts up `text`. */
bool boilerplate_strip(char *text, Names *lines);

bool line_is_quoted(const char *line);

/* "________", or "---- Original message ----". */
bool line_is_rule(const char *line);

/* "-- " above a signature, or the start of PGP's. */
bool line_is_signature_mark(const char *line);

#endif
