/* A link's last word: that it is revoked, or that one of its matches is removed. The link or the
 * match is no longer there to derive that from, so the signed state is kept in a file of its own,
 * and stays on the relay for LINK_PATIENCE. Write one only in a transaction. */
#ifndef STORE_DELIVERY_LAST_WORD_H
#define STORE_DELIVERY_LAST_WORD_H

#include "store/match/stored_match.h"

typedef struct {
    Id subject; /* the match's id; or empty for the link itself */
    char state[4096];
    Time until;
    RouteState progress;
} LastWord;

extern const RecordType last_word_record;

/* For a link that has a relay. `state` is one word. */
bool last_word_add(const Store *store, const Link *link, const char *subject, const char *state,
                   Error *error);

/* `until` is 0 where there is none. */
bool last_word_load(const Store *store, const char *id, LastWord *word, Error *error);
bool last_word_save(const Store *store, const LastWord *word, Error *error);
bool last_word_remove(const Store *store, const char *id, Error *error);

/* Removes those about a match that is being restored. */
bool last_words_take_back(const Store *store, const StoredMatch *match, Error *error);

/* Whether the relay lacks it; and whether it does or soon will. */
bool last_word_is_pending(const LastWord *word);
bool last_word_is_due(const LastWord *word, Time now);

void last_word_note_result(LastWord *word, const SendResult *result, Time now);
void last_word_note_loss(LastWord *word, const Loss *loss);

#endif
