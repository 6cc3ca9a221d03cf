/* The few IMAP commands that we need, on one folder and over one connection. */
#ifndef CMD_TRANSPORT_MAIL_IMAP_SESSION_H
#define CMD_TRANSPORT_MAIL_IMAP_SESSION_H

#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/imap_answer.h"

/* Start with imap_start, and end with imap_end. What fails says why in `outcome`. */
typedef struct {
    Post *post;
    Outcome *outcome;
    const char *server; /* the URL without a folder */
    Buffer folder;      /* the server's name for it */
    Dialogue dialogue;
    CURLcode code;     /* of the last request */
    ImapStatus status; /* once it is open */
} Imap;

void imap_start(Imap *imap, Post *post, const char *url, Outcome *outcome);
void imap_end(Imap *imap);

/* Logs in, and asks how the folder stands. */
bool imap_open(Imap *imap);

/* Adds the URLs of the other folders in which a reply may lie. */
bool imap_list_spares(Imap *imap, Names *urls);

/* Adds the UIDs in the range that fit, each after a space. */
bool imap_search(Imap *imap, int64_t first, int64_t last, const char *criteria, Buffer *uids);

typedef enum { MAIL_FETCHED, MAIL_GONE, MAIL_WITHHELD } Fetched;

/* A mail past the limit is fetched as far as that. For one that is withheld, `outcome` has the
 * server's reason. Even on failure, `*fetched` tells whether `mail` is whole. */
bool imap_fetch_mail(Imap *imap, int64_t uid, Buffer *mail, Fetched *fetched);

#endif
