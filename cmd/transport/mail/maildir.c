/* Fetching game mail from a Maildir, which is never changed.
 *
 * The cursor's first line is a stamp of when "new" and "cur" last changed, so that a fetch that
 * finds nothing new lists neither. Below it is a sorted list, with a hash of the name of each mail
 * that has been dealt with. */
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cmd/transport/mail/account.h"

enum {
    HASH_DIGITS = 12,
    COARSEST_CLOCK = 2, /* the seconds by which a file system may round a time */
    MAX_DEPTH = 4,      /* of folders in folders */
};

/* NULL on failure. The stamp is empty where a folder has changed so lately that it could change
 * again and keep the same time. */
static const char *stamp_of(const char *maildir, Error *error) {
    static const char *const names[] = {"new", "cur"};
    const char *stamp = "";
    Time latest = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *folder = formatted("%s/%s", maildir, names[i]);
        struct stat status;
        if (stat(folder, &status) != 0) {
            error_from_errno(error, "read", folder);
            error_wrap(error, ERR_IO, "mail.maildir is no Maildir");
            return NULL;
        }
        struct timespec changed = status.st_mtim;
        stamp = formatted("%s%lld.%ld ", stamp, (long long)changed.tv_sec, changed.tv_nsec);
        latest = time_max(latest, changed.tv_sec);
    }
    return latest + COARSEST_CLOCK < time(NULL) ? stamp : "";
}

bool maildir_test(Post *post, const Route *route, Outcome *outcome) {
    (void)post;
    return stamp_of(route->target, &outcome->error);
}

/* Returns whether the mail has been dealt with. One that is too large never will be read. */
static bool read_mail(const char *maildir, const char *name, Fetch *fetch) {
    const char *path = formatted("%s/new/%s", maildir, name);
    if (file_is_absent(path))
        path = formatted("%s/cur/%s", maildir, name);
    struct stat status;
    Time arrived = stat(path, &status) == 0 ? status.st_mtim.tv_sec : 0;
    AUTO(Buffer) mail = {0};
    Error error;
    if (!file_read(path, MAX_MAIL_BYTES, &mail, &error))
        return error.code == ERR_LIMIT;
    return fetch->take(fetch->context, &(Found){buffer_text(&mail), mail.length, arrived});
}

bool maildir_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)post;
    const char *maildir = route->target, *cursor = fetch->old_cursor;
    const char *stamp = stamp_of(maildir, &outcome->error);
    if (!stamp)
        return false;
    if (stamp[0] && scan_text(&cursor, stamp))
        return true;

    /* A name begins with the time of arrival, so one sorted list has all the mail in order. */
    AUTO(Names) names = {0}, known = {0}, done = {0};
    if (!folder_list(formatted("%s/new", maildir), "", &names, &outcome->error) ||
        !folder_list(formatted("%s/cur", maildir), "", &names, &outcome->error))
        return false;
    names_add_lines(&known, cursor + strcspn(cursor, "\n"));
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        /* After the colon come flags, which a mail program changes. */
        Id hash = id_of(formatted("%.*s", (int)strcspn(name, ":"), name));
        hash.text[HASH_DIGITS] = '\0';
        if (names_find_start(&known, hash.text) || read_mail(maildir, name, fetch))
            names_add(&done, hash.text);
        else
            stamp = ""; /* so that the next fetch lists the folders again */
    }
    buffer_printf(&fetch->cursor, "%s\n", stamp);
    fetch_add_to_cursor(fetch, &done);
    return true;
}

/* Adds the Maildirs in `parent`. Folders may lie in folders, as "Archive/2026" and "[Gmail]/Spam"
 * do. Their names may begin with a dot, which folder_list would leave out. */
static bool add_folders(const char *parent, int depth, Names *targets, Error *error) {
    DIR *folder = opendir(parent);
    if (!folder)
        return errno == ENOTDIR || errno == ENOENT || FAIL_ERRNO(error, "list", parent);
    bool ok = true;
    for (const struct dirent *item; ok && (item = readdir(folder));) {
        STRING_SCOPE;
        const char *path = formatted("%s/%s", parent, item->d_name);
        if (is_among(item->d_name, ". .. cur new tmp inbox"))
            continue;
        if (access(formatted("%s/cur", path), F_OK) == 0)
            names_include(targets, path);
        if (depth < MAX_DEPTH)
            ok = add_folders(path, depth + 1, targets, error);
    }
    closedir(folder);
    return ok;
}

/* Dovecot keeps the other folders inside the inbox, and mbsync keeps them beside it. */
bool maildir_list(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    (void)post;
    char *path = formatted("%s", route->target);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
        path[end - 1] = '\0';
    const char *name = strrchr(path, '/') + 1;
    if (!add_folders(path, 1, targets, &outcome->error))
        return false;
    if (!text_equal_folded(name, "INBOX"))
        return true;
    return add_folders(formatted("%.*s.", (int)(name - path), path), 1, targets, &outcome->error);
}
