#include "cmd/play/session.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/cli/event_show.h"
#include "cmd/play/reader.h"
#include "cmd/sync/inbox.h"
#include "cmd/sync/process.h"
#include "cmd/view/summary.h"
#include "store/match/unread.h"

/* Running commands */

bool session_run(Session *session, const Words words) {
    App *app = session->app;
    AUTO(Names) argv = {0};
    int result = 0;
    names_add(&argv, *app->args.argv);
    if (app_has(app, OPT_YES))
        names_add(&argv, "--yes");
    if (app_has(app, OPT_COLOR))
        names_add(&argv, app->style.colour ? "--color=always" : "--color=never");
    for (; *words; words++)
        names_add(&argv, *words);
    ARRAY_APPEND(&argv, NULL);
    app_flush(app);
    reader_catch_interrupt();
    pid_t child = fork();
    if (child < 0) {
        app_warn(app, "cannot run the command: %s", strerror(errno));
        return false;
    }
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        exit((int)command_line_run(argv.items,
                                   session->keeps_screen ? FROM_PROMPT_BELOW : FROM_PROMPT));
    }
    while (waitpid(child, &result, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(result))
        return WEXITSTATUS(result) == STATUS_DONE || WEXITSTATUS(result) == STATUS_UNDELIVERED;
    app_print(app, "\nInterrupted. Anything that is still to be sent goes with the next fetch.\n");
    return false;
}

static void point_at(Session *session, const char *name) {
    copy_text(session->name, NAME_SIZE, name);
    session->shown = PRESENT;
    session->offers_game = false;
}

bool session_run_start(Session *session, const Words words) {
    App *app = session->app;
    AUTO(Names) before = {0}, after = {0};
    if (!store_list_matches(&app->store, ALL_MATCHES, &before, &app->error))
        return false;
    if (!session_run(session, words))
        return true;
    if (!store_list_matches(&app->store, ALL_MATCHES, &after, &app->error))
        return false;
    FOR_EACH_NAME (name, &after) {
        AUTO(StoredMatch) match = {0};
        if (names_contain(&before, name) || !store_load_match(&app->store, name, &match, IGNORED))
            continue;
        /* A sync in another process may have brought an invitation at the same moment. */
        if (stored_is_remote(&match) && !match.ledger.keys.is_host)
            continue;
        if (stored_is_local(&match) && !*session->name)
            session->stays = true;
        point_at(session, name);
    }
    return true;
}

void session_show(Session *session) {
    session->shown = PRESENT;
    session_run(session, (Words){"status", session->name, NULL});
}

void session_open(Session *session, const char *name) {
    point_at(session, name);
    session_show(session);
}

/* Telling the news */

typedef struct {
    Session *session;
    Agenda agenda;        /* only while tell_news runs */
    bool has_waiting;     /* a match other than the open one waits for the user */
    bool has_live;        /* any match goes on */
    bool has_told_remark; /* or a result: something that no board will show */
} News;

static bool note_match(App *app, StoredMatch *match, void *context) {
    News *news = context;
    AUTO(Buffer) line = {0};
    news->has_live |= stored_is_live(match);
    news->session->has_sources |= stored_has_source(match);
    if (same_text(match->name, news->session->name))
        return true; /* its board says it all */
    if (stored_awaits_us(match)) {
        agenda_add(&news->agenda, match, news_demand(match));
        news->has_waiting = true;
        return true;
    }
    bool is_whole = news_add_unread(&line, app->style, match);
    if (line.length && (unread_count_remarks(match) || !stored_is_live(match)))
        news->has_told_remark = true;
    buffer_add(&app->out, buffer_text(&line));
    if (is_whole)
        announce_entries_seen(app, match);
    return true;
}

/* Tells what is unread in the named matches, or with NULL in all live ones, and then lists those
 * that wait for the user. */
static bool tell_news(News *news, const Names *names) {
    App *app = news->session->app;
    bool ok = pick_each_of(app, names, PICK_QUIETLY, note_match, news);
    if (ok && news->has_waiting) {
        agenda_sort(&news->agenda);
        app_print(app, "Waiting for you:\n");
        FOR_EACH (item, &news->agenda)
            app_print(app, "  %s: %s\n", item->name, item->text);
    }
    agenda_release(&news->agenda);
    return ok;
}

/* The round */

void round_fetch(Session *session) {
    App *app = session->app;
    if (app_load_settings(app) && settings_name_mailbox(&app->settings))
        session->has_sources = true;
    if (session->is_terminal && !file_is_absent(app->store.data))
        app_print(app, "Looking for new turns; Ctrl-C skips that.\n");
    session_run(session, (Words){"sync", "--timeout", "3", NULL});
}

/* Returns the name of the most urgent match that waits and has not been passed over, an empty
 * string where there is none, or NULL on failure. */
static const char *find_next(Session *session) {
    AUTO(Agenda) waiting = {0};
    if (!agenda_add_waiting(session->app, PICK_QUIETLY, &waiting))
        return NULL;
    FOR_EACH (item, &waiting)
        if (!names_contain(&session->passed, item->name))
            return formatted("%s", item->name);
    return "";
}

bool round_has_next(Session *session) {
    const char *next = find_next(session);
    return next && *next;
}

/* Opens a match that the user has not named. What they typed before its board was shown may have
 * been meant for another match, so it is dropped unless there is no other. */
static void open_chosen(Session *session, const char *name) {
    App *app = session->app;
    AUTO(Names) matches = {0};
    bool is_only =
        store_list_matches(&app->store, LIVE_MATCHES, &matches, IGNORED) && matches.count <= 1;
    bool has_dropped = !is_only && reader_drop_typed();
    session_open(session, name);
    if (has_dropped)
        app_print(app, "What you typed before this board was shown has been dropped.\n");
}

static bool open_next(Session *session) {
    const char *next = find_next(session);
    if (!next)
        return false;
    if (*next)
        open_chosen(session, next);
    else
        app_print(session->app, "That was the last match that waited for you.\n");
    return true;
}

bool round_begin(Session *session, bool is_first) {
    App *app = session->app;
    News news = {session};
    if (!tell_news(&news, NULL))
        return false;
    if (news.has_waiting && is_first)
        event_list_add_holdups(app);
    if (news.has_waiting && news.has_told_remark && session->is_terminal)
        return true; /* a board would push the news off the screen */
    session->keeps_screen = true;
    if (news.has_waiting) {
        app_print(app, "\n");
        return open_next(session);
    }
    bool has_events = event_list_add(app);
    session->has_sources |= has_events;
    /* A person is offered the computer only if nothing goes on; a script, whenever nothing waits.
     */
    session->offers_game = is_first && !(session->is_terminal && (news.has_live || has_events));
    if (session->offers_game)
        app_print(app, "No match waits for you.\n\n"
                       "  rules              learn the game, in two screens\n"
                       "  Enter, or 1 to 6   play the computer; level 1 is the easiest\n"
                       "  friend             invite a friend\n\n"
                       "If a friend has sent you an invitation, paste it here.\n");
    else
        app_print(app, "Nothing waits for you. %s\n",
                  news.has_live ? "'list' shows your matches."
                                : "'computer' or 'friend' starts a game.");
    return true;
}

bool round_go_on(Session *session) {
    if (stored_awaits_us(&session->match))
        names_include(&session->passed, session->name);
    stored_release(&session->match);
    point_at(session, "");
    session->stays = false;
    if (!session->is_terminal || !session->has_sources || round_has_next(session))
        return open_next(session);
    round_fetch(session); /* an answer may have come in the meantime */
    return round_begin(session, false);
}

bool round_refresh(Session *session) {
    if (*session->name) {
        session->keeps_screen = true;
        session_show(session);
        return tell_news(&(News){session}, NULL);
    }
    if (session->is_terminal)
        names_release(&session->passed);
    return round_begin(session, false);
}

/* Pastes */

/* The child writes the names of the changed matches to `fd`, with spaces between them. */
_Noreturn static void receive_and_exit(App *app, const Buffer *text, int fd) {
    Names changed = {0};
    signal(SIGINT, SIG_DFL);
    if (!receive_pasted(app, text, &changed))
        app_complain(app);
    app_flush(app);
    FOR_EACH_NAME (name, &changed)
        if (dprintf(fd, "%s ", name) < 0)
            _exit(STATUS_STORE);
    _exit(STATUS_DONE);
}

/* Like a command, `receive` gets a process of its own. Adds the matches that it has changed. */
static bool receive(App *app, const Buffer *text, Names *changed) {
    AUTO(Buffer) report = {0};
    int fd;
    app_flush(app);
    pid_t child = process_fork_with_pipe(&fd);
    if (child < 0)
        return FAIL(&app->error, ERR_IO, "cannot take in what was pasted: %s", strerror(errno));
    if (child == 0)
        receive_and_exit(app, text, fd);
    bool ok = stream_read(fd, "a report", MAX_INPUT_BYTES, &report, &app->error);
    (void)process_finish(child, fd); /* the child has said what went wrong */
    names_add_words(changed, buffer_text(&report));
    return ok;
}

bool round_take_paste(Session *session, const Buffer *text) {
    News news = {session};
    AUTO(Names) changed = {0};
    session->offers_game = false;
    session->keeps_screen = true;
    if (!receive(session->app, text, &changed))
        return false;
    /* The next line may be a move for the open match, so that is left only if it needs none. */
    bool is_held = *session->name && (session->stays || stored_awaits_us(&session->match));
    if (names_contain(&changed, session->name))
        session_show(session);
    else if (changed.count && !is_held)
        open_chosen(session, *changed.items);
    if (!tell_news(&news, &changed))
        return false;
    if (news.has_waiting)
        app_print(session->app, "You are still in %s; 'next' goes on.\n", session->name);
    return true;
}
