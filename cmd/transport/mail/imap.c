/* Reading game mail from someone's real inbox. A run with nothing new is one STATUS command,
 * however large the mailbox. */
#include <time.h>

#include "cmd/transport/mail/compose.h"
#include "cmd/transport/mail/imap_place.h"
#include "cmd/transport/mail/imap_session.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/match/match_store.h"

/* Our own mails, replies and bounces hold the domain; a tapped link has only the subject, and
 * some bounces only mention that. */
#define GAME_SUBJECT "SUBJECT \"" SUBJECT_WORD "\""
#define GAME_MAIL                                                                                  \
    "OR OR OR " GAME_SUBJECT " BODY \"" SUBJECT_WORD "\" TEXT \"@" MESSAGE_ID_DOMAIN               \
    "\" BODY \"BEGIN GRASSHOPPER TURN\""

/* A server's search may not know a new mail at once. So the latest are searched again: by subject,
 * which is cheap, and in full once they have had this long. */
#define SEARCH_LAG HOUR

/* How far back the first reading of a folder goes, unless a live match is older. */
#define FIRST_READING (90 * DAY)

enum { LATEST_UIDS = 200, SEARCH_RANGE = 1000, MAX_RANGES = 64 };

typedef struct {
    Imap imap;
    ImapPlace place;
    Fetch *fetch;
    unsigned steps;
    Error refusal; /* of the last mail that was withheld */
} Reading;

/* The cursor */

static Time oldest_of_interest(Store *store) {
    Time oldest = time_now() - FIRST_READING;
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    bool known = store_list_matches(store, LIVE_MATCHES, &names, IGNORED);
    for (size_t i = 0; known && i < names.count; i++)
        if ((known = store_load_match(store, names.items[i], &match, IGNORED)))
            oldest = time_min(oldest, match.copy.log.header.created);
    return known ? time_max(oldest - 2 * DAY, 0) : 0; /* the server's day is in its own zone */
}

static void read_place(Reading *reading, const char *cursor) {
    bool fits = imap_place_fits(cursor, &reading->imap.status);
    if (!fits)
        reading->place.since = oldest_of_interest(reading->imap.post->store);
    if (fits)
        imap_place_read(&reading->place, cursor, &reading->imap.status);
}

static void settle(ImapPlace *place, int64_t uid) {
    place->settled = time_max(place->settled, uid);
    while (place->settled < place->searched &&
           names_contain(&place->taken, imap_uid_text(place->settled + 1)))
        place->settled++;
    if (place->ageing <= place->settled) {
        place->ageing = place->searched;
        place->aged_from = time_now();
    }
}

/* Reading */

/* The first search and the first mail always get their turn, so that a slow server is read in the
 * end. */
static bool may_go_on(Reading *reading) {
    return reading->steps++ < 2 || post_has_time(reading->imap.post, reading->imap.outcome);
}

/* False also where the store cannot take the mail. */
static bool read_mail(Reading *reading, int64_t uid, Names *withheld) {
    Fetch *fetch = reading->fetch;
    Error *error = &reading->imap.outcome->error;
    AUTO(Buffer) mail = {0};
    Fetched fetched = MAIL_WITHHELD;
    bool ok = may_go_on(reading) && imap_fetch_mail(&reading->imap, uid, &mail, &fetched);
    bool is_done = ok && fetched != MAIL_FETCHED;
    if (fetched == MAIL_FETCHED)
        is_done = fetch->take(fetch->context, buffer_text(&mail), mail.length, 0);
    if (ok && fetched == MAIL_WITHHELD) {
        reading->refusal = *error;
        names_include(withheld, imap_uid_text(uid));
    }
    if (!is_done)
        return false;
    names_include(&reading->place.taken, imap_uid_text(uid));
    return ok;
}

static bool read_withheld(Reading *reading) {
    Names *old = &reading->place.withheld, still = {0};
    bool ok = true;
    int64_t uid;
    for (size_t i = 0; ok && i < old->count; i++)
        ok = !parse_number(old->items[i], TIME_MAX, &uid) || read_mail(reading, uid, &still);
    names_release(ok ? old : &still);
    if (ok)
        *old = still;
    return ok;
}

static const char *criteria_since(Time since, const char *criteria) {
    char date[32] = "";
    time_t time = (time_t)since;
    struct tm parts;
    if (since && gmtime_r(&time, &parts))
        strftime(date, sizeof date, "SINCE %d-%b-%Y ", &parts);
    return formatted("%s%s", date, criteria);
}

static bool read_range(Reading *reading, int64_t first, int64_t last, const char *criteria) {
    ImapPlace *place = &reading->place;
    AUTO(Buffer) found = {0};
    bool ok = may_go_on(reading) && imap_search(&reading->imap, first, last,
                                                criteria_since(place->since, criteria), &found);
    const char *at = buffer_text(&found);
    for (int64_t uid; ok && scan_text(&at, " ") && scan_number(&at, UINT32_MAX, &uid);)
        ok = names_contain(&place->taken, imap_uid_text(uid)) ||
             read_mail(reading, uid, &place->withheld);
    return ok;
}

static bool search_again(Reading *reading) {
    ImapPlace *place = &reading->place;
    Time now = time_now();
    bool has_aged = now >= place->aged_from + SEARCH_LAG || now < place->aged_from;
    if (place->settled == place->searched)
        return true;
    if (!read_range(reading, place->settled + 1, place->searched,
                    has_aged || reading->fetch->thorough ? GAME_MAIL : GAME_SUBJECT))
        return false;
    settle(place, has_aged ? place->ageing : 0);
    reading->steps = 0;
    return true;
}

static bool search_new(Reading *reading) {
    ImapPlace *place = &reading->place;
    int64_t end = reading->imap.status.last_uid;
    /* UIDs can lie far apart, so the number of searches is bounded too. */
    int64_t range = time_max((end - place->searched) / MAX_RANGES, SEARCH_RANGE);
    while (place->searched < end) {
        int64_t last = time_min(place->searched + range, end);
        if (!read_range(reading, place->searched + 1, last, GAME_MAIL))
            return false;
        place->searched = last;
        settle(place, time_min(end - LATEST_UIDS, last));
    }
    return true;
}

static bool read_folder(Reading *reading) {
    ImapPlace *place = &reading->place;
    if (reading->imap.status.is_empty) { /* some servers refuse to search then */
        place->settled = reading->imap.status.last_uid;
        names_release(&place->withheld);
        return true;
    }
    if (!read_withheld(reading) || !search_again(reading) || !search_new(reading))
        return false;
    if (place->withheld.count > 0)
        reading->imap.outcome->error = reading->refusal;
    return place->withheld.count == 0;
}

bool imap_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    Reading reading = {.fetch = fetch};
    imap_start(&reading.imap, post, route->target, outcome);
    bool opened = imap_open(&reading.imap);
    if (opened)
        read_place(&reading, fetch->old_cursor);
    bool ok = opened && read_folder(&reading);
    if (opened)
        imap_place_write(&reading.place, &reading.imap.status, &fetch->cursor);
    imap_place_release(&reading.place);
    imap_end(&reading.imap);
    return ok || fetch->left_some; /* the store's fault has been reported */
}

bool imap_list(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    Imap imap;
    imap_start(&imap, post, route->target, outcome);
    bool ok = imap_list_spares(&imap, targets);
    imap_end(&imap);
    return ok;
}

bool imap_test(Post *post, const Route *route, Outcome *outcome) {
    Imap imap;
    imap_start(&imap, post, route->target, outcome);
    bool ok = imap_open(&imap);
    imap_end(&imap);
    return ok;
}
