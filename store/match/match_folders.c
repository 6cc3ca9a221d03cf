#include "store/match/match_folders.h"

#include <utf8proc.h>

#include "core/protocol/signed_match.h"
#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/text.h"

const char *store_match_path(const Store *store, const char *name, bool archived) {
    return store_path(store, archived ? FILE_ARCHIVED : FILE_MATCH, name);
}

bool store_has_match(const Store *store, const char *name) {
    return name_is_valid(name) &&
           (store_has(store, FILE_MATCH, name) || store_has(store, FILE_ARCHIVED, name));
}

bool store_list_matches(const Store *store, MatchFolders folders, Names *names, Error *error) {
    AUTO(Names) files = {0};
    const char *last = "";
    if ((folders & LIVE_MATCHES) && !store_list(store, FILE_MATCH, &files, error))
        return false;
    if ((folders & ARCHIVED_MATCHES) && !store_list(store, FILE_ARCHIVED, &files, error))
        return false;
    names_sort(&files);
    /* Editors and sync tools leave copies such as "alice-bob (1).json", which are not matches. */
    FOR_EACH_NAME (name, &files) {
        if (name_is_valid(name) && !same_text(name, last))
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

const char *store_removed_path(const Store *store, const char *name, unsigned number) {
    return store_path(store, FILE_REMOVED, formatted("%s.%u", name, number));
}

unsigned store_count_removed(const Store *store, const char *name) {
    unsigned count = 0;
    while (count < 999999 && !file_is_absent(store_removed_path(store, name, count + 1)))
        count++;
    return count;
}

bool store_list_removed(const Store *store, Names *names, Error *error) {
    return folder_list(store_folder(store, FILE_REMOVED), ".1.removed", names, error);
}

/* A shared folder may hold a turn for each of them, so their ids are read once. */
bool store_was_removed(Store *store, const char *id) {
    const char *folder = store_folder(store, FILE_REMOVED);
    FileStamp stamp = file_stamp(folder);
    Names *ids = &store->removed.ids;
    if (!same_text(stamp.text, store->removed.stamp.text)) {
        AUTO(Names) files = {0};
        (void)folder_list(folder, "", &files, IGNORED); /* an unreadable folder counts as empty */
        names_release(ids);
        FOR_EACH_NAME (file, &files) {
            STRING_SCOPE;
            names_add(ids, match_file_id(formatted("%s/%s", folder, file)).text);
        }
        names_sort(ids);
        store->removed.stamp = stamp;
    }
    return names_find_start(ids, id);
}

/* Names */

enum { PART_BYTES = 24 };

/* Unicode's categories begin with the letters, and go on to the marks and then the digits. */
static bool is_in_categories(int32_t character, utf8proc_category_t last) {
    utf8proc_category_t category = character > 0 ? utf8proc_category(character) : 0;
    return category >= UTF8PROC_CATEGORY_LU && category <= last;
}

/* The words that commands take in place of a name. This list must never grow, or a stored match
 * with such a name would vanish. That is why "b3" is a valid name, although it is a move too. */
static bool is_reserved(const char *name) {
    static const char *const places[] = {"bar", "off"};
    return (starts_with_any(name, places, COUNT_OF(places)) && looks_like_move(name)) ||
           is_among(name, "bar off pass to any offer ask accept decline "
                          "add list remove test clear resume until");
}

bool name_is_possible(const char *word) {
    return !is_reserved(word) && !is_digit(word[0]);
}

static bool is_well_formed(const char *name) {
    if (!is_in_categories(text_next(&name), UTF8PROC_CATEGORY_LO))
        return false;
    while (*name) {
        int32_t character = text_next(&name);
        if (!is_in_categories(character, UTF8PROC_CATEGORY_ND) && character != '-' &&
            character != '_')
            return false;
    }
    return true;
}

bool name_check(const char *name, Error *error) {
    if (strlen(name) >= NAME_SIZE)
        return FAIL(error, ERR_BAD_NAME, "a match's name has a limit of %d bytes", NAME_SIZE - 1);
    if (!is_well_formed(name))
        error_set(error, ERR_BAD_NAME,
                  "'%s' cannot name a match: use a letter, then letters, digits, - or _", name);
    else if (is_reserved(name))
        error_set(error, ERR_BAD_NAME, "'%s' cannot name a match: commands would misread it", name);
    else
        return true;
    return FAIL_HINT(error, "choose a name such as alice-bob");
}

bool name_is_valid(const char *name) {
    return name_check(name, IGNORED);
}

/* Adds the words of `player` in lower case, each followed by a hyphen. */
static size_t add_part(char *name, size_t length, const char *player) {
    size_t limit = length + PART_BYTES;
    if (strncmp(player, "computer:", strlen("computer:")) == 0)
        player = "computer"; /* its level is no part of a match's name */
    for (bool more = true; more;) {
        int32_t character = text_next(&player);
        more = character != 0 && length + 4 < limit;
        if (more && is_in_categories(character, UTF8PROC_CATEGORY_ND))
            length += (size_t)utf8proc_encode_char(utf8proc_tolower(character),
                                                   (utf8proc_uint8_t *)name + length);
        else if (length > 0 && name[length - 1] != '-' && (character != '\'' || !more))
            name[length++] = '-';
    }
    return length;
}

void name_from_players(char name[static NAME_SIZE], const char *first, const char *second) {
    char joined[2 * PART_BYTES + 2];
    size_t length = add_part(joined, add_part(joined, 0, first), second);
    joined[length > 0 ? length - 1 : 0] = '\0';
    if (name_is_valid(joined))
        copy_text(name, NAME_SIZE, joined);
    else
        snprintf(name, NAME_SIZE, "match%s%s", joined[0] ? "-" : "", joined);
}

const char *name_from_header(const Header *header) {
    Side first = header->host == NOBODY ? WHITE : header->host;
    char name[NAME_SIZE];
    name_from_players(name, header->players[first], header->players[opponent(first)]);
    return formatted("%s", name);
}
