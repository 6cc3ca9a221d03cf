#include "cmd/cli/app.h"

#include <assert.h>
#include <errno.h>
#include <sodium.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/view/state.h"
#include "core/text/text.h"

/* The width of a terminal; or 0 if it is unknown, or under 20, in which nothing could be shown. */
static int columns_of(int fd) {
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col >= 20 ? size.ws_col : 0;
}

static void print_aside(const char *text) {
    AUTO(Buffer) fitted = {0};
    style_add_fitted(&fitted, text, columns_of(STDERR_FILENO));
    fputs(buffer_text(&fitted), stderr);
}

bool app_load_settings(App *app) {
    settings_release(&app->settings);
    app->has_settings = true;
    return settings_load(&app->store, &app->settings, &app->error);
}

const Settings *app_settings_or_defaults(App *app) {
    if (!app->has_settings && !settings_load(&app->store, &app->settings, IGNORED))
        settings_release(&app->settings);
    app->has_settings = true;
    return &app->settings;
}

bool app_begin(App *app, Txn *txn) {
    return txn_begin(txn, &app->store, &app->error);
}

bool app_open(App *app, Txn *txn, StoredMatch *match) {
    return txn_open(txn, &app->store, match, &app->error);
}

bool app_has(const App *app, OptionId option) {
    return app->args.given >> option & 1;
}

const char *app_value(const App *app, OptionId option) {
    return args_value(&app->args, option);
}

const char *app_shift(App *app) {
    if (app->args.count == 0)
        return NULL;
    app->args.count--;
    return *app->args.words++;
}

bool app_misused(App *app, const char *problem) {
    return app_refuse(app, ERR_USAGE, problem,
                      formatted("usage: grasshopper %s %s", app->command, app->usage));
}

bool app_is_interactive(const App *app) {
    return !app_has(app, OPT_YES) && isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

bool app_is_watched(const App *app) {
    return app->at_prompt || isatty(STDOUT_FILENO);
}

/* Only a plain yes counts, and not "yes, but not now". */
static bool is_yes(const char *answer) {
    if (!scan_word(&answer, "yes") && !scan_word(&answer, "y"))
        return false;
    answer += strspn(answer, " ,");
    scan_word(&answer, "please");
    return answer[strspn(answer, ".!")] == '\0';
}

bool app_ask_below(App *app, const char *question) {
    char line[64] = "";
    app_flush(app);
    print_aside(formatted("%s [y/N]", question));
    fputc(' ', stderr);
    if (!input_line(line, sizeof line))
        fputc('\n', stderr);
    return is_yes(line) ||
           FAIL(&app->error, ERR_CANCELLED, "not confirmed, so nothing has changed");
}

bool app_ask(App *app, const char *format, ...) {
    AUTO(Buffer) question = {0};
    va_list args;
    va_start(args, format);
    text_add_clean(&question, formatted_from(format, args));
    va_end(args);
    return app_ask_below(app, buffer_text(&question));
}

bool app_confirm(App *app, const char *question, ErrorCode code, const char *message,
                 const char *hint) {
    if (app_is_interactive(app))
        return app_ask(app, "%s", question);
    return app_has(app, OPT_YES) || app_refuse(app, code, message, hint);
}

const char *app_words(const App *app) {
    AUTO(Buffer) text = {0};
    for (int i = 0; i < app->args.count; i++)
        buffer_printf(&text, i ? " %s" : "%s", app->args.words[i]);
    return formatted("%s", buffer_text(&text));
}

/* Output */

static const char *variable_value(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0] ? value : NULL;
}

bool app_has_screen(void) {
    const char *term = variable_value("TERM");
    return isatty(STDOUT_FILENO) && !(term && same_text(term, "dumb"));
}

void app_raise(App *app, Status status) {
    static const int gravity[] = {
        [STATUS_UNDELIVERED] = 1, [STATUS_REFUSED] = 2, [STATUS_USAGE] = 3, [STATUS_STORE] = 4};
    if (gravity[status] > gravity[app->status])
        app->status = status;
}

/* Messages quote what users and opponents wrote, so all of them are cleaned here. */
static void print_message(const char *prefix, const char *text) {
    AUTO(Buffer) line = {0};
    buffer_printf(&line, "%s: ", prefix);
    text_add_clean(&line, text);
    buffer_add_char(&line, '\n');
    print_aside(buffer_text(&line));
}

void app_fit_output(App *app) {
    Buffer fitted = {0};
    if (app->style.columns == 0 || app->is_verbatim)
        return;
    style_add_fitted(&fitted, buffer_text(&app->out), app->style.columns);
    buffer_release(&app->out);
    app->out = fitted;
}

static void print_out(App *app) {
    /* A reader that has had enough is no fault. */
    if (stream_write(STDOUT_FILENO, app->out.data, app->out.length) || errno == EPIPE)
        return;
    fprintf(stderr, "grasshopper: cannot write the output: %s; any change was saved\n",
            strerror(errno));
    app_raise(app, STATUS_STORE);
}

void app_flush(App *app) {
    assert(!app->store.locked); /* a pager may keep us waiting */
    if (!app->json && !app_has(app, OPT_QUIET)) {
        app_fit_output(app);
        print_out(app);
    }
    buffer_release(&app->out);
}

void app_clear_screen(const App *app) {
    static const char clear[] = "\033[H\033[2J";
    if (app->clears && app_has_screen())
        (void)stream_write(STDOUT_FILENO, clear, strlen(clear)); /* the output itself will tell */
}

void app_reply(App *app, cJSON *reply) {
    cJSON_Delete(app->reply);
    app->reply = reply;
}

void app_complain(App *app) {
    const Error *error = &app->error;
    app_flush(app);
    print_message("grasshopper", error->message);
    if (error->hint[0])
        print_message("hint", error->hint);
    app_raise(app, error_is_fault(error)      ? STATUS_STORE
                   : error->code == ERR_USAGE ? STATUS_USAGE
                                              : STATUS_REFUSED);
}

void app_warn(App *app, const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    app_flush(app);
    app->clears = false; /* clearing the screen would hide the warning */
    print_message("grasshopper", text);
}

/* Starting and finishing */

/* The environment answers this without the cost of loading a locale. */
static bool locale_is_utf8(void) {
    const char *locale = variable_value("LC_ALL");
    locale = locale ? locale : variable_value("LC_CTYPE");
    locale = locale ? locale : variable_value("LANG");
    const char *charset = locale && strchr(locale, '.') ? strchr(locale, '.') + 1 : locale;
    return charset && (scan_word(&charset, "utf-8") || scan_word(&charset, "utf8"));
}

static bool choose_style(App *app) {
    const char *when = app_has(app, OPT_COLOR) ? app_value(app, OPT_COLOR) : "auto";
    Style *style = &app->style;
    bool terminal = app_has_screen(), always = is_among(when, "always");
    style->colour = always || (is_among(when, "auto") && terminal && !variable_value("NO_COLOR"));
    style->at_prompt = app->at_prompt;
    style->columns = columns_of(STDOUT_FILENO);
    style->narrow = style->columns > 0 && style->columns < FULL_BOARD_WIDTH;
    style->unicode = (terminal || always) && locale_is_utf8();
    return is_among(when, "always never auto") ||
           FAIL(&app->error, ERR_USAGE, "--color takes always, never or auto");
}

/* The process that must print a reply under --json; or 0. Its forked workers must not. */
static pid_t replying_process;

/* It allocates nothing. What has not been printed yet is dropped, since it may be half made. */
static void exit_for_lack_of_memory(void) {
    static const char message[] =
        "grasshopper: out of memory; any change was saved whole or not at all\n";
    static const char reply[] =
        "{\"error\":{\"code\":\"no-memory\",\"message\":\"out of memory\"}}\n";
    (void)stream_write(STDERR_FILENO, message, strlen(message));
    if (getpid() == replying_process)
        (void)stream_write(STDOUT_FILENO, reply, strlen(reply));
    _exit(STATUS_STORE);
}

bool app_start(App *app, char **argv, Caller caller) {
    memory_set_handler(exit_for_lack_of_memory);
    json_start();
    *app = (App){.at_prompt = caller != FROM_SHELL,
                 .clears = caller == FROM_PROMPT,
                 .seat = NOBODY,
                 .store.lock_fd = -1,
                 .reply = cJSON_CreateObject()};
    bool is_parsed = args_parse(&app->args, argv, &app->error);
    app->json = app_has(app, OPT_JSON);
    replying_process = app->json ? getpid() : 0;
    if (sodium_init() < 0)
        return FAIL(&app->error, ERR_IO, "libsodium cannot start");
    return is_parsed && choose_style(app);
}

Status app_finish(App *app, bool ok) {
    if (!ok) {
        app_complain(app);
        app_reply(app, cJSON_CreateObject());
        json_set(app->reply, "error", state_error(&app->error));
    }
    app_flush(app);
    if (app->json) {
        json_print(&app->out, app->reply);
        app->reply = NULL;
        app_print(app, "\n");
        print_out(app);
    }
    cJSON_Delete(app->reply);
    buffer_release(&app->out);
    settings_release(&app->settings);
    store_close(&app->store);
    args_release(&app->args);
    return app->status;
}

/* The two programs */

#define HELPER "grasshopper-post"

/* Finds this program as the shell did, for systems without /proc. The caller frees the path. */
static char *find_self(const char *name) {
    const char *folders = getenv("PATH");
    if (strchr(name, '/') || !folders)
        return realpath(name, NULL);
    for (; *folders; folders += *folders == ':') {
        int length = (int)strcspn(folders, ":");
        const char *path = formatted("%.*s/%s", length, folders, name);
        if (access(path, X_OK) == 0)
            return realpath(path, NULL);
        folders += length;
    }
    return NULL;
}

/* The helper is beside this program in a build folder, and in libexec once installed. */
static const char *find_helper(const App *app) {
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    self = self ? self : find_self(app->args.argv[0]);
    if (!self)
        return HELPER;
    int length = (int)(strrchr(self, '/') - self);
    const char *path = formatted("%.*s/" HELPER, length, self);
    if (file_is_absent(path))
        path = formatted("%.*s/../libexec/grasshopper/" HELPER, length, self);
    return path;
}

bool helper_take_over(App *app) {
    const char *helper = find_helper(app);
    execv(helper, app->args.argv);
    error_from_errno(&app->error, "run", helper);
    return FAIL_HINT(&app->error, "the installation is incomplete; run 'make install' again");
}

void helper_run(App *app, const char *command, const char *option, const char *word) {
    char *argv[] = {app->args.argv[0], (char *)command, (char *)(option ? option : "--"),
                    (char *)word, NULL};
    app_flush(app);
    pid_t child = fork();
    if (child == 0)
        exit((int)app->run_line(argv, FROM_SHELL));
    if (child < 0)
        app_warn(app, "cannot run '%s': %s", command, strerror(errno));
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}
