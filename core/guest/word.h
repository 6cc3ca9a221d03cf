/* The words of a reply, each with what it means to us. A phrase, a move, a number and a sign each
 * count as one word. */
#ifndef CORE_GUEST_WORD_H
#define CORE_GUEST_WORD_H

#include <stddef.h>

#include "core/base/names.h"
#include "core/base/timestamp.h"
#include "core/rules/rules.h"

typedef enum {
    /* Harmless */
    WORD_MARK,     /* a bracket, a star, a bullet */
    WORD_BREAK,    /* a comma or the like, which ends a clause */
    WORD_EXCLAIM,  /* the same, with feeling */
    WORD_FILLER,   /* "then" */
    WORD_PLEASE,   /* which would make an order of "resign" */
    WORD_GREETING, /* with the name that follows it */
    WORD_COURTESY, /* "well played" */
    WORD_SIGN_OFF, /* "kind regards" */
    WORD_CASUAL,   /* "lol": harmless, but the writer may be joking or quoting */
    WORD_HOST,     /* a part of that player's name */
    WORD_GUEST,

    /* Harmless beside the request that they belong to */
    WORD_OF_MOVE, /* "I choose" */
    WORD_OF_WISH, /* "I would like a" */
    WORD_OF_DRAW, /* "I offer you", which beside any other wish is an offer to the host */
    WORD_OF_STOP, /* "sending me these" */

    /* Requests */
    WORD_MOVE,    /* with both its places, or "off" or "pass" */
    WORD_POINT,   /* a lone number from 1 to 24 */
    WORD_OK,      /* yes, unless it leads in to something else */
    WORD_JOIN,    /* "I'm in": yes, but only to an invitation */
    WORD_PLAY_ON, /* no, but only to a draw */
    WORD_YES,
    WORD_NO,
    WORD_ACCEPT,
    WORD_DECLINE,
    WORD_DRAW,
    WORD_TAKEBACK,
    WORD_RESIGN, /* which could be an order to the host */
    WORD_I_RESIGN,
    WORD_GIVE_UP, /* the series */
    WORD_PAUSE,
    WORD_SPAN, /* "10 days" */
    WORD_DATE, /* "2027-01-10" */
    WORD_RESUME,
    WORD_CLAIM,
    WORD_STOP,
    WORD_BOARD,
    WORD_HELP,

    /* Not harmless */
    WORD_QUESTION,   /* the mark */
    WORD_NOT,        /* a negation */
    WORD_DOUBT,      /* "until", "allowed": what stands beside it may be no move */
    WORD_SPELLED,    /* a point in letters */
    WORD_CORRECTION, /* "oops", "instead" */
    WORD_POSTSCRIPT,
    WORD_SMALL_PRINT, /* "confidential" */
    WORD_FIGURE, /* a time, a year, an address, a make of phone: numbers beside it are no points */
    WORD_UNKNOWN,
} WordKind;

/* A set of kinds, as in KIND(YES) | KIND(NO). */
typedef uint64_t Kinds;
#define KIND_BIT(kind) ((Kinds)1 << (kind))
#define KIND(name) KIND_BIT(WORD_##name)
#define KINDS_BETWEEN(first, last) (2 * KIND(last) - KIND(first))

#define HARMLESS_KINDS KINDS_BETWEEN(MARK, OF_STOP)
#define COURTESIES (KIND(COURTESY) | KIND(SIGN_OFF))
#define MOVE_KINDS (KIND(MOVE) | KIND(POINT))
#define REQUEST_KINDS KINDS_BETWEEN(MOVE, HELP)

typedef struct {
    WordKind kind;
    bool vague; /* it only hints at its kind, as "I give up" and "5th" do */
    const char *start, *end;
    Move move; /* of a move; and of a point, as the move that enters there */
    Time span;
} Word;

/* What a word can depend on. Names are in plain form, with spaces between their parts. */
typedef struct {
    const Position *position;
    const char *host, *guest;
} WordContext;

/* Reads the word at `*cursor`, in a line that is in plain form (plain.h). False at its end. */
bool word_next(const char *line, const char **cursor, const WordContext *context, Word *word);

/* A row of the vocabulary: phrases in lower case, with "|" between them. */
typedef struct {
    WordKind kind;
    bool vague;
    const char *phrases;
} Meaning;

/* Ends with a row that has no phrases. The longest phrase wins, and then the first. */
extern const Meaning vocabulary[];

/* The writer's own lines, cut into words, and each with its place in the reply. */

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
