/* One run of the loop (loop.h) as the network sees it: which hosts to contact, what to send to each
 * and read from it, and what came of that. */
#ifndef CMD_SYNC_SYNC_H
#define CMD_SYNC_SYNC_H

#include "cmd/cli/app.h"
#include "store/match/due.h"
#include "store/match/sources.h"

#define CLOCK_STARTS_ANEW "%s: %s's clock starts anew, since %s."

/* A message of ours that a fetch is to look for; see store/match/held.h. */
typedef struct {
    Id mark;
    enum { OF_MATCH, OF_EVENT, OF_LAST_WORD } kind;
    char owner[NAME_SIZE]; /* a match's name, or else an id */
    size_t source;         /* its place among the host's */
} Watched;

/* A server, or all the folders together. */
typedef struct {
    RouteText name; /* as route_host gives it */
    RouteKind kind; /* of its sources, or else of its first route */
    Names matches;  /* that have something to send to it */
    Names sources;  /* the specs of the routes to fetch from */
    struct {
        Watched *items;
        size_t count, capacity;
    } watched;
    bool is_to_read; /* in the present run */
    int64_t spent;   /* the milliseconds that it has had */
    bool down;       /* it did not answer, and is not contacted again */
    bool refused_login;
} Host;

/* Set `app` and perhaps more of what comes before the gap. End with sync_release. */
struct Sync {
    App *app;
    /* It goes with a person's command, which has a job of its own. So its fetch sends nothing,
     * tells little news, raises no alert and claims no win. */
    bool is_brief;
    bool backs_off;     /* routes that keep failing are left alone for a while, as suits cron */
    bool does_not_wait; /* for another command that is sending on the same route */
    bool quiet;         /* what cannot be reached is not reported */
    bool thorough;      /* a mailbox's other folders are read too */
    bool is_partial;    /* it leaves some sources out, and so does not count as a fetch of all */
    bool skips_reading[ROUTE_KIND_COUNT];
    bool skips_hosts[ROUTE_KIND_COUNT]; /* for sending too */
    int64_t deadline; /* by time_milliseconds, at which every host's work is cut off; or 0 */

    struct {
        Host *items;
        size_t count, capacity;
    } hosts;
    Names read;          /* the specs of the sources that were read to their end */
    Names changed;       /* the matches that have news */
    Names sending;       /* the matches that have had something to send */
    Names as_sent;       /* each of those, with the length that it had then */
    Names summed_up;     /* those of them that an event has reported in its one line */
    Names left;          /* those of which a route was left to another command */
    Names to_advance;    /* the matches that a brief fetch was for, or has changed */
    bool has_new_holdup; /* of an event, which is told of once any claim has been made */
    Names alerting;      /* those in which the user is to be told of something */
    Time started;        /* when the first run began; or 0 */
    Time failed_since;   /* a route that has failed from then on is not tried again; or 0 */
    bool has_postponed;  /* a turn or a tap must wait until more has been read */
};

void sync_release(Sync *sync);
#define RELEASE_Sync sync_release

/* The host that the route leads to. The pointer is valid until another is added. */
Host *sync_host(Sync *sync, const Route *route);

/* Has the next fetch read these. A route by which no turns come in is passed over. */
void sync_add_specs(Sync *sync, const Names *specs);
void sync_add_sources_of(Sync *sync, const StoredMatch *match, SourceSet set);

/* Has it read the route, and look for a message there, unless its mark is empty. The second takes a
 * match's line from sources_add_watched, and returns whether that could be read. */
void sync_watch(Sync *sync, const Route *route, Watched watched, const char *owner);
bool sync_watch_line(Sync *sync, const char *line, const char *match);

/* Has the next run send whatever is due on the match's routes and links. */
void sync_add_sending(Sync *sync, const StoredMatch *match);

/* Has the match reported on after the run, even if nothing of it is due. */
void sync_add_report(Sync *sync, const StoredMatch *match);

/* Whether another command has added to the match since either of those, and no try has failed. What
 * is pending is then on its way, and is that command's to report. */
bool sync_was_overtaken(const Sync *sync, const StoredMatch *match);

/* How many of the host's sources were read; and whether all of every host's were. */
size_t sync_count_read(const Sync *sync, const Host *host);
bool sync_has_read_all(const Sync *sync);

/* Whether all of that set of the match's sources were. */
bool sync_has_read(const Sync *sync, const StoredMatch *match, SourceSet set);

/* Which of those may be done unasked, given that another device may have signed something in the
 * match that this store has not seen. */
Due sync_limit_to_safe(const Sync *sync, const StoredMatch *match, Due wanted);

/* The file that says how far a source has been read. All the topics on a relay share one. */
typedef struct {
    FileKind kind;
    const char *stem;
} CursorFile;

CursorFile source_cursor(const Route *route);

/* Has the next fetch read the route from its start, for turns that an earlier one passed over as
 * other people's. Call it in a transaction. */
bool source_read_again(const Store *store, const Route *route, Error *error);

/* The rest needs the network's libraries, and is in hosts.c. */

/* These run the hosts' work, each in a process of its own. So a dead host costs one time-out and
 * holds up no other, and a slow one gets about three time-outs in all. Both send for the matches
 * that have been added since the last run, and the ledgers then say how that went. */
void sync_send(Sync *sync);
void sync_fetch_and_send(Sync *sync);

typedef struct {
    bool is_whole_store; /* all that `sync` reads, and not only what has been added */
    bool only_shows;     /* so a server that has just been asked many times is spared */
} FetchScope;

/* How code that is in both programs (cmd/cli/app.h) gets to what is only in the heavy one. */
struct NetworkCalls {
    bool (*fetch_briefly)(App *app, FetchScope scope);
    void (*follow_up)(App *app, const Names *matches);
    bool (*set_up_link)(App *app, LinkKind kind, const char *subject, Link *link);
    bool (*find_invitations)(Sync *sync, const Route *folder, Names *matches, Error *why_none);
};

extern const NetworkCalls real_network;

#endif
