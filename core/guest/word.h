/* The lines of a guest's reply, cut into words, each with what it means to us. A phrase, a move, a
 * number and a punctuation mark each count as one word. */
#ifndef CORE_GUEST_WORD_H
#define CORE_GUEST_WORD_H

#include "core/guest/quote.h"
#include "core/guest/request.h"

/* Each kind of word is one bit, so that a set of kinds is written WORD_YES | WORD_NO. There are too
 * many for an enum. Their order matters to KINDS_BETWEEN, which includes both its ends. */
typedef uint64_t Kinds;
#define KIND_BIT(index) ((Kinds)1 << (index))
#define KINDS_BETWEEN(first, last) (2 * (last) - (first))

/* Harmless */
#define WORD_MARK KIND_BIT(0)     /* a bracket, a star, a bullet */
#define WORD_BREAK KIND_BIT(1)    /* a comma or the like, which ends a clause */
#define WORD_EXCLAIM KIND_BIT(2)  /* an exclamation mark */
#define WORD_FILLER KIND_BIT(3)   /* "then" */
#define WORD_PLEASE KIND_BIT(4)   /* which would make an order of "resign" */
#define WORD_GREETING KIND_BIT(5) /* with the name that follows it */
#define WORD_COURTESY KIND_BIT(6) /* "well played" */
#define WORD_SIGN_OFF KIND_BIT(7) /* "kind regards" */
#define WORD_CASUAL KIND_BIT(8)   /* "lol": the writer may be joking or quoting */
#define WORD_HOST KIND_BIT(9)     /* a part of the host's name */
#define WORD_GUEST KIND_BIT(10)   /* a part of the guest's name */

/* Harmless beside the request that they belong to */
#define WORD_OF_MOVE KIND_BIT(11) /* "I choose" */
#define WORD_OF_WISH KIND_BIT(12) /* "I would like a" */
#define WORD_OF_DRAW KIND_BIT(13) /* "I offer you" */
#define WORD_OF_STOP KIND_BIT(14) /* "sending me these" */

/* Requests */
#define WORD_MOVE KIND_BIT(15)    /* with both its places, or "off" or "pass" */
#define WORD_POINT KIND_BIT(16)   /* a lone number from 1 to 24 */
#define WORD_OK KIND_BIT(17)      /* yes, unless it leads in to something else */
#define WORD_JOIN KIND_BIT(18)    /* "I'm in": yes, but only to an invitation */
#define WORD_PLAY_ON KIND_BIT(19) /* no, but only to a draw */
#define WORD_YES KIND_BIT(20)
#define WORD_NO KIND_BIT(21)
#define WORD_ACCEPT KIND_BIT(22)
#define WORD_DECLINE KIND_BIT(23)
#define WORD_DRAW KIND_BIT(24)
#define WORD_TAKEBACK KIND_BIT(25)
#define WORD_RESIGN KIND_BIT(26) /* which could be an order to the host */
#define WORD_I_RESIGN KIND_BIT(27)
#define WORD_GIVE_UP KIND_BIT(28) /* "resign the series" */
#define WORD_PAUSE KIND_BIT(29)
#define WORD_RESUME KIND_BIT(30)
#define WORD_CLAIM KIND_BIT(31)
#define WORD_STOP KIND_BIT(32)
#define WORD_BOARD KIND_BIT(33)
#define WORD_HELP KIND_BIT(34)
#define WORD_SPAN KIND_BIT(35) /* "10 days" */
#define WORD_DATE KIND_BIT(36) /* "2027-01-10" */

/* Not harmless */
#define WORD_QUESTION KIND_BIT(37)   /* a question mark */
#define WORD_NOT KIND_BIT(38)        /* a negation */
#define WORD_DOUBT KIND_BIT(39)      /* "maybe", "if": what stands beside it may be no move */
#define WORD_SPELLED KIND_BIT(40)    /* a point in letters */
#define WORD_CORRECTION KIND_BIT(41) /* "oops", "instead" */
#define WORD_POSTSCRIPT KIND_BIT(42)
#define WORD_SMALL_PRINT KIND_BIT(43) /* "confidential" */
#define WORD_FIGURE KIND_BIT(44)      /* a time, a year, an address, a make of phone */
#define WORD_UNKNOWN KIND_BIT(45)

#define HARMLESS_KINDS KINDS_BETWEEN(WORD_MARK, WORD_OF_STOP)
#define REQUEST_KINDS KINDS_BETWEEN(WORD_MOVE, WORD_DATE)
#define MOVE_KINDS (WORD_MOVE | WORD_POINT)

typedef struct {
    const char *start, *end; /* in the plain form (text.h) of its line */
    Kinds kind;              /* exactly one */
    bool is_vague;           /* it only hints at its kind, as "I give up" and "5th" do */
    bool is_prose;           /* it is unknown, and in lower case, so it is no name */
    Wish wish;               /* that it names, if any */
    Move move;               /* of a move; and of a point, the move that enters there */
    Time span;               /* of WORD_SPAN */
} Word;

/* What lies further down, or further along, could neither act nor fit in a remark. */
enum { MAX_LINES = 40, MAX_LINE_WORDS = 100 };

/* A line that the guest typed. It has at least one byte of text, but may have no word. */
typedef struct {
    const char *text; /* as typed */
    Word items[MAX_LINE_WORDS];
    size_t count, unknown_count, prose_count;
    Kinds kinds;        /* of its words */
    bool is_understood; /* every word is harmless or a request */
    bool after_gap;     /* it begins a paragraph, other than the first */
    bool is_signature; /* from "regards", a name or a rule to the paragraph's end; or small print */
    bool says_more;    /* it may hold more than the names and small print of a signature */
    bool signed_off;   /* it is in the signature, or comes after that and is no postscript */
    bool in_opening;   /* set by reply.c, for the lines that make a certain request */
} Line;

/* All the lines of a reply, or a run of them. */
typedef struct {
    Line *items;
    size_t count;
} Lines;

/* Reads the lines that quote_strip has left in `own`, which is borrowed. `host` and `guest` hold
 * the names that each may go by. The words last for the STRING_SCOPE. Free `items`. */
Lines lines_read(const Names *own, const Position *position, const char *host, const char *guest);

#endif
