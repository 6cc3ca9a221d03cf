/* Reading game mail from a Maildir, which is never changed.
 *
 * The cursor's first line says when the two folders last changed, so that a run with nothing new
 * lists neither. Below it is a sorted list: a hash of the name of each mail that is dealt with. */
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/imap.h"
#include "core/base/scan.h"
#include "core/text/text.h"

enum { LINE = 12 + 1, COARSEST_CLOCK = 2 }; /* seconds that a file system may round a time by */
enum { MAX_DEPTH = 4 };

static const char *const folders[] = {"new", "cur"};

/* Gives an empty text where a folder has changed so lately that it could again, unnoticed. */
static bool describe(const char *path, Buffer *stamp, Error *error) {
    bool settled = true;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *folder = formatted("%s/%s", path, folders[i]);
        struct stat status;
        if (stat(folder, &status) != 0) {
            error_from_errno(error, "read", folder);
            return FAIL_WRAP(error, ERR_IO, "mail.maildir is no Maildir");
        }
        buffer_printf(stamp, "%lld.%ld ", (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        settled &= status.st_mtim.tv_sec + COARSEST_CLOCK < time(NULL);
    }
    if (!settled)
        buffer_truncate(stamp, 0);
    return true;
}

bool maildir_test(Post *post, const Route *route, Outcome *outcome) {
    (void)post;
    AUTO(Buffer) stamp = {0};
    return describe(route->target, &stamp, &outcome->error);
}

static int compare_lines(const void *a, const void *b) {
    return memcmp(a, b, LINE - 1);
}

/* Returns whether the mail need not be looked at again. */
static bool read_mail(const char *maildir, const char *name, Fetch *fetch) {
    const char *path = formatted("%s/new/%s", maildir, name);
    AUTO(Buffer) mail = {0};
    Error error;
    if (file_is_absent(path))
        path = formatted("%s/cur/%s", maildir, name);
    struct stat status;
    Time arrived = stat(path, &status) == 0 ? status.st_mtim.tv_sec : 0;
    return file_read(path, MAX_MAIL_BYTES, &mail, &error)
               ? fetch->take(fetch->context, buffer_text(&mail), mail.length, arrived)
               : error.code == ERR_LIMIT;
}

/* Adds to `done` the line of each mail that is dealt with, and returns whether all are. */
static bool read_mails(const char *maildir, const Names *names, Fetch *fetch, Buffer *done) {
    const char *known = fetch->old_cursor + strcspn(fetch->old_cursor, "\n");
    known += *known == '\n';
    size_t known_count = strlen(known) / LINE;
    bool all = true;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        /* After the colon come flags, which a mail program changes. */
        Id id = id_of(formatted("%.*s", (int)strcspn(name, ":"), name));
        if (bsearch(id.text, known, known_count, LINE, compare_lines) ||
            read_mail(maildir, name, fetch))
            buffer_printf(done, "%.*s\n", LINE - 1, id.text);
        else
            all = false;
    }
    return all;
}

/* A name begins with its time of arrival, so one sorted list has read and unread mail in order. */
static bool read_all(const char *path, const Buffer *stamp, Fetch *fetch, Error *error) {
    AUTO(Buffer) done = {0};
    AUTO(Names) names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(folders); i++)
        ok = folder_list(formatted("%s/%s", path, folders[i]), "", &names, error);
    bool all = ok && read_mails(path, &names, fetch, &done);
    ok = ok;
    if (ok && done.data)
        qsort(done.data, done.length / LINE, LINE, compare_lines);
    if (ok)
        buffer_printf(&fetch->cursor, "%s\n%s", all ? buffer_text(stamp) : "", buffer_text(&done));
    return ok;
}

bool maildir_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)post;
    AUTO(Buffer) stamp = {0};
    bool ok = describe(route->target, &stamp, &outcome->error);
    if (ok && (stamp.length == 0 || strncmp(fetch->old_cursor, stamp.data, stamp.length) != 0))
        ok = read_all(route->target, &stamp, fetch, &outcome->error);
    return ok;
}

/* Folders may lie in folders, as "Archive/2026" and "[Gmail]/Spam" do. */
static bool add_spares_in(const char *root, const char *within, int depth, Names *targets,
                          Error *error) {
    const char *parent = formatted("%s/%s", root, within);
    DIR *folder = opendir(parent);
    bool ok = folder || errno == ENOTDIR || FAIL_ERRNO(error, "list", parent);
    for (const struct dirent *item; ok && folder && (item = readdir(folder));) {
        const char *name = formatted("%s%s", within, item->d_name);
        const char *path = formatted("%s/%s", root, name);
        bool is_spare = folder_name_is_spare(name);
        if (is_among(item->d_name, ". .. cur new tmp inbox") || !(is_spare || name[0] == '['))
            continue;
        if (is_spare && access(formatted("%s/cur", path), F_OK) == 0)
            names_include(targets, path);
        if (ok && depth < MAX_DEPTH)
            ok = add_spares_in(root, formatted("%s/", name), depth + 1, targets, error);
    }
    if (folder)
        closedir(folder);
    return ok;
}

/* Dovecot keeps other folders inside the inbox, and mbsync beside it. */
bool maildir_list(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    (void)post;
    char *path = formatted("%s", route->target);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
        path[end - 1] = '\0';
    const char *name = strrchr(path, '/') + 1;
    return add_spares_in(path, "", 1, targets, &outcome->error) &&
           (!text_equal_folded(name, "INBOX") ||
            add_spares_in(formatted("%.*s.", (int)(name - path), path), "", 1, targets,
                          &outcome->error));
}
