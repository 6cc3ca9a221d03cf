/* How long a server is to be left alone, by every match and every command. `key` names what the
 * server's limit applies to. Losing the note costs one request, so none of these fails. */
#ifndef STORE_DELIVERY_BACKOFF_H
#define STORE_DELIVERY_BACKOFF_H

#include "store/store.h"

/* The seconds still to wait, or 0. */
Time backoff_left(const Store *store, const char *key);

/* Starts a wait, and returns its length: `asked`, or where that is 0, a minute that doubles with
 * each refusal in a row, up to an hour. Call it outside any transaction. */
Time backoff_begin(Store *store, const char *key, Time asked);

/* Whether a command that only shows may ask that server now. A relay counts polls and posts against
 * one allowance, so such commands get ten requests at once, and then four a minute. */
bool backoff_allows_poll(Store *store, const char *host);

/* Ends the wait, once a request has gone through. */
void backoff_end(const Store *store, const char *key);

#endif
