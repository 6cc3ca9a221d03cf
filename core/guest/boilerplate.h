/* The lines that mail programs and gateways add to what a person wrote. */
#ifndef CORE_GUEST_BOILERPLATE_H
#define CORE_GUEST_BOILERPLATE_H

#include "core/base/names.h"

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
