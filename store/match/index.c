#include "store/match/index.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/match/match_files.h"
#include "store/match/sources.h"

/* The file has a checksum, and then these lines. Those of matches are sorted.
 *
 *     NAME STAMP ID STAMPS FROM UNTIL DUE AWAITS DEADLINE CHANGED SOURCES
 *     ~EVENT STAMP
 *
 * In memory, a match's line may end after its id, or after its stamp. */
#define EVENT_MARK "~"

enum { MAX_INDEX_BYTES = 64 * MEGABYTE };

bool index_entry_parse(IndexEntry *entry, const char *text) {
    MatchSummary *summary = &entry->summary;
    int64_t awaits;
    if (!scan_hex(&text, summary->id.text, ID_SIZE) || !scan_text(&text, " ") ||
        !scan_spaced_word(&text, entry->stamps, sizeof entry->stamps) ||
        !scan_field(&text, TIME_MAX, " ", &entry->from) ||
        !scan_field(&text, TIME_MAX, " ", &entry->until) ||
        !scan_unsigned(&text, DUE_ANYTHING, " ", &summary->due) ||
        !scan_field(&text, 1, " ", &awaits) ||
        !scan_field(&text, INT64_MAX, " ", &summary->deadline) ||
        !scan_field(&text, INT64_MAX, " ", &summary->last_change))
        return false;
    summary->awaits_us = awaits;
    summary->sources = text;
    return true;
}

const char *index_entry_text(const IndexEntry *entry) {
    const MatchSummary *summary = &entry->summary;
    return formatted("%s %s %lld %lld %u %d %lld %lld %s", summary->id.text, entry->stamps,
                     (long long)entry->from, (long long)entry->until, summary->due,
                     summary->awaits_us, (long long)summary->deadline,
                     (long long)summary->last_change, summary->sources);
}

/* The lines */

static bool begins_with(const char *text, const char *start) {
    return scan_text(&text, start);
}

static const char *name_in(const char *line) {
    return formatted("%.*s", (int)strcspn(line, " "), line);
}

/* What follows the name and the stamp. It begins with the id, where that is known. */
static char *entry_in(const char *line) {
    for (int field = 0; field < 2; field++) {
        line += strcspn(line, " ");
        line += *line == ' ';
    }
    return (char *)line;
}

static void replace_line(char **line, const char *text) {
    free(*line);
    *line = xstrdup(text);
}

/* Gives `lines` one line for each of `names`. A match whose file has not changed keeps its old
 * line, and any other gets just its name and stamp. Both lists are sorted. */
static void follow_files(const Store *store, bool archived, const Names *names, Names *lines) {
    AUTO(Names) old = *lines;
    size_t next = 0;
    *lines = (Names){0};
    FOR_EACH_NAME (name, names) {
        STRING_SCOPE;
        const char *start =
            formatted("%s %s ", name, file_stamp(store_match_path(store, name, archived)).text);
        while (next < old.count && strcmp(old.items[next], start) < 0)
            next++;
        names_add(lines, next < old.count && begins_with(old.items[next], start) ? old.items[next]
                                                                                 : start);
    }
}

/* The file */

static const char *index_path(const Store *store) {
    return store_path(store, FILE_INDEX, "matches");
}

static const char *new_path(const Index *index) {
    return formatted("%s.tmp", index_path(index->store));
}

static void read_file(const Store *store, Buffer *text, Names *matches, Names *events) {
    if (!file_read(index_path(store), MAX_INDEX_BYTES, text, IGNORED) || text->length < ID_SIZE ||
        !begins_with(text->data, id_of(text->data + ID_SIZE).text)) {
        buffer_release(text);
        return;
    }
    for (const char *line = text->data + ID_SIZE, *end; (end = strchr(line, '\n'));
         line = end + 1) {
        STRING_SCOPE;
        names_add(begins_with(line, EVENT_MARK) ? events : matches,
                  formatted("%.*s", (int)(end - line), line));
    }
}

void index_open(Index *index, Store *store, const Settings *settings) {
    *index = (Index){store, settings, .fd = -1};
    (void)store_load_key(store, IGNORED); /* loading a match will say what is wrong with the key */
    index->context = id_of(formatted(
        VERSION " %d %s %s %d %lld %s", LEDGER_FORMAT, store->key.public.text,
        settings_hash(settings).text, devices_last_met(store) > 0,
        (long long)holiday_load(store).until, file_stamp(store_folder(store, FILE_LINK)).text));
    read_file(store, &index->saved, &index->matches, &index->events);
}

/* Creates the temporary file for the new index, before any match is loaded. A match whose files are
 * not older than that file gets no line: they may have changed since it was loaded, or could still
 * change unseen within one tick of the file system's clock. */
static void begin_new_file(Index *index) {
    if (index->has_tried)
        return;
    index->has_tried = true;
    const char *path = new_path(index);
    if (!store_lock_job(index->store, path, 0, IGNORED))
        return;
    (void)unlink(path);
    if (folder_make(path_parent(path), IGNORED))
        index->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE);
    index->begun = file_stamp(path).changed;
}

/* Returns whether it has replaced the index. The file is not synced to disk, since its checksum
 * shows what a crash has left unfinished. */
static bool save_if_changed(Index *index) {
    AUTO(Buffer) lines = {0};
    FOR_EACH_NAME (line, &index->matches)
        if (entry_in(line)[0])
            buffer_printf(&lines, "%s\n", line);
    FOR_EACH_NAME (line, &index->events)
        buffer_printf(&lines, "%s\n", line);
    if (same_text(buffer_text(&lines), index->saved.data ? index->saved.data + ID_SIZE : ""))
        return false;
    /* Stores of format 2 had two other indexes, which hold routes' secrets and must go. */
    if (!index->saved.data) {
        (void)unlink(store_path(index->store, FILE_INDEX, "sync"));
        (void)unlink(store_path(index->store, FILE_INDEX, "waiting"));
    }
    begin_new_file(index);
    return index->fd >= 0 &&
           stream_write(index->fd, formatted("%s\n", id_of(buffer_text(&lines)).text), ID_SIZE) &&
           stream_write(index->fd, lines.data, lines.length) &&
           rename(new_path(index), index_path(index->store)) == 0;
}

void index_close(Index *index) {
    if (!index->store)
        return;
    if (!save_if_changed(index) && index->fd >= 0)
        (void)unlink(new_path(index));
    if (index->fd >= 0)
        close(index->fd);
    if (index->has_tried)
        store_unlock_job(index->store, new_path(index));
    buffer_release(&index->saved);
    names_release(&index->matches);
    names_release(&index->events);
    *index = (Index){0};
}

/* Matches */

bool index_list(Index *index, Names *names, Error *error) {
    if (!store_list_matches(index->store, LIVE_MATCHES, names, error))
        return false;
    follow_files(index->store, false, names, &index->matches);
    return true;
}

/* Sets the entry's stamps, and returns when its ledger or clock notes last changed. */
static int64_t stamp_entry(const Index *index, IndexEntry *entry) {
    const char *id = entry->summary.id.text;
    FileStamp ledger = file_stamp(store_path(index->store, FILE_LEDGER, id)),
              notes = file_stamp(store_path(index->store, FILE_CLOCK_NOTES, id));
    snprintf(entry->stamps, sizeof entry->stamps, "%.12s,%s,%s", index->context.text, ledger.text,
             notes.text);
    return time_max(ledger.changed, notes.changed);
}

bool index_recall(Index *index, size_t place, MatchSummary *summary) {
    char *text = entry_in(index->matches.items[place]);
    Time now = time_now();
    IndexEntry entry;
    if (index_entry_parse(&entry, text) && entry.from <= now && now <= entry.until) {
        IndexEntry present = entry;
        stamp_entry(index, &present);
        *summary = entry.summary;
        if (same_text(present.stamps, entry.stamps))
            return true;
    }
    *text = '\0';
    begin_new_file(index);
    return false;
}

void index_remember(Index *index, size_t place, StoredMatch *match) {
    AUTO(Names) specs = {0};
    AUTO(Buffer) sources = {0};
    if (index->fd < 0 || match->archived || handled_is_only_a_cursor(index->store, &match->copy.id))
        return;
    sources_add_watched(&specs, match, SOURCE_ROUTES | SOURCE_ALL_LINKS);
    FOR_EACH_NAME (spec, &specs)
        buffer_printf(&sources, "%s\t", spec);
    IndexEntry entry = {.from = match->now};
    entry.summary = (MatchSummary){.id = match->copy.id,
                                   .due = match_due_until(match, index->settings, &entry.until),
                                   .awaits_us = stored_awaits_us(match),
                                   .deadline = stored_deadline(match),
                                   .last_change = stored_last_change(match),
                                   .sources = buffer_text(&sources)};
    FileStamp file = file_stamp(store_match_path(index->store, match->name, false));
    if (entry.until && time_max(file.changed, stamp_entry(index, &entry)) < index->begun)
        replace_line(&index->matches.items[place],
                     formatted("%s %s %s", match->name, file.text, index_entry_text(&entry)));
}

/* Events */

bool index_event_is_idle(const Index *index, const Id *event, const char *stamp) {
    return names_contain(&index->events, formatted(EVENT_MARK "%s %s", event->text, stamp));
}

void index_note_idle_event(Index *index, const Id *event, const char *stamp) {
    const char *start = formatted(EVENT_MARK "%s ", event->text),
               *text = formatted("%s%s", start, stamp);
    FOR_EACH (line, &index->events)
        if (begins_with(*line, start)) {
            replace_line(line, text);
            return;
        }
    names_add(&index->events, text);
}

/* Ids */

/* Brings the store's lines for that folder up to date, and gives each its match's id. */
static bool map_folder(Store *store, bool archived, Error *error) {
    Names *lines = &store->ids[archived];
    AUTO(Names) names = {0}, events = {0};
    AUTO(Buffer) text = {0};
    if (!store_list_matches(store, archived ? ARCHIVED_MATCHES : LIVE_MATCHES, &names, error))
        return false;
    if (!archived && lines->count == 0 && names.count > 1)
        read_file(store, &text, lines, &events);
    follow_files(store, archived, &names, lines);
    names_release(&store->by_id[archived]);

    for (size_t i = 0; i < lines->count; i++) {
        STRING_SCOPE;
        if (entry_in(lines->items[i])[0])
            continue;
        Id id = match_file_id(store_match_path(store, names.items[i], archived));
        replace_line(&lines->items[i], formatted("%s%s", lines->items[i], id.text));
    }
    return true;
}

bool store_find_id(Store *store, MatchFolders folders, const char *id, const char *except,
                   char name[static NAME_SIZE], Error *error) {
    name[0] = '\0';
    for (int archived = 0; archived <= (folders != LIVE_MATCHES); archived++) {
        if (!map_folder(store, archived, error))
            return false;
        FOR_EACH_NAME (line, &store->ids[archived])
            if (begins_with(entry_in(line), id) && !same_text(name_in(line), except))
                return copy_text(name, NAME_SIZE, name_in(line));
    }
    return true;
}

bool store_map_ids(Store *store, Error *error) {
    return map_folder(store, false, error) && map_folder(store, true, error);
}

/* Each line as "ID NAME", sorted. They are made on first need, since most commands look up one id.
 */
static const Names *lines_by_id(Store *store, bool archived) {
    Names *sorted = &store->by_id[archived];
    if (sorted->count > 0)
        return sorted;
    FOR_EACH_NAME (line, &store->ids[archived]) {
        STRING_SCOPE;
        names_add(sorted, formatted("%.*s %s", ID_SIZE - 1, entry_in(line), name_in(line)));
    }
    names_sort(sorted);
    return sorted;
}

void store_find_mapped(Store *store, const char *id, char name[static NAME_SIZE]) {
    for (int archived = 0; id[0] && !name[0] && archived <= 1; archived++) {
        const char *line = names_find_start(lines_by_id(store, archived), id);
        if (line)
            copy_text(name, NAME_SIZE, strrchr(line, ' ') + 1);
    }
}
