#include "cmd/transport/mail/imap_place.h"

#include <inttypes.h>

#include "core/base/scan.h"

const char *imap_uid_text(int64_t uid) {
    return formatted("%" PRId64, uid);
}

static bool scan_next(const char **cursor, int64_t *number) {
    *cursor += strspn(*cursor, " \n");
    return scan_number(cursor, TIME_MAX, number);
}

static void scan_uids(const char **cursor, const char *title, Names *uids) {
    *cursor += strspn(*cursor, " \n");
    bool has_title = scan_text(cursor, title);
    for (int64_t uid; has_title && scan_next(cursor, &uid);)
        names_include(uids, imap_uid_text(uid));
}

static bool scan_first_line(const char **cursor, const ImapStatus *status, int64_t *settled) {
    int64_t validity;
    return scan_next(cursor, &validity) && validity == status->validity &&
           scan_next(cursor, settled) && *settled <= status->last_uid;
}

bool imap_place_fits(const char *cursor, const ImapStatus *status) {
    return scan_first_line(&cursor, status, &(int64_t){0});
}

void imap_place_read(ImapPlace *place, const char *cursor, const ImapStatus *status) {
    if (!scan_first_line(&cursor, status, &place->settled) ||
        !scan_next(&cursor, &place->searched) || !scan_next(&cursor, &place->ageing) ||
        !scan_next(&cursor, &place->aged_from) || !scan_next(&cursor, &place->since) ||
        place->searched > status->last_uid || place->ageing > place->searched ||
        place->settled > place->ageing)
        *place = (ImapPlace){place->settled, place->settled, place->settled};
    scan_uids(&cursor, "taken", &place->taken);
    scan_uids(&cursor, "withheld", &place->withheld);
}

static void add_uids(Buffer *out, const char *title, const Names *uids, int64_t above) {
    int64_t uid;
    buffer_printf(out, "\n%s", title);
    for (size_t i = 0; i < uids->count; i++)
        if (parse_number(uids->items[i], TIME_MAX, &uid) && uid > above)
            buffer_printf(out, " %" PRId64, uid);
}

void imap_place_write(const ImapPlace *place, const ImapStatus *status, Buffer *out) {
    buffer_printf(out, "%" PRId64 " %" PRId64, status->validity, place->settled);
    if (place->settled == status->last_uid && place->withheld.count == 0)
        return;
    buffer_printf(out, "\n%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, place->searched,
                  place->ageing, place->aged_from, place->since);
    add_uids(out, "taken", &place->taken, place->settled);
    add_uids(out, "withheld", &place->withheld, 0);
}

void imap_place_release(ImapPlace *place) {
    names_release(&place->taken);
    names_release(&place->withheld);
}
