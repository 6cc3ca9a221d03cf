/* The file has a checksum, and then a line for each match, sorted:
 * NAME ID STAMP,STAMP,STAMP FROM UNTIL NOTE */
#include "store/match/index.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "core/base/version.h"
#include "store/match/match_store.h"
#include "store/match/witness_file.h"

enum { MAX_INDEX_BYTES = 64 * MEGABYTE };

static Id checksum(const Index *index, const char *lines) {
    return id_of(formatted("%s %s", index->context.text, id_of(lines).text).text);
}

static const char *old_lines(const Index *index) {
    return index->old.length < ID_SIZE ? "" : index->old.data + ID_SIZE;
}

void index_open(Index *index, Store *store, const char *subject, const char *context) {
    *index = (Index){store, path_of("%s/private/%s.index", store->data.text, subject),
                     .now = time_now(), .fd = -1};
    (void)store_load_key(store, IGNORED); /* loading a match will say what is wrong with it */
    index->context = id_of(formatted(VERSION " %s %s", store->key.public.text, context).text);
    if (!file_read(index->path.text, MAX_INDEX_BYTES, &index->old, IGNORED) ||
        strncmp(buffer_text(&index->old), checksum(index, old_lines(index)).text, ID_SIZE - 1) != 0)
        buffer_release(&index->old);
    index->next = old_lines(index);
}

static FileStamp stamp_match(const Store *store, const char *name, const Id *id, Buffer *stamps) {
    FileStamp files[] = {file_stamp(store_match_path(store, name, false).text),
                         file_stamp(ledger_path(store, id).text),
                         file_stamp(witness_path(store, id).text)};
    FileStamp latest = files[0];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        buffer_printf(stamps, "%s%c", files[i].text, i + 1 < COUNT_OF(files) ? ',' : ' ');
        if (files[i].changed > latest.changed)
            latest = files[i];
    }
    return latest;
}

static Path new_path(const Index *index) {
    return path_of("%s.tmp", index->path.text);
}

/* It is made before a match is loaded, so that its time tells which files may have changed since,
 * or could still do so within one tick of the file system's clock. Those get no note. */
static void begin_new_file(Index *index) {
    if (index->tried)
        return;
    index->tried = true;
    Path path = new_path(index);
    if (!store_lock_job(index->store, path.text, 0, IGNORED))
        return;
    (void)unlink(path.text);
    if (folder_make(path_of("%s/private", index->store->data.text).text, IGNORED))
        index->fd = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    index->begun = file_stamp(path.text).changed;
}

/* NULL where there is no line for the name. */
static const char *find_line(Index *index, const char *name) {
    size_t length = strlen(name);
    while (*index->next && strncmp(index->next, name, length) < 0) {
        index->next += strcspn(index->next, "\n");
        index->next += *index->next == '\n';
    }
    bool found = strncmp(index->next, name, length) == 0 && index->next[length] == ' ';
    return found ? index->next : NULL;
}

/* Moves on from the name to the note, if that still holds. */
static bool holds(const Index *index, const char *name, const char **at, Id *id) {
    Buffer stamps = {0};
    Time from, until;
    *at += strlen(name) + 1;
    if (!scan_until(at, " ", id->text, sizeof id->text) || !scan_text(at, " "))
        return false;
    stamp_match(index->store, name, id, &stamps);
    bool same = !stamps.failed && scan_text(at, buffer_text(&stamps));
    buffer_release(&stamps);
    return same && scan_field(at, TIME_MAX, " ", &from) && scan_field(at, TIME_MAX, " ", &until) &&
           from <= index->now && index->now <= until;
}

bool index_recall(Index *index, const char *name, Id *id, Buffer *note) {
    const char *line = find_line(index, name), *at = line;
    if (!line || !holds(index, name, &at, id)) {
        begin_new_file(index);
        return false;
    }
    buffer_add_bytes(note, at, strcspn(at, "\n"));
    buffer_add_bytes(&index->fresh, line, strcspn(line, "\n"));
    buffer_add_char(&index->fresh, '\n');
    return !note->failed;
}

void index_remember(Index *index, const StoredMatch *match, const char *note, Time until) {
    Buffer stamps = {0};
    const Id *id = &match->copy.id;
    if (index->fd >= 0 && !match->archived &&
        stamp_match(index->store, match->name, id, &stamps).changed < index->begun)
        buffer_printf(&index->fresh, "%s %s %s%lld %lld %s\n", match->name, id->text,
                      buffer_borrow(&index->fresh, &stamps), (long long)match->now,
                      (long long)until, note);
    buffer_release(&stamps);
}

/* It is not synced: the checksum shows what a crash has left unfinished. */
static bool write_new_file(const Index *index) {
    const Buffer *lines = &index->fresh;
    Formatted head = formatted("%s\n", checksum(index, buffer_text(lines)).text);
    return stream_write(index->fd, head.text, ID_SIZE) &&
           stream_write(index->fd, lines->data, lines->length) &&
           rename(new_path(index).text, index->path.text) == 0;
}

void index_close(Index *index) {
    bool changed =
        !index->fresh.failed && strcmp(buffer_text(&index->fresh), old_lines(index)) != 0;
    if (changed)
        begin_new_file(index);
    if (index->fd >= 0 && !(changed && write_new_file(index)))
        (void)unlink(new_path(index).text);
    if (index->fd >= 0)
        close(index->fd);
    if (index->tried)
        store_unlock_job(index->store, new_path(index).text);
    buffer_release(&index->old);
    buffer_release(&index->fresh);
}
