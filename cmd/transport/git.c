/* A git repository. It has a shared folder's files, on a branch of their own, so that nothing else
 * in it is fetched or changed. The store keeps a clone, which is only a copy and is made anew if it
 * is damaged. Each player writes only their own files, so nothing is ever merged. */
#include "cmd/transport/post.h"

#include "cmd/transport/shell.h"
#include "cmd/transport/transfer.h"
#include "store/file.h"

enum { PUSH_TRIES = 5 };

/* Each script is given the clone's folder and the remote's address. It keeps the user's ssh and
 * credentials, and nothing else of their set-up that could ask a question, run a hook or a filter,
 * or change a file's bytes. We may even have been started by a hook of another repository. */
#define PRELUDE                                                                                    \
    "cd \"$1\" || exit\n"                                                                          \
    "unset GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR GIT_NAMESPACE GIT_QUARANTINE_PATH "  \
    "GIT_ALTERNATE_OBJECT_DIRECTORIES\n"                                                           \
    "export GIT_DIR=.git GIT_WORK_TREE=. LC_ALL=C\n"                                               \
    "export GIT_TERMINAL_PROMPT=0 GIT_ASKPASS= SSH_ASKPASS_REQUIRE=never GCM_INTERACTIVE=never\n"  \
    "export GIT_AUTHOR_NAME=Grasshopper GIT_AUTHOR_EMAIL=grasshopper@invalid\n"                    \
    "export GIT_COMMITTER_NAME=Grasshopper GIT_COMMITTER_EMAIL=grasshopper@invalid\n"              \
    "branch=refs/heads/grasshopper-turns copy=refs/remotes/turns\n"                                \
    "git() { command git -c core.hooksPath=/dev/null -c core.symlinks=false"                       \
    " -c core.fsmonitor=false -c core.sparseCheckout=false -c gc.autoDetach=false"                 \
    " -c submodule.recurse=false -c push.gpgSign=false -c push.followTags=false \"$@\"; }\n"       \
    "if [ ! -e .git/info/attributes ]; then\n"                                                     \
    "    git init -q --template= && mkdir -p .git/info || exit\n"                                  \
    "    echo '* -text -filter -ident -working-tree-encoding' > .git/info/attributes || exit\n"    \
    "fi\n"                                                                                         \
    "rm -f .git/*.lock .git/refs/remotes/*.lock\n"                                                 \
    "fail() { git fsck --no-dangling 2>/dev/null || rm -rf .git; exit 1; }\n"

/* The star lets the branch be absent. */
#define DOWNLOAD "git fetch -q --prune --no-tags -- \"$2\" \"+$branch*:$copy*\" || fail\n"

/* Makes the files those that the remote last had, without any of a push that failed. */
#define RESET                                                                                      \
    "git read-tree --reset -u \"$(git rev-parse -q --verify $copy || git mktree)\" &&\n"           \
    "    git clean -fdxq || fail\n"

#define COMMIT                                                                                     \
    "tip=$(git rev-parse -q --verify $copy)\n"                                                     \
    "git add -fA . && tree=$(git write-tree) &&\n"                                                 \
    "    commit=$(git commit-tree ${tip:+-p $tip} -m 'Play on' $tree) || fail\n"

#define UPLOAD COMMIT "git push -q -- \"$2\" $commit:$branch && git update-ref $copy $commit\n"
#define TRY_UPLOAD COMMIT "git push -q --dry-run -- \"$2\" $commit:$branch\n"

/* One use of a route's clone. End it with release_clone. */
typedef struct {
    Post *post;
    const Route *remote;
    Route folder;
    bool is_locked;
} Clone;

static void release_clone(Clone *clone) {
    if (clone->is_locked)
        store_unlock_job(clone->post->store, clone->folder.target);
}
#define RELEASE_Clone release_clone

static bool open_clone(Clone *clone, Error *error) {
    Store *store = clone->post->store;
    const char *path =
        store_path(store, FILE_CLONE, id_of(route_shared_spec(clone->remote).text).text);
    int patience = settings_number(clone->post->settings, SETTING_TIMEOUT);
    clone->folder.kind = ROUTE_FOLDER;
    if (!COPY_TEXT(clone->folder.target, path))
        return FAIL(error, ERR_IO, "the path of the data folder is too long");
    clone->is_locked = folder_make(path, error) && store_lock_job(store, path, patience, error);
    return clone->is_locked;
}

/* git's first words, without its general advice, unless they may quote a login. */
static const char *reason_of(const Clone *clone, const char *errors) {
    UrlPart login = url_split(clone->remote->target).login;
    const char *secret = formatted("%.*s", (int)strcspn(login.start, "@"), login.start);
    bool has_secret =
        !same_text(route_spec(clone->remote).text, route_shared_spec(clone->remote).text);
    if (strchr(secret, ':'))
        secret = strchr(secret, ':') + 1;
    if (has_secret && (strstr(errors, secret) || strchr(errors, '@')))
        return "";
    const char *advice = text_find_any(errors, "\nfatal: Could not read from remote|\nhint:");
    return transfer_reason(advice ? formatted("%.*s", (int)(advice - errors), errors) : errors);
}

static bool run(Clone *clone, const char *script, Outcome *outcome) {
    Error *error = &outcome->error;
    ShellJob job = {formatted("%s%s", PRELUDE, script),
                    {clone->folder.target, clone->remote->target},
                    .wants_errors = true,
                    .seconds = settings_number(clone->post->settings, SETTING_TIMEOUT),
                    .is_unattended = true};
    bool has_run = shell_run(&job, error);
    AUTO(Buffer) errors = job.output;
    if (has_run && job.status == 0)
        return true;

    /* A push that is rejected may only have been overtaken by another. */
    outcome->host_down = !has_run || !strstr(buffer_text(&errors), "rejected]");
    if (!has_run)
        return FAIL_WRAP(error, ERR_IO, "git did not finish");
    if (job.status == SHELL_NOT_FOUND)
        return FAIL(error, ERR_IO, "git is not installed");
    return FAIL(error, ERR_IO,
                "git failed%s; 'git ls-remote' and 'git push' must work for that address without "
                "asking anything",
                reason_of(clone, buffer_text(&errors)));
}

/* The command has usually just fetched, so the first try does without. After a rejection our file
 * is simply written again onto what the others have pushed. */
bool git_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    AUTO(Clone) clone = {post, route};
    bool is_test = message->kind == MESSAGE_ROUTE_TEST;
    if (!open_clone(&clone, &outcome->error))
        return false;
    for (int tries = 1;; tries++) {
        *outcome = (Outcome){0};
        if (!run(&clone, tries == 1 ? RESET : DOWNLOAD RESET, outcome) ||
            !folder_send(post, &clone.folder, message, outcome))
            return false;
        if (run(&clone, is_test ? TRY_UPLOAD : UPLOAD, outcome))
            return true;
        if (outcome->host_down || tries == PUSH_TRIES)
            return false;
    }
}

/* A file whose removal cannot be pushed comes back, and is removed again later. */
bool git_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    AUTO(Clone) clone = {post, route};
    if (!open_clone(&clone, &outcome->error) || !run(&clone, DOWNLOAD RESET, outcome) ||
        !folder_fetch(post, &clone.folder, fetch, outcome))
        return false;
    if (fetch->has_removed)
        (void)run(&clone, UPLOAD, &(Outcome){0});
    return true;
}
