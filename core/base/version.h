/* The program's version, and the versions and limits of its formats. */
#ifndef CORE_BASE_VERSION_H
#define CORE_BASE_VERSION_H

#define VERSION "0.3.0"

/* The version in which each format is written. Earlier ones are read too; see grasshopper(5). */
enum {
    MATCH_FORMAT = 3,
    TURN_FORMAT = 3, /* of event codes too */
    LEDGER_FORMAT = 2,
    CLOCK_NOTES_FORMAT = 1,
    CONTACT_FORMAT = 2,
    EVENT_FORMAT = 2,
    LINK_FORMAT = 1,
    PAGE_FORMAT = 1, /* of links and states */
    /* What a page must be able to do: from 2 on, to decrypt, and join a link's pieces. */
    PAGE_EDITION = 2,
    DEVICES_FORMAT = 1,
    LAST_WORD_FORMAT = 1,
    BACKUP_FORMAT = 1,
    DEFAULT_ROUTES_FORMAT = 1
};

/* The limits on what players write. Both copies of a match must agree on them. */
enum { PLAYER_SIZE = 128 + 1, MAX_REMARK_BYTES = 1000 };

/* The longest remark once it is encrypted: a nonce, a tag and the text, in base64. */
enum { MAX_CIPHER_LETTERS = ((24 + 16 + MAX_REMARK_BYTES) * 4 + 2) / 3 };

#endif
