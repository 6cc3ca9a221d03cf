/* `help`, --version, and the pager for long texts. The help is made from the tables of commands,
 * options and settings. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/commands.h"

/* The pager */

#define USUAL_PAGER "if command -v less >/dev/null; then less -R; else more; fi"

enum { CANNOT_RUN = 126, NOT_FOUND = 127 }; /* the shell's exit codes */

/* Ctrl-C is the pager's to act on. Unlike SIG_IGN, a handler is not passed on to it. */
static void let_pager_decide(int number) {
    (void)number;
}

void pager_show(App *app) {
    const char *command = getenv("PAGER");
    if (app->json || !app_has_screen() || !isatty(STDIN_FILENO) || (command && !command[0]))
        return;
    if (setenv("LESS", "FRX", 0) != 0) /* show colours, and leave the text on the screen */
        return;
    app_fit_output(app);
    signal(SIGINT, let_pager_decide);
    /* NOLINTNEXTLINE(cert-env33-c): PAGER is a command for the shell, by custom */
    FILE *pager = popen(command ? command : USUAL_PAGER, "w");
    if (!pager)
        return;
    (void)stream_write(fileno(pager), app->out.data, app->out.length); /* it may have been quit */
    int result = pclose(pager);
    if (!WIFEXITED(result) ||
        (WEXITSTATUS(result) != CANNOT_RUN && WEXITSTATUS(result) != NOT_FOUND))
        buffer_release(&app->out);
}

/* The help */

/* A command's help lists these apart, below the ones that most people want. */
#define RARE_OPTIONS                                                                               \
    (OPTION(POSITION) | OPTION(LEAVE) | OPTION(AUTO_PASS) | OPTION(ENGINE_ALLOWED) |               \
     OPTION(MENTION) | OPTION(REPLY_TO) | OPTION(NO_REPLY_ROUTE) | OPTION(NEW_KEY) |               \
     OPTION(OBSERVE) | OPTION(OFFERED) | OPTION(PLY) | OPTION(FETCH) | OPTION(INTERVAL) |          \
     OPTION(TIMEOUT) | OPTION(THREADS) | OPTION(MEMORY) | OPTION(DEPTH) | OPTION(LEVEL) |          \
     OPTION(QUIET) | OPTION(NAME))

/* Where an option means something else to one command than its row in options.h says. */
typedef struct {
    const char *command;
    OptionId option;
    const char *summary;
    const char *value; /* or NULL for its usual name */
} Meaning;

static const Meaning own_meanings[] = {
    {"status", OPT_ALL, "also the matches that are over"},
    {"move", OPT_AS, "refuse unless it is that side's turn"},
    {"resign", OPT_SERIES, "give up the whole series"},
    {"pause", OPT_ALL, "in all your matches, and those that begin meanwhile"},
    {"resume", OPT_ALL, "in all your matches"},
    {"invite", OPT_AS, "your colour: white, black or random"},
    {"accept", OPT_FOLDER, "find the invitation in a shared folder, and play there"},
    {"accept", OPT_GIT, "find the invitation in a git repository, and play there"},
    {"link", OPT_WATCH, "a link that only shows the match"},
    {"code", OPT_ALL, "the whole match, not only the latest turns"},
    {"route", OPT_GUEST, "with --mail: the guest's new address"},
    {"contact", OPT_GUEST, "with --mail: the guest's new address"},
    {"event", OPT_AS, "join under this name", "NAME"},
    {"event", OPT_WEBHOOK, "ntfy+URL for the members' turns, or the club's chat"},
    {"event", OPT_FORMAT, "html or csv"},
    {"analyze", OPT_ALL, "every mistake, not only three"},
    {"help", OPT_ALL, "all commands, and the settings"},
};

static OptionSpec spec_for(OptionId id, const char *command) {
    OptionSpec spec = option_specs[id];
    for (const Meaning *own = own_meanings; own < own_meanings + COUNT_OF(own_meanings); own++)
        if (own->option == id && same_text(own->command, command)) {
            spec.summary = own->summary;
            spec.value = own->value ? own->value : spec.value;
        }
    return spec;
}

/* Adds a line for each option to `out`, and its name to `list`, which may be NULL. */
static void add_options(Buffer *out, cJSON *list, const char *command, OptionSet options) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (!(options >> id & 1))
            continue;
        OptionSpec spec = spec_for(id, command);
        const char *form = formatted("--%s %s", spec.name, spec.value ? spec.value : "");
        buffer_printf(out, "  %-20s %s\n", form, spec.summary);
        json_append(list, json_text(spec.name));
    }
}

static void add_settings(Buffer *out) {
    buffer_add(out, "\nSettings:\n");
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        const SettingSpec *spec = &setting_specs[key];
        buffer_printf(out, "  %-22s %s", spec->name, spec->summary);
        if (spec->fallback)
            buffer_printf(out, " (%s)", spec->fallback);
        buffer_add_char(out, '\n');
    }
    buffer_add(out, "\nA VALUE of - is read from standard input, which suits secrets.\n");
}

/* A usage that is too long for one line is cut at its bars, which gives each verb a line. */
static void add_usage(Buffer *out, const Command *command) {
    const char *rest = command->usage;
    bool splits = command->verbs && strlen(rest) > PAGE_WIDTH;
    for (const char *bar; splits && (bar = strstr(rest, " | ")); rest = bar + strlen(" | "))
        buffer_printf(out, "grasshopper %s %.*s\n", command->name, (int)(bar - rest), rest);
    buffer_printf(out, "grasshopper %s %s\n", command->name, rest);
}

/* Adds the help of a command to `out`, and returns the same as JSON. */
static cJSON *describe(Buffer *out, const Command *command) {
    cJSON *object = cJSON_CreateObject(), *options = cJSON_CreateArray();
    add_usage(out, command);
    buffer_printf(out, "  %s\n\nExample:\n  grasshopper %s\n", command->summary, command->example);
    OptionSet daily = command_options(command) & ~RARE_OPTIONS;
    if (daily)
        buffer_add(out, "\nOptions:\n");
    add_options(out, options, command->name, daily);
    buffer_add(out, "\nLess often:\n");
    add_options(out, options, command->name, (command_options(command) & ~daily) | OPTION(JSON));
    if (command->args == ARG_EVENT)
        buffer_add(out, "\nA PLAYER is the name of a member, who has this program; NAME=link for "
                        "somebody\nwith a phone; NAME=ADDRESS for e-mail; or computer:LEVEL.\n");
    if (command->args == ARG_SETTING)
        add_settings(out);
    json_set_text(object, "command", command->name);
    json_set_text(object, "usage", command->usage);
    json_set_text(object, "summary", command->summary);
    json_set_text(object, "example", command->example);
    json_set(object, "options", options);
    return object;
}

static bool help_command(App *app, const char *name) {
    const Command *command = command_find(name, &app->error);
    if (!command)
        return false;
    app_reply(app, describe(&app->out, command));
    return true;
}

static void add_summary(Buffer *out, const Command *command) {
    buffer_printf(out, "  %-9s %s\n", command->name, command->summary);
}

static void add_overview(Buffer *out) {
    buffer_add(out, "\nThe main commands:\n");
    FOR_EACH (command, &commands)
        if (command->flags & DAILY)
            add_summary(out, command);
    buffer_add(out, "\nThe others:");
    FOR_EACH (command, &commands) {
        if (command->group)
            buffer_printf(out, "\n  %-11s", command->group);
        if (!(command->flags & DAILY))
            buffer_printf(out, " %s", command->name);
    }
    buffer_add(
        out,
        "\n\nMore: 'grasshopper help COMMAND', 'grasshopper help --all', 'man grasshopper'.\n");
}

static void add_everything(Buffer *out) {
    FOR_EACH (command, &commands) {
        if (command->group)
            buffer_printf(out, "\n%s:\n", command->group);
        add_summary(out, command);
    }
    buffer_add(out, "\nEvery command takes:\n");
    add_options(out, NULL, "", COMMON_OPTIONS);
    add_settings(out);
    buffer_add(out, "'grasshopper help COMMAND' has a command's form, options and an example.\n");
}

bool cmd_help(App *app) {
    const char *name = app_shift(app);
    if (name)
        return help_command(app, name);
    AUTO(Buffer) unused = {0}; /* only the JSON describes every command in full */
    app_reply(app, cJSON_CreateArray());
    FOR_EACH (command, &commands)
        json_append(app->reply, describe(&unused, command));
    app_print(app, "Grasshopper: backgammon without dice, played by correspondence.\n"
                   "Usage: grasshopper COMMAND [ARGUMENT...]\n");
    if (app_has(app, OPT_ALL)) {
        add_everything(&app->out);
        pager_show(app);
    } else {
        add_overview(&app->out);
    }
    return true;
}

bool cmd_version(App *app) {
    buffer_add(&app->out, "grasshopper " VERSION "\n");
    json_set_text(app->reply, "version", VERSION);
    json_set_number(app->reply, "format", MATCH_FORMAT);
    json_set_number(app->reply, "newest_format", MATCH_FORMAT);
    return true;
}
