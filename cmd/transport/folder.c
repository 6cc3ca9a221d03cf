/* A shared folder. Each player keeps one file a match there and writes no other, so a sync tool
 * has nothing to merge. The file holds the whole match, which makes any one copy of it enough. */
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/transport/post.h"
#include "core/protocol/code.h"
#include "store/delivery/delivery.h"
#include "store/event/codes.h"

enum { MAX_DEVICES = 9 };

static bool try_writing(const Route *route, const Message *message, Error *error) {
    const char *path = formatted("%s/.trial-%s", route->target, message->id.text);
    return file_share(path, &(Buffer){0}, error) &&
           (unlink(path) == 0 || FAIL_ERRNO(error, "remove", path));
}

/* These two leave their result empty for a file that cannot be read or has no sound code, as while
 * a sync tool is still writing it. They fail only for lack of memory, which says nothing of the
 * file. */

/* These two leave their result empty for a file that cannot be read or has no sound code, as while
 * a sync tool is still writing it. */
static void read_text(const char *path, Buffer *text) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        !file_read(path, MAX_MATCH_BYTES, text, IGNORED))
        buffer_release(text);
}

static void unwrap(const Buffer *text, Buffer *bytes) {
    AUTO(Buffer) letters = {0};
    code_sift(&letters, buffer_text(text), text->length);
    const char *cursor = buffer_text(&letters);
    if (code_is_next(cursor) && !code_unwrap(&cursor, bytes, IGNORED))
        buffer_release(bytes);
}

static bool has_other_entry(const Tail *tail, const Chain *ours) {
    for (const Entry *entry = tail->entries; entry < tail->entries + tail->count; entry++)
        if (entry->number > ours->length || !entry_equal(entry, &ours->entries[entry->number - 1]))
            return true;
    return false;
}

/* Whether the file has an entry of our seat that this copy lacks. */
static bool is_other_devices(const char *path, const StoredMatch *match) {
    AUTO(Buffer) text = {0};
    AUTO(Turn) turn = {0};
    if (!stored_is_remote(match) || !match->signs)
        return false;
    read_text(path, &text);
    unwrap(&text, &turn.bytes);
    if (turn.bytes.length > 0)
        (void)turn_parse(&turn, IGNORED); /* what it has read by then still counts */
    FOR_EACH_SIDE (seat)
        if (role_plays(match->signs, seat) &&
            has_other_entry(&turn.tails[seat], &match->copy.log.chains[seat]))
            return true;
    return false;
}

/* Another device's file stays, and ours goes beside it. */
static bool choose_file(const StoredMatch *match, const Route *route, const char **path,
                        Error *error) {
    const char *first = delivery_folder_file(match, route);
    int stem = (int)(strlen(first) - strlen(".txt"));
    for (int number = 1; number <= MAX_DEVICES; number++) {
        *path = number == 1 ? first : formatted("%.*s-%d.txt", stem, first, number);
        if (!is_other_devices(*path, match))
            return true;
    }
    return FAIL(error, ERR_IO, "the folder is full of other devices' turns; run sync first");
}

static bool write_event_code(const Route *route, const EventMessage *event_message, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "The event %s. For 'grasshopper sync' or 'grasshopper receive':\n\n%s",
                  event_message->stored->event.roster.name, buffer_text(event_message->letter));
    return file_share(event_codes_folder_file(event_message->stored, route), &text, error);
}

bool folder_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const StoredMatch *match = message->match;
    if (message->event_message)
        return write_event_code(route, message->event_message, &outcome->error);
    if (!match)
        return try_writing(route, message, &outcome->error);
    AUTO(Buffer) text = {0};
    Message present;
    const char *path;
    if (!choose_file(match, route, &path, &outcome->error))
        return false;
    message_of_receipt(&present, match);
    message_add_text(&text, &present);
    buffer_add_char(&text, '\n');
    message_add_board(&text, &present);
    buffer_add_char(&text, '\n');
    return (!stored_is_remote(match) ||
            stored_write_turn(match, post->store, (TurnScope){TURN_WHOLE}, &text,
                              &outcome->error)) &&
           file_share(path, &text, &outcome->error);
}

/* The cursor lists a hash of each file that has been dealt with. */
static void read_file(const char *path, Fetch *fetch) {
    AUTO(Buffer) text = {0}, bytes = {0};
    read_text(path, &text);
    Id hash = id_of(buffer_text(&text));
    bool is_done = strstr(fetch->old_cursor, hash.text);
    if (!is_done)
        unwrap(&text, &bytes);
    if (is_done || (bytes.length > 0 && fetch->take(fetch->context, text.data, text.length, 0)))
        buffer_printf(&fetch->cursor, "%s\n", hash.text);
}

bool folder_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)post;
    AUTO(Names) names = {0};
    bool ok =
        (access(route->target, R_OK) == 0 || FAIL_ERRNO(&outcome->error, "read", route->target)) &&
        folder_list(route->target, "", &names, &outcome->error);
    for (size_t i = 0; ok && i < names.count; i++) /* conflict copies too: they may be newer */
        if (strncmp(names.items[i], FOLDER_FILE_PREFIX, strlen(FOLDER_FILE_PREFIX)) == 0)
            read_file(formatted("%s/%s", route->target, names.items[i]), fetch);
    return ok;
}
