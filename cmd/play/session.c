#include "cmd/play/session.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/cli/agenda.h"
#include "cmd/cli/event_show.h"
#include "cmd/cli/pick_each.h"
#include "cmd/sync/inbox.h"
#include "cmd/sync/process.h"
#include "cmd/view/news.h"
#include "core/base/scan.h"
#include "core/text/decode.h"
#include "store/match/unread.h"

bool session_run(Session *session, const char *const *words) {
    App *app = session->app;
    char *argv[MAX_WORDS + 8] = {app->args.argv[0]};
    size_t count = 1;
    int result = 0;
    if (args_has(&app->args, OPT_YES))
        argv[count++] = (char *)"--yes";
    if (args_has(&app->args, OPT_COLOR))
        argv[count++] = (char *)(app->style.colour ? "--color=always" : "--color=never");
    for (; *words; words++)
        argv[count++] = (char *)*words;
    app_flush(app);
    reader_catch_interrupt();
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        exit((int)command_line_run(argv, session->keeps_screen ? FROM_PROMPT_BELOW : FROM_PROMPT));
    }
    if (child < 0)
        app_warn(app, "cannot run the command: %s", strerror(errno));
    while (child > 0 && waitpid(child, &result, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(result))
        buffer_add(&app->out,
                   "\nInterrupted. Anything that is still to be sent goes with the next fetch.\n");
    return child > 0 && WIFEXITED(result) &&
           (WEXITSTATUS(result) == STATUS_DONE || WEXITSTATUS(result) == STATUS_UNDELIVERED);
}

static void point_at(Session *session, const char *name) {
    copy_text(session->name, sizeof session->name, name);
    session->shown = PRESENT;
    session->offers_game = false;
}

/* A sync elsewhere may bring an invitation at the same moment. */
static bool is_made_here(Store *store, const char *name, bool *is_local) {
    AUTO(StoredMatch) match = {0};
    bool is_ours = store_load_match(store, name, &match, IGNORED) &&
                   (!stored_is_remote(&match) || match.ledger.keys.is_host);
    *is_local = match.copy.log.header.kind == MATCH_LOCAL;
    return is_ours;
}

bool session_run_start(Session *session, const char *const *words) {
    App *app = session->app;
    AUTO(Names) before = {0}, after = {0};
    bool is_local;
    bool ok = store_list_matches(&app->store, ALL_MATCHES, &before, &app->error) &&
              (!session_run(session, words) ||
               store_list_matches(&app->store, ALL_MATCHES, &after, &app->error));
    for (size_t i = 0; ok && i < after.count; i++)
        if (!names_contain(&before, after.items[i]) &&
            is_made_here(&app->store, after.items[i], &is_local)) {
            session->stays |= is_local && !session->name[0];
            point_at(session, after.items[i]);
        }
    return ok;
}

_Noreturn static void receive_and_exit(App *app, const Buffer *text, int report) {
    Names changed = {0};
    Buffer lines = {0};
    signal(SIGINT, SIG_DFL);
    if (!receive_pasted(app, text, &changed))
        app_complain(app);
    app_flush(app);
    for (size_t i = 0; i < changed.count; i++)
        buffer_printf(&lines, "%s\n", changed.items[i]);
    _exit(stream_write(report, lines.data, lines.length) ? STATUS_DONE : STATUS_STORE);
}

bool session_receive(Session *session, const Buffer *text, Names *changed) {
    App *app = session->app;
    AUTO(Buffer) report = {0};
    int fd;
    app_flush(app);
    pid_t child = process_fork_with_pipe(&fd);
    if (child == 0)
        receive_and_exit(app, text, fd);
    if (child < 0)
        return FAIL(&app->error, ERR_IO, "cannot take in what was pasted: %s", strerror(errno));
    bool ok = stream_read(fd, "a report", MAX_INPUT_BYTES, &report, &app->error);
    (void)process_finish(child, fd); /* it has said what went wrong */
    char *rest = report.data;
    for (const char *name; ok && (name = text_next_line(&rest));)
        names_include(changed, name);
    return ok;
}

void session_show(Session *session) {
    session->shown = PRESENT;
    session_run(session, (const char *[]){"status", session->name, NULL});
}

void session_open(Session *session, const char *name) {
    point_at(session, name);
    session_show(session);
}

#define BRIEF_SECONDS "3"

void round_fetch(Session *session) {
    App *app = session->app;
    session->has_sources |= app_load_settings(app) && settings_name_mailbox(&app->settings);
    if (session->is_terminal && !file_is_absent(app->store.data))
        buffer_add(&app->out, "Looking for new turns; Ctrl-C skips that.\n");
    session_run(session, (const char *[]){"sync", "--timeout", BRIEF_SECONDS, NULL});
}

/* The news */

typedef struct {
    Session *session;
    Agenda waiting;
    unsigned live;
    bool has_told; /* a remark or a result, which no board will show */
} Survey;

static bool survey_match(App *app, StoredMatch *match, void *context) {
    Survey *survey = context;
    AUTO(Buffer) line = {0};
    survey->live += stored_is_live(match);
    survey->session->has_sources |= stored_has_source(match);
    if (strcmp(match->name, survey->session->name) == 0)
        return true; /* its board says it all */
    if (stored_awaits_us(match)) {
        news_add_demand(&line, match);
        agenda_add(&survey->waiting, match, buffer_text(&line));
        return true;
    }
    bool is_whole = news_add_unread(&line, app->style, match);
    survey->has_told |=
        line.length > 0 && (unread_count_remarks(match) > 0 || !stored_is_live(match));
    buffer_add(&app->out, buffer_text(&line));
    if (is_whole)
        announce_entries_seen(app, match);
    return true;
}

static void add_waiting(App *app, Agenda *waiting) {
    agenda_sort(waiting);
    if (waiting->count > 0)
        buffer_add(&app->out, "Waiting for you:\n");
    for (const AgendaItem *item = waiting->items; item < waiting->items + waiting->count; item++)
        buffer_printf(&app->out, "  %s: %s\n", item->name, item->text);
}

/* With NULL, of all the live matches. The caller releases `survey->waiting`. */
static bool tell_news(Survey *survey, const Names *names) {
    App *app = survey->session->app;
    bool ok = names ? pick_each_of(app, names, PICK_QUIETLY, survey_match, survey)
                    : pick_each(app, PICK_QUIETLY, survey_match, survey);
    if (ok)
        add_waiting(app, &survey->waiting);
    return ok;
}

/* Going on */

/* Leaves `name` empty where no match waits that has not been passed. */
static bool find_next(Session *session, char name[static NAME_SIZE]) {
    AUTO(Agenda) waiting = {0};
    bool ok = agenda_add_waiting(session->app, PICK_QUIETLY, &waiting);
    name[0] = '\0';
    for (size_t i = 0; ok && !name[0] && i < waiting.count; i++)
        if (!names_contain(&session->passed, waiting.items[i].name))
            memcpy(name, waiting.items[i].name, NAME_SIZE);
    return ok;
}

/* What was typed before its board was shown may have been meant for any other. */
static void open_chosen(Session *session, const char *name) {
    App *app = session->app;
    AUTO(Names) matches = {0};
    bool is_only =
        store_list_matches(&app->store, LIVE_MATCHES, &matches, IGNORED) && matches.count <= 1;
    bool has_dropped = !is_only && reader_drop_typed();
    session_open(session, name);
    if (has_dropped)
        buffer_add(&app->out, "What you typed before this board was shown has been dropped.\n");
}

static bool open_next(Session *session) {
    char next[NAME_SIZE];
    if (!find_next(session, next))
        return false;
    if (next[0])
        open_chosen(session, next);
    else
        buffer_add(&session->app->out, "That was the last match that waited for you.\n");
    return true;
}

static bool begin(Session *session, bool is_first) {
    App *app = session->app;
    Survey survey = {session};
    bool ok = tell_news(&survey, NULL), has_waiting = survey.waiting.count > 0;
    agenda_release(&survey.waiting);
    if (!ok || (has_waiting && survey.has_told && session->is_terminal))
        return ok;
    session->keeps_screen = true;
    if (has_waiting) {
        buffer_add_char(&app->out, '\n');
        return open_next(session);
    }
    unsigned events = event_list_add(app);
    session->has_sources |= events > 0;
    /* A script has always been offered the computer where nothing waited. */
    session->offers_game = is_first && (survey.live + events == 0 || !session->is_terminal);
    if (session->offers_game)
        first_game_offer(session);
    else
        buffer_printf(&app->out, "Nothing waits for you. %s\n",
                      survey.live ? "'list' shows your matches."
                                  : "'computer' or 'friend' starts a game.");
    return true;
}

bool round_begin(Session *session) {
    return begin(session, true);
}

bool round_has_next(Session *session) {
    char next[NAME_SIZE];
    return find_next(session, next) && next[0];
}

bool round_go_on(Session *session) {
    if (session->name[0] && stored_awaits_us(&session->match))
        names_include(&session->passed, session->name);
    session->stays = false;
    session->name[0] = '\0';
    if (!session->is_terminal || !session->has_sources || round_has_next(session))
        return open_next(session);
    round_fetch(session); /* an answer may have come in the meantime */
    return begin(session, false);
}

bool round_resume(Session *session) {
    if (round_has_next(session))
        return round_go_on(session);
    round_fetch(session);
    return round_refresh(session);
}

bool round_refresh(Session *session) {
    Survey survey = {session};
    if (!session->name[0] && session->is_terminal)
        names_release(&session->passed);
    if (!session->name[0])
        return begin(session, false);
    session->keeps_screen = true;
    session_show(session);
    bool ok = tell_news(&survey, NULL);
    agenda_release(&survey.waiting);
    return ok;
}

/* The next line typed may be a move that was meant for the open match. */
static bool is_held(const Session *session) {
    return session->name[0] && (session->stays || stored_awaits_us(&session->match));
}

bool round_take_paste(Session *session, const Buffer *text) {
    Survey survey = {session};
    AUTO(Names) changed = {0};
    session->offers_game = false;
    session->keeps_screen = true;
    bool ok = session_receive(session, text, &changed);
    if (names_contain(&changed, session->name))
        session_show(session);
    else if (changed.count > 0 && !is_held(session))
        open_chosen(session, changed.items[0]);
    ok = ok && tell_news(&survey, &changed);
    if (survey.waiting.count > 0)
        buffer_printf(&session->app->out, "You are still in %s; 'next' goes on.\n", session->name);
    agenda_release(&survey.waiting);
    return ok;
}
