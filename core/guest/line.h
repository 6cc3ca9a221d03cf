/* The writer's own lines, cut into words, and each with its place in the reply. */
#ifndef CORE_GUEST_LINE_H
#define CORE_GUEST_LINE_H

#include "core/base/names.h"
#include "core/guest/word.h"

/* What lies further down, or further along, could neither act nor fit in a remark. */
enum { MAX_LINES = 40, MAX_LINE_WORDS = 100 };

typedef struct {
    const char *text; /* as typed */
    Buffer plain;     /* which the words point into */
    Word words[MAX_LINE_WORDS];
    size_t count;
    Kinds kinds;     /* of its words */
    bool understood; /* every word is harmless or a request */
    bool after_gap;
    bool says_more;    /* than a signature would: it may be more than names and small print */
    bool is_signature; /* from "regards", a name or a rule to the paragraph's end; or small print */
    bool signed_off;   /* it is the signature, or comes after it and is no postscript */
} Line;

typedef struct {
    Line items[MAX_LINES];
    size_t count;
} Lines;

/* `own` is from quote_strip, and is borrowed. NULL on failure; end with lines_free. */
Lines *lines_read(const Names *own, const WordContext *context);
void lines_free(Lines *lines);

#endif
