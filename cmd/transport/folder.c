/* A shared folder. Each player keeps one file a match there and writes no other, so a sync tool
 * has nothing to merge. The file holds the whole match, which makes any one copy of it enough. */
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/transport/post.h"
#include "core/protocol/code.h"
#include "store/event/exchange.h"
#include "store/now.h"

enum { MAX_DEVICES = 9 };

/* Leaves `text` empty for what is no regular file or is too large. False where it cannot be read
 * just now. */
static bool read_text(const char *path, Buffer *text) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_MATCH_BYTES ||
        file_read(path, MAX_MATCH_BYTES, text, IGNORED))
        return true;
    buffer_release(text);
    return false;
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
    if (read_text(path, &text) && unwrap(&text, &turn.bytes))
        (void)turn_parse(&turn, IGNORED); /* the entries before a fault still count */
    FOR_EACH_SIDE (seat)
        if (stored_signs_for(match, seat) &&
            has_other_entry(&turn.tails[seat], &match->copy.log.chains[seat]))
            return true;
    return false;
}

/* Another device's file stays, and ours goes beside it with a number. NULL if none is left. */
static const char *choose_file(const StoredMatch *match, const Route *route) {
    const char *first = formatted("%s/%s", route->target, delivery_file_name(match));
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
        const char *name = event_codes_file_name(event->stored);
        outcome->mark = held_mark(route->target, name);
        return file_share(formatted("%s/%s", route->target, name), &text, error);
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
    present.shows_reply = message->shows_reply;
    message_add_text(&text, &present);
    buffer_add_char(&text, '\n');
    message_add_board(&text, &present);
    buffer_add_char(&text, '\n');
    if (!message_add_state(&text, &present, post->store, SIZE_MAX, error))
        return false;
    outcome->mark = held_mark(route->target, text.data);
    return file_share(path, &text, error);
}

/* Fetching. The cursor has a line for each file that has been dealt with, sorted by name, so that
 * a file is opened only when its stamp has changed:
 *
 *     NAME/STAMP MARK UNTIL
 *
 * The mark is "-" for a file without a sound code. Until that time it is known to be needed. */

typedef struct {
    Id mark;
    Time until;
} Listed;

static bool parse_listed(const char *text, Listed *listed) {
    return scan_spaced_word(&text, listed->mark.text, ID_SIZE) &&
           parse_number(text, TIME_MAX, &listed->until);
}

/* Returns whether it has been dealt with. */
static bool take_file(const char *folder, const char *path, Fetch *fetch, Listed *listed) {
    AUTO(Buffer) text = {0}, bytes = {0};
    *listed = (Listed){{"-"}};
    if (!read_text(path, &text))
        return false;
    if (!unwrap(&text, &bytes))
        return true;
    listed->mark = held_mark(folder, text.data);
    Held held = {.mark = listed->mark, .posted = time_now()};
    return fetch->take(fetch->context, &(Found){text.data, text.length, .held = &held});
}

/* The start of a file's name, which all the files of one match share. */
static const char *stem_of(const char *name) {
    return formatted("%.*s", (int)strlen(FOLDER_FILE_PREFIX) + FILE_ID_DIGITS, name);
}

/* Adds the stems of the files in the old cursor that have gone since, and sorts them. */
static void find_emptied(Names *stems, const Names *old, const Names *names) {
    FOR_EACH_NAME (line, old) {
        STRING_SCOPE;
        const char *name = formatted("%.*s", (int)strcspn(line, "/"), line);
        const char *found = names_find_start(names, name);
        if (!found || !same_text(found, name))
            names_add(stems, stem_of(name));
    }
    names_sort(stems);
}

static void visit_file(const char *folder, const char *name, const Names *old, const Names *emptied,
                       Fetch *fetch) {
    STRING_SCOPE;
    const char *path = formatted("%s/%s", folder, name);
    FileStamp stamp = file_stamp(path);
    const char *start = formatted("%s/%s ", name, stamp.text), *line = names_find_start(old, start);
    Listed listed;
    bool is_done = line && parse_listed(line + strlen(start), &listed);
    if (!is_done) {
        is_done = take_file(folder, path, fetch, &listed);
        listed.until = time_min(stamp.changed / 1000000000, time_now()) + FILE_PATIENCE;
    }
    if (is_done && fetch->needed_until && listed.until <= time_now()) {
        listed.until = fetch->needed_until(fetch->context, name);
        if (listed.until <= time_now() && unlink(path) == 0) {
            fetch->has_removed = true;
            return;
        }
    }

    /* Where the opponent's file has gone, ours counts as gone too, since theirs may have had an
     * answer. An event's code differs each time that it is written, so any under its name will do.
     */
    if (is_id(listed.mark.text) && !names_find_start(emptied, stem_of(name))) {
        names_add(fetch->marks, listed.mark.text);
        names_add(fetch->marks, held_mark(folder, name).text);
    }
    if (is_done)
        buffer_printf(&fetch->cursor, "%s%s %lld\n", start, listed.mark.text,
                      (long long)listed.until);
}

bool folder_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)post;
    const char *folder = route->target;
    AUTO(Names) names = {0}, old = {0}, emptied = {0};
    if (access(folder, R_OK) != 0)
        return FAIL_ERRNO(&outcome->error, "read", folder);
    if (!folder_list(folder, "", &names, &outcome->error))
        return false;
    names_add_lines(&old, fetch->old_cursor);
    names_sort(&old);
    find_emptied(&emptied, &old, &names);

    /* A sync tool's conflict copies are read too, since they may be the newer. */
    buffer_add(&fetch->cursor, "");
    FOR_EACH_NAME (name, &names)
        if (strncmp(name, FOLDER_FILE_PREFIX, strlen(FOLDER_FILE_PREFIX)) == 0)
            visit_file(folder, name, &old, &emptied, fetch);
    return true;
}
