/* Reading a guest's reply. We cannot know every language, so what matters is to know when we have
 * not understood: a request is certain only where every word around it is known to be harmless. */
#ifndef CORE_GUEST_REPLY_H
#define CORE_GUEST_REPLY_H

#include "core/guest/quote.h"
#include "core/guest/request.h"

enum { MAX_REPLY_BYTES = 1 << 20 };

/* Both texts are fit for a remark, or empty, and last for the STRING_SCOPE. */
typedef struct {
    GuestRequest request;
    Certainty certainty;
    const char *text;   /* all that the guest wrote */
    const char *remark; /* what they say beside the request; beside a guess, all or nothing */
    bool retracts;      /* its words may take back an earlier mail: "wait", "no", "not 3/9" */
    bool is_courtesy;   /* it holds nothing but greetings, thanks and the like */
} GuestReply;

typedef struct {
    const Game *shown; /* by the mail that is answered */
    Original original;
    const char *guest_names; /* whatever the guest might sign with */
    bool is_doubtful;        /* for a reason outside the text, so that it gives a guess at most */
    bool host_has_asked;     /* something in a remark, to which a lone number may be the answer */
    bool answers_question;   /* the mail that is answered asked "Did you mean to ...?" */
} ReplyContext;

/* Reads the plain text of a reply. */
GuestReply reply_read(const char *text, const ReplyContext *context);

/* Whether a reply may correct `earlier`, a request of the same guest's that is not carried out yet.
 * A request that would end the game is put in doubt by all but a courtesy or a repeat. */
bool reply_corrects(const GuestReply *reply, const GuestRequest *earlier, bool ends_game);

#endif
