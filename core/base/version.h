#ifndef CORE_BASE_VERSION_H
#define CORE_BASE_VERSION_H

#define VERSION "0.2.0"

/* The newest version of each format that can be read; grasshopper(5) describes them. Whatever is
 * written gets the lowest version that holds it, so that older programs can still read it. */
enum {
    MATCH_FORMAT = 2,
    TURN_FORMAT = 2,
    LETTER_FORMAT = 2,
    LEDGER_FORMAT = 1,
    WITNESS_FORMAT = 1,
    CONTACT_FORMAT = 1,
    EVENT_FORMAT = 1,
    LINK_FORMAT = 1,
    PAGE_FORMAT = 1,
    DEVICES_FORMAT = 1,
    BACKUP_FORMAT = 1,
    DEFAULT_ROUTES_FORMAT = 1
};

/* That of a match outside a series or an event. */
enum { PLAIN_MATCH_FORMAT = 1 };

#endif
