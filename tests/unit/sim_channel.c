#include "tests/unit/sim_channel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/sync/process.h"
#include "core/rules/notation.h"
#include "tests/unit/sim_command.h"

#define BRANCH "refs/heads/grasshopper-turns"

/* Git */

#define GIT(channel, out, ...)                                                                     \
    run_git((const char *[]){"git", "--git-dir", (channel)->target, __VA_ARGS__, NULL}, out)

/* Returns whether git has succeeded, and adds its output to `out`. */
static bool run_git(const char **argv, Buffer *out) {
    int fd;
    pid_t child = process_fork_with_pipe(&fd);
    require(child >= 0, "fork");
    if (child == 0) {
        dup2(fd, STDOUT_FILENO);
        execvp(argv[0], (char **)argv);
        _exit(EXIT_FAILURE);
    }
    bool is_read = stream_read(fd, "git", MEGABYTE, out, IGNORED);
    return process_finish(child, fd) == 0 && is_read;
}

/* Without garbage collection the branch stays a file, which is far cheaper to watch than to ask git
 * after every command. */
static void make_repository(const Channel *channel) {
    AUTO(Buffer) out = {0};
    require(GIT(channel, &out, "init", "--bare", "--quiet", "--template=") &&
                GIT(channel, &out, "config", "receive.autogc", "false"),
            "make a git repository");
}

static void add_branch_tip(const Channel *channel, Buffer *out) {
    (void)file_read(formatted("%s/" BRANCH, channel->target), MEGABYTE, out, IGNORED);
}

static void delete_branch(const Channel *channel) {
    AUTO(Buffer) out = {0};
    require(GIT(channel, &out, "update-ref", "-d", BRANCH), "delete a branch");
}

/* Every line matches the empty pattern, so one process prints all the files. */
static void visit_branch(const Channel *channel, MessageVisitor *visit, void *context) {
    AUTO(Buffer) tip = {0}, files = {0};
    add_branch_tip(channel, &tip);
    if (tip.length > 0 && GIT(channel, &files, "grep", "-h", "-e", "", BRANCH))
        visit(context, buffer_text(&files), TIME_MAX);
}

/* A folder */

static Names folder_paths(const Channel *channel) {
    AUTO(Names) names = {0};
    Names paths = {0};
    require(folder_list(channel->target, "", &names, IGNORED), "list the shared folder");
    FOR_EACH_NAME (name, &names)
        names_add(&paths, formatted("%s/%s", channel->target, name));
    return paths;
}

static void tidy_folder(const Channel *channel, Side side) {
    AUTO(Names) paths = folder_paths(channel);
    FOR_EACH_NAME (path, &paths)
        if (side == NOBODY || strstr(strrchr(path, '/'), side_name(side)))
            require(unlink(path) == 0, "tidy the shared folder");
}

/* The simulated time is long past, so a file with a later date has just been written. */
static void date_and_stamp_files(const Channel *channel, Buffer *stamps) {
    AUTO(Names) paths = folder_paths(channel);
    const struct timespec now[2] = {{sim_now()}, {sim_now()}};
    FOR_EACH_NAME (path, &paths) {
        struct stat status;
        require(stat(path, &status) == 0, "examine a shared file");
        if (status.st_mtime > sim_now()) {
            require(utimensat(AT_FDCWD, path, now, 0) == 0, "date a shared file");
            status.st_mtime = sim_now();
        }
        buffer_printf(stamps, "%s %lld\n", path, (long long)status.st_mtime);
    }
}

static void visit_files(const Channel *channel, MessageVisitor *visit, void *context) {
    AUTO(Names) paths = folder_paths(channel);
    FOR_EACH_NAME (path, &paths) {
        AUTO(Buffer) text = {0};
        require(file_read(path, MEGABYTE, &text, IGNORED), "read a shared file");
        visit(context, buffer_text(&text), TIME_MAX);
    }
}

/* Any channel */

void channel_open(Channel *channel, ChannelKind kind, const char *root) {
    relay_restart();
    if (kind == BY_FOLDER) {
        *channel = (Channel){kind, "--folder", formatted("%s/shared", root)};
        require(folder_make(channel->target, IGNORED), "make the shared folder");
    } else if (kind == BY_GIT) {
        *channel = (Channel){kind, "--git", formatted("%s/shared.git", root)};
        make_repository(channel);
    } else if (kind == BY_NTFY) {
        *channel = (Channel){kind, "--webhook", "ntfy+" RELAY_URL};
    } else {
        *channel = (Channel){kind};
    }
}

void channel_release(Channel *channel) {
    FOR_EACH_SIDE (side)
        names_release(&channel->letters[side]);
}

/* A folder or a repository goes missing, as on a share that is not mounted. */
void channel_set_reachable(const Channel *channel, bool is_reachable) {
    relay_set_reachable(is_reachable);
    if (channel->kind != BY_FOLDER && channel->kind != BY_GIT)
        return;
    const char *here = channel->target, *away = formatted("%s.away", here);
    if (is_reachable)
        remove_tree(here); /* what a command has written to the bare mount point reaches nobody */
    require(rename(is_reachable ? away : here, is_reachable ? here : away) == 0, "move a route");
}

void channel_lose_turns(const Channel *channel, Side side) {
    if (channel->kind == BY_FOLDER) {
        trace("* %s files are tidied away", side == NOBODY ? "all" : side_name(side));
        tidy_folder(channel, side);
    } else if (channel->kind == BY_GIT) {
        trace("* the branch is deleted");
        delete_branch(channel);
    } else if (channel->kind == BY_NTFY) {
        trace("* the relay restarts empty");
        relay_restart();
    }
}

bool channel_has_changed(Channel *channel) {
    AUTO(Buffer) state = {0};
    Id before = channel->seen;
    if (channel->kind == BY_FOLDER)
        date_and_stamp_files(channel, &state);
    else if (channel->kind == BY_GIT)
        add_branch_tip(channel, &state);
    else if (channel->kind == BY_NTFY)
        buffer_printf(&state, "%u", relay_version());
    else
        buffer_printf(&state, "%zu", channel->letters[WHITE].count + channel->letters[BLACK].count);
    channel->seen = id_of(buffer_text(&state));
    return !same_text(before.text, channel->seen.text);
}

void channel_each(const Channel *channel, MessageVisitor *visit, void *context) {
    if (channel->kind == BY_FOLDER)
        visit_files(channel, visit, context);
    else if (channel->kind == BY_GIT)
        visit_branch(channel, visit, context);
    else if (channel->kind == BY_NTFY)
        relay_each(visit, context);
    FOR_EACH_SIDE (side)
        FOR_EACH_NAME (letter, &channel->letters[side])
            visit(context, letter, TIME_MAX);
}
