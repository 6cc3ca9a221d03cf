#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "cmd/cli/act.h"
#include "cmd/cli/respond.h"
#include "cmd/commands.h"
#include "cmd/post/sync_pass.h"
#include "cmd/view/state.h"
#include "core/base/scan.h"
#include "core/protocol/code.h"

/* Nobody should have to know Ctrl-D: a paste is over when its last marker has come. */
static bool read_paste(Buffer *input, Error *error) {
    Buffer letters = {0};
    char line[4096];
    fputs("Paste the turn code, then press Enter:\n", stderr);
    while (input->length <= MAX_INPUT_BYTES && fgets(line, sizeof line, stdin)) {
        size_t recent = letters.length > strlen(CODE_END_LETTERS)
                            ? letters.length - strlen(CODE_END_LETTERS)
                            : 0;
        buffer_add(input, line);
        code_sift(&letters, line, strlen(line));
        if (strstr(buffer_text(&letters) + recent + (recent > 0), CODE_END_LETTERS))
            break;
    }
    buffer_release(&letters);
    return buffer_check(input, error);
}

/* Pasted lines that we left unread would be run by the shell. */
static bool read_rest_of_paste(Buffer *input, Error *error) {
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    char line[4096];
    while (input->length <= MAX_INPUT_BYTES && poll(&keyboard, 1, 100) > 0 &&
           fgets(line, sizeof line, stdin))
        buffer_add(input, line);
    tcflush(STDIN_FILENO, TCIFLUSH);
    return buffer_check(input, error);
}

static bool read_input(const char *path, Buffer *input, Error *error) {
    if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO))
        return read_paste(input, error) && read_rest_of_paste(input, error);
    return input_read(path, MAX_INPUT_BYTES, input, error);
}

/* It holds no turn, but a webhook daemon must answer it with success. */
static bool is_route_test(const Buffer *input) {
    const char *text = buffer_text(input);
    return scan_text(&text, "{\"type\":\"route.tested\"");
}

static void take_input(Inbox *inbox, const char *path) {
    Error *error = &inbox->app->error;
    Buffer input = {0};
    unsigned found = inbox->found;
    if (!read_input(path, &input, error)) {
        inbox_refuse(inbox);
    } else if (is_route_test(&input)) {
        buffer_add(&inbox->app->out, "A trial from 'route test' has arrived.\n");
    } else if (inbox_take(inbox, &input) && inbox->found == found) {
        error_set(error, ERR_NO_TURN, "no turn was found in '%.700s'",
                  strcmp(path, "-") == 0 ? "standard input" : path);
        error_hint(error, "give it a whole turn code, a webhook's body, a mail or a match file");
        inbox_refuse(inbox);
    }
    buffer_release(&input);
}

static bool play_plans(App *app, Inbox *inbox) {
    return respond_if_due(app) && names_include(&inbox->changed, app->file.name, &app->error) &&
           names_include(&inbox->responded, app->file.name, &app->error);
}

/* Sends the receipts, and whatever else the matches now owe. */
static bool answer(App *app, Inbox *inbox) {
    SyncPass pass = {0};
    Names *matches = &inbox->answered;
    bool ok = true;
    for (size_t i = 0; ok && i < inbox->changed.count; i++)
        ok = names_include(matches, inbox->changed.items[i], &app->error);
    for (size_t i = 0; ok && i < matches->count; i++)
        ok = store_load_match(&app->store, matches->items[i], &app->file, &app->error) &&
             (!respond_is_due(&app->file) || play_plans(app, inbox)) && sync_pass_add(app, &pass);
    ok = ok && sync_pass_run(app, &pass);
    sync_pass_release(&pass);
    return ok;
}

static bool show(const Inbox *inbox, const char *name, cJSON *states) {
    App *app = inbox->app;
    if (!store_load_match(&app->store, name, &app->file, &app->error))
        return false;
    if (names_contain(&inbox->changed, name)) {
        buffer_add(&app->out, app->out.length ? "\n" : "");
        act_show(app);
        act_report_owed(app);
    } else {
        buffer_printf(&app->out, "%s: nothing new; that turn was already known.\n", name);
    }
    app_reply(app, state_full(&app->file));
    if (names_contain(&inbox->responded, name))
        act_hand_over_code(app);
    json_append(states, app->reply);
    app->reply = NULL;
    return true;
}

/* The reply is the first match's state, with any others under "also". */
static bool report(App *app, const Inbox *inbox) {
    cJSON *states = cJSON_CreateArray();
    bool ok = true;
    for (size_t i = 0; ok && i < inbox->changed.count; i++)
        ok = show(inbox, inbox->changed.items[i], states);
    for (size_t i = 0; ok && i < inbox->known.count; i++)
        ok = names_contain(&inbox->changed, inbox->known.items[i]) ||
             show(inbox, inbox->known.items[i], states);
    app_reply(app, inbox->refused || cJSON_GetArraySize(states) == 0
                       ? cJSON_CreateObject()
                       : cJSON_DetachItemFromArray(states, 0));
    if (inbox->refused)
        json_set(app->reply, "error", state_error(&inbox->first_refusal));
    json_set(app->reply, "also", states);
    return ok;
}

bool cmd_receive(App *app) {
    Inbox inbox = {.app = app};
    if (!app_load_settings(app))
        return false;
    if (app->args.count == 0)
        take_input(&inbox, "-");
    for (int i = 0; i < app->args.count; i++)
        take_input(&inbox, app->args.words[i]);
    bool ok = answer(app, &inbox) && report(app, &inbox);
    inbox_release(&inbox);
    return ok;
}
