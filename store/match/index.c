/* The file has a checksum, and then a line for each match; see index_line.h. */
#include "store/match/index.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/version.h"
#include "store/match/clock_notes_file.h"
#include "store/match/index_line.h"
#include "store/match/match_store.h"

enum { MAX_INDEX_BYTES = 64 * MEGABYTE };

static Id checksum(const Index *index, const char *lines) {
    return id_of(formatted("%s %s", index->context.text, id_of(lines).text));
}

static const char *old_lines(const Index *index) {
    return index->old.length < ID_SIZE ? "" : index->old.data + ID_SIZE;
}

void index_open(Index *index, Store *store, const char *subject, const char *context) {
    *index = (Index){store, formatted("%s/private/%s.index", store->data, subject),
                     .now = time_now(), .fd = -1};
    (void)store_load_key(store, IGNORED); /* loading a match will say what is wrong with it */
    index->context = id_of(formatted(VERSION " %s %s", store->key.public.text, context));
    if (!file_read(index->path, MAX_INDEX_BYTES, &index->old, IGNORED) ||
        strncmp(buffer_text(&index->old), checksum(index, old_lines(index)).text, ID_SIZE - 1) != 0)
        buffer_release(&index->old);
    index->next = old_lines(index);
}

/* Sets the line's stamps by its id, and returns when the last of the files changed. */
static int64_t stamp_match(const Store *store, const char *name, IndexLine *line) {
    FileStamp log = file_stamp(store_match_path(store, name, false)),
              ledger = file_stamp(ledger_path(store, &line->id)),
              clock_notes = file_stamp(clock_notes_path(store, &line->id));
    _Static_assert(sizeof line->stamps >= 3 * sizeof log.text, "three stamps fit");
    snprintf(line->stamps, sizeof line->stamps, "%s,%s,%s", log.text, ledger.text,
             clock_notes.text);
    return time_max(log.changed, time_max(ledger.changed, clock_notes.changed));
}

static const char *new_path(const Index *index) {
    return formatted("%s.tmp", index->path);
}

/* It is made before a match is loaded, so that its time tells which files may have changed since,
 * or could still do so within one tick of the file system's clock. Those get no note. */
static void begin_new_file(Index *index) {
    if (index->tried)
        return;
    index->tried = true;
    const char *path = new_path(index);
    if (!store_lock_job(index->store, path, 0, IGNORED))
        return;
    (void)unlink(path);
    if (folder_make(formatted("%s/private", index->store->data), IGNORED))
        index->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    index->begun = file_stamp(path).changed;
}

static bool holds(const Index *index, const char *name, const IndexLine *line) {
    IndexLine present = {line->id};
    stamp_match(index->store, name, &present);
    return strcmp(present.stamps, line->stamps) == 0 && line->from <= index->now &&
           index->now <= line->until;
}

bool index_recall(Index *index, const char *name, Id *id, Buffer *note) {
    IndexLine line;
    if (!index_line_find(&index->next, name, &line) || !holds(index, name, &line)) {
        begin_new_file(index);
        return false;
    }
    *id = line.id;
    buffer_add_bytes(note, line.note, strcspn(line.note, "\n"));
    index_line_add(&index->fresh, name, &line);
    return true;
}

void index_remember(Index *index, const StoredMatch *match, const char *note, Time until) {
    IndexLine line = {match->copy.id, .from = match->now, .until = until, .note = note};
    if (index->fd >= 0 && !match->archived &&
        stamp_match(index->store, match->name, &line) < index->begun)
        index_line_add(&index->fresh, match->name, &line);
}

/* It is not synced: the checksum shows what a crash has left unfinished. */
static bool write_new_file(const Index *index) {
    const Buffer *lines = &index->fresh;
    const char *head = formatted("%s\n", checksum(index, buffer_text(lines)).text);
    return stream_write(index->fd, head, ID_SIZE) &&
           stream_write(index->fd, lines->data, lines->length) &&
           rename(new_path(index), index->path) == 0;
}

void index_close(Index *index) {
    bool changed = strcmp(buffer_text(&index->fresh), old_lines(index)) != 0;
    if (changed)
        begin_new_file(index);
    if (index->fd >= 0 && !(changed && write_new_file(index)))
        (void)unlink(new_path(index));
    if (index->fd >= 0)
        close(index->fd);
    if (index->tried)
        store_unlock_job(index->store, new_path(index));
    buffer_release(&index->old);
    buffer_release(&index->fresh);
}
