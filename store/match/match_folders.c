#include "store/match/match_folders.h"

#include "core/base/scan.h"
#include "core/protocol/signed_match.h"
#include "core/text/decode.h"
#include "core/text/text.h"

static const char *folder_path(const Store *store, bool archived) {
    return formatted("%s/%s", store->data, archived ? "archive" : "matches");
}

const char *store_match_path(const Store *store, const char *name, bool archived) {
    return formatted("%s/%s.json", folder_path(store, archived), name);
}

bool store_has_match(const Store *store, const char *name) {
    return name_is_valid(name) && (!file_is_absent(store_match_path(store, name, false)) ||
                                   !file_is_absent(store_match_path(store, name, true)));
}

bool store_list_matches(const Store *store, MatchFolders folders, Names *names, Error *error) {
    AUTO(Names) files = {0};
    const char *last = "";
    if ((folders & LIVE_MATCHES) && !folder_list(folder_path(store, false), ".json", &files, error))
        return false;
    if ((folders & ARCHIVED_MATCHES) &&
        !folder_list(folder_path(store, true), ".json", &files, error))
        return false;
    /* Editors and sync tools leave copies such as "alice-bob (1).json", which are no matches. */
    FOR_EACH_NAME (name, &files) {
        if (name_is_valid(name) && strcmp(name, last) != 0)
            names_add(names, name);
        last = name;
    }
    return true;
}

void store_choose_name(const Store *store, const char *wanted, char name[static NAME_SIZE]) {
    int stem = (int)text_prefix(wanted, NAME_SIZE - sizeof "-999999");
    copy_text(name, NAME_SIZE, wanted);
    for (unsigned number = 2; store_has_match(store, name) && number <= 999999; number++)
        snprintf(name, NAME_SIZE, "%.*s-%u", stem, wanted, number);
}

Id match_file_id(const char *path) {
    AUTO(Buffer) text = {0};
    Id id = {""};
    if (!file_read(path, MAX_MATCH_BYTES, &text, IGNORED) || !text_decode(&text, IGNORED))
        return id;
    for (const char *at = buffer_text(&text); !id.text[0] && (at = strstr(at, "\"id\""));) {
        at += strlen("\"id\"");
        at += strspn(at, " \t\n:\"");
        snprintf(id.text, sizeof id.text, "%.*s", (int)strspn(at, HEX_DIGITS), at);
    }
    return id;
}

/* Removed matches */

static const char *removed_folder(const Store *store) {
    return formatted("%s/removed", store->data);
}

const char *store_removed_path(const Store *store, const char *name, unsigned number) {
    return formatted("%s/%s.%u.removed", removed_folder(store), name, number);
}

unsigned store_count_removed(const Store *store, const char *name) {
    unsigned count = 0;
    while (count < 999999 && !file_is_absent(store_removed_path(store, name, count + 1)))
        count++;
    return count;
}

bool store_list_removed(const Store *store, Names *names, Error *error) {
    return folder_list(removed_folder(store), ".1.removed", names, error);
}

bool store_was_removed(const Store *store, const char *id) {
    AUTO(Names) files = {0};
    (void)folder_list(removed_folder(store), "", &files,
                      IGNORED); /* what cannot be read is not found */
    FOR_EACH_NAME (file, &files) {
        STRING_SCOPE;
        if (strcmp(match_file_id(formatted("%s/%s", removed_folder(store), file)).text, id) == 0)
            return true;
    }
    return false;
}
