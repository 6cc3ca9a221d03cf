/* The part of the match store that finds a file by its match's id. */
#include "store/match/match_store.h"

#include "core/base/scan.h"
#include "core/text/decode.h"

/* Empty where the file has none. Searching the text is far cheaper than parsing it, and works on a
 * damaged file too. */
static void read_id(const char *path, Id *id) {
    AUTO(Buffer) text = {0};
    bool read = file_read(path, MAX_MATCH_BYTES, &text, IGNORED) && text_decode(&text, IGNORED);
    *id = (Id){""};
    for (const char *at = buffer_text(&text);
         read && !id->text[0] && (at = strstr(at, "\"id\""));) {
        at += strlen("\"id\"");
        at += strspn(at, " \t\n:\"");
        snprintf(id->text, sizeof id->text, "%.*s", (int)strspn(at, HEX_DIGITS), at);
    }
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The store remembers each folder's ids while the command runs, so that many searches cost little
 * more than one. A line is "NAME STAMP ID", and they are sorted. */

static const char *id_in(const char *line) {
    return strrchr(line, ' ') + 1;
}

/* `*next` is where to go on looking among the `old` lines. */
static void add_line(const char *path, const char *name, const Names *old, size_t *next,
                     Names *lines) {
    STRING_SCOPE;
    const char *line = formatted("%s %s ", name, file_stamp(path).text);
    Id id;
    while (*next < old->count && strcmp(old->items[*next], line) < 0)
        ++*next;
    if (*next < old->count && begins_with(old->items[*next], line) && id_in(old->items[*next])[0]) {
        names_add(lines, old->items[*next]);
        return;
    }
    read_id(path, &id);
    line = formatted("%s%s", line, id.text);
    names_add(lines, line);
}

static bool refresh(Store *store, bool archived, Error *error) {
    Names names = {0}, lines = {0};
    size_t next = 0;
    bool ok = store_list_matches(store, archived ? ARCHIVED_MATCHES : LIVE_MATCHES, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = store_match_path(store, names.items[i], archived);
        add_line(path, names.items[i], &store->ids[archived], &next, &lines);
        ok = true;
    }
    names_release(&names);
    names_release(&store->ids[archived]);
    store->ids[archived] = lines;
    return ok;
}

/* Finds a match other than `except` whose id begins with `id`, or leaves `name` alone. */
static void look_up(const Names *lines, const char *id, const char *except,
                    char name[static NAME_SIZE]) {
    char found[NAME_SIZE];
    for (size_t i = 0; !name[0] && i < lines->count; i++) {
        const char *line = lines->items[i];
        if (begins_with(id_in(line), id) && scan_until(&line, " ", found, sizeof found) &&
            strcmp(found, except) != 0)
            copy_text(name, NAME_SIZE, found);
    }
}

/* As look_up, in the folders as they are now. It leaves `name` empty where there is none. */
static bool find_id(Store *store, MatchFolders folders, const char *id, const char *except,
                    char name[static NAME_SIZE], Error *error) {
    name[0] = '\0';
    for (int archived = 0; !name[0] && archived <= (folders != LIVE_MATCHES); archived++) {
        if (!refresh(store, archived, error))
            return false;
        look_up(&store->ids[archived], id, except, name);
    }
    return true;
}

bool store_map_ids(Store *store, Error *error) {
    return refresh(store, false, error) && refresh(store, true, error);
}

void store_find_mapped(const Store *store, const char *id, char name[static NAME_SIZE]) {
    look_up(&store->ids[false], id, "", name);
    look_up(&store->ids[true], id, "", name);
}

bool store_load_by_id(Store *store, const char *id, StoredMatch *match, Error *error) {
    char name[NAME_SIZE] = "";
    store_find_mapped(store, id, name);
    if (name[0] && store_load_match(store, name, match, error) &&
        begins_with(match->copy.id.text, id))
        return true;
    if (!find_id(store, ALL_MATCHES, id, "", name, error))
        return false;
    if (name[0])
        return store_load_match(store, name, match, error);
    stored_release(match);
    return FAIL(error, ERR_NO_MATCH, "no match here has the id %.8s", id);
}

static bool check_no_other(const char *path, const char *other, Error *error) {
    if (!other[0])
        return true;
    error_set(error, ERR_NAME_TAKEN,
              "'%.700s' is the same match as %s, and playing in two copies would fork it", path,
              other);
    return FAIL_HINT(error, "keep one: 'grasshopper remove' puts a copy away, and 'grasshopper "
                            "receive FILE' adds its turns to the other");
}

bool store_check_only_copy(Store *store, const char *path, const char *name, Error *error) {
    char other[NAME_SIZE] = "";
    Id id;
    read_id(path, &id);
    return (!id.text[0] || find_id(store, ALL_MATCHES, id.text, name, other, error)) &&
           check_no_other(path, other, error);
}

static void find_archived_stem(const Store *store, const StoredMatch *match,
                               char name[static NAME_SIZE]) {
    for (int length = 1; !name[0] && match->name[length]; length++) {
        const char *stem = formatted("%.*s", length, match->name);
        Id id = {""};
        if (strchr("-_.", match->name[length]))
            read_id(store_match_path(store, stem, true), &id);
        if (strcmp(id.text, match->copy.id.text) == 0)
            copy_text(name, NAME_SIZE, stem);
    }
}

bool store_check_no_twin(Store *store, const StoredMatch *match, Error *error) {
    char other[NAME_SIZE];
    if (!find_id(store, LIVE_MATCHES, match->copy.id.text, match->name, other, error))
        return false;
    find_archived_stem(store, match, other);
    return check_no_other(store_match_path(store, match->name, match->archived), other, error) ||
           FAIL_WRAP(error, ERR_DAMAGED, "%s", match->name);
}

bool store_was_removed(const Store *store, const char *id) {
    AUTO(Names) names = {0};
    const char *folder = store_removed_folder(store);
    Id found = {""};
    (void)folder_list(folder, "", &names, IGNORED); /* what cannot be read is not found */
    for (size_t i = 0; strcmp(found.text, id) != 0 && i < names.count; i++)
        read_id(formatted("%s/%s", folder, names.items[i]), &found);
    return strcmp(found.text, id) == 0;
}
