/* A shared folder. Each player keeps one file a match there and writes no other, so a sync tool
 * has nothing to merge. The file holds the whole match, which makes any one copy of it enough. */
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/transport/post.h"
#include "core/protocol/code.h"
#include "store/event/exchange.h"

enum { MAX_DEVICES = 9 };

/* Leaves `text` empty for what is no regular file or cannot be read. */
static void read_text(const char *path, Buffer *text) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        !file_read(path, MAX_MATCH_BYTES, text, IGNORED))
        buffer_release(text);
}

/* Decodes the code in a file's text. False where it has no sound one, as while a sync tool is still
 * writing the file. */
static bool unwrap(const Buffer *text, Buffer *bytes) {
    AUTO(Buffer) letters = {0};
    code_sift(&letters, buffer_text(text), text->length);
    const char *cursor = buffer_text(&letters);
    return code_is_next(cursor) && code_unwrap(&cursor, bytes, IGNORED) && bytes->length > 0;
}

/* Sending */

static bool has_other_entry(const Tail *tail, const Chain *ours) {
    for (const Entry *entry = tail->entries; entry < tail->entries + tail->count; entry++)
        if (entry->number > ours->length || !entry_equal(entry, &ours->entries[entry->number - 1]))
            return true;
    return false;
}

/* Whether the file has an entry of our seat that this copy lacks. */
static bool is_from_other_device(const char *path, const StoredMatch *match) {
    AUTO(Buffer) text = {0};
    AUTO(Turn) turn = {0};
    if (!stored_is_remote(match) || !match->signs)
        return false;
    read_text(path, &text);
    if (unwrap(&text, &turn.bytes))
        (void)turn_parse(&turn, IGNORED); /* the entries before a fault still count */
    FOR_EACH_SIDE (seat)
        if (stored_signs_for(match, seat) &&
            has_other_entry(&turn.tails[seat], &match->copy.log.chains[seat]))
            return true;
    return false;
}

/* Another device's file stays, and ours goes beside it with a number. NULL if none is left. */
static const char *choose_file(const StoredMatch *match, const Route *route) {
    const char *first = delivery_folder_file(match, route);
    int stem = (int)(strlen(first) - strlen(".txt"));
    for (int number = 1; number <= MAX_DEVICES; number++) {
        const char *path = number == 1 ? first : formatted("%.*s-%d.txt", stem, first, number);
        if (!is_from_other_device(path, match))
            return path;
    }
    return NULL;
}

bool folder_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const StoredMatch *match = message->match;
    const EventMessage *event = message->event_message;
    Error *error = &outcome->error;
    AUTO(Buffer) text = {0};
    if (event) {
        buffer_printf(&text, "The event %s. For 'grasshopper sync' or 'grasshopper receive':\n\n%s",
                      event->stored->event.roster.name, buffer_text(event->code));
        return file_share(event_codes_folder_file(event->stored, route), &text, error);
    }
    if (!match) { /* a test of the route, which leaves no file */
        const char *trial = formatted("%s/.trial-%s", route->target, message->id.text);
        if (!file_share(trial, &text, error))
            return false;
        return unlink(trial) == 0 || FAIL_ERRNO(error, "remove", trial);
    }
    const char *path = choose_file(match, route);
    if (!path)
        return FAIL(error, ERR_IO, "the folder is full of other devices' turns; run sync first");
    Message present;
    message_of_receipt(&present, match);
    message_add_text(&text, &present);
    buffer_add_char(&text, '\n');
    message_add_board(&text, &present);
    buffer_add_char(&text, '\n');
    if (stored_is_remote(match) &&
        !stored_write_turn(match, post->store, (TurnScope){TURN_WHOLE}, &text, error))
        return false;
    return file_share(path, &text, error);
}

/* NetworkCalls. The cursor lists a hash of each file that has been dealt with. */

static void read_file(const char *path, Fetch *fetch) {
    AUTO(Buffer) text = {0}, bytes = {0};
    read_text(path, &text);
    Id hash = id_of(buffer_text(&text));
    bool is_done = strstr(fetch->old_cursor, hash.text);
    if (!is_done && unwrap(&text, &bytes))
        is_done = fetch->take(fetch->context, text.data, text.length, 0);
    if (is_done)
        buffer_printf(&fetch->cursor, "%s\n", hash.text);
}

bool folder_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)post;
    const char *folder = route->target;
    AUTO(Names) names = {0};
    if (access(folder, R_OK) != 0)
        return FAIL_ERRNO(&outcome->error, "read", folder);
    if (!folder_list(folder, "", &names, &outcome->error))
        return false;
    /* A sync tool's conflict copies are read too, since they may be the newer. */
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        if (strncmp(name, FOLDER_FILE_PREFIX, strlen(FOLDER_FILE_PREFIX)) == 0)
            read_file(formatted("%s/%s", folder, name), fetch);
    }
    return true;
}
