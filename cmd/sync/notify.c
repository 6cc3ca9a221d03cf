#include "cmd/sync/notify.h"

#include "cmd/sync/sender.h"
#include "cmd/transport/post.h"
#include "cmd/transport/shell.h"
#include "cmd/transport/transfer.h"
#include "core/text/text.h"
#include "store/delivery/backoff.h"

#define TEXT_VARIABLE "GRASSHOPPER_TEXT"

/* One channel of alerts, for one match after another. */
typedef struct {
    AlertChannel channel;
    const char *target;
    StoredMatch *match;
    Alert alert;
    RouteState state; /* for its failures, which count for the channel and not for a match */
} AlertOutlet;

/* It begins with the match's name, and so never looks like an option. */
static void set_text_variable(const Message *message) {
    AUTO(Buffer) lines = {0}, line = {0};
    buffer_printf(&lines, "%s: ", message->match->name);
    message_add_text(&lines, message);
    text_add_tidy(&line, buffer_text(&lines));
    if (setenv(TEXT_VARIABLE, buffer_text(&line), 1) != 0)
        out_of_memory();
}

static bool run_command(const Post *post, const char *command, const Message *message,
                        Outcome *outcome) {
    Error *error = &outcome->error;
    AUTO(Buffer) body = {0};
    ShellJob job = {command, .input = &body, .wants_errors = true,
                    .seconds = settings_number(post->settings, SETTING_TIMEOUT)};
    json_print(&body, webhook_payload(message, &(Buffer){0}));
    buffer_add_char(&body, '\n');
    set_text_variable(message);
    bool ran = shell_run(&job, error);
    (void)unsetenv(TEXT_VARIABLE); /* it fails only for a bad name */
    outcome->host_down = !ran;
    if (ran && job.status != 0)
        error_set(error, ERR_IO, "it ended with status %d%s", job.status,
                  transfer_reason(buffer_text(&job.output)));
    buffer_release(&job.output);
    return ran && job.status == 0;
}

static const RouteState *next_alert(void *context) {
    AlertOutlet *outlet = context;
    return alert_next(outlet->match, outlet->channel, &outlet->alert) ? &outlet->state : NULL;
}

static bool send_alert(Post *post, void *context, Outcome *outcome) {
    const AlertOutlet *outlet = context;
    Message message;
    Route route;
    message_of_alert(&message, outlet->match, &outlet->alert);
    message.voices = ROLE_BOTH;
    if (outlet->channel == BY_COMMAND)
        return run_command(post, outlet->target, &message, outcome);
    if (!route_from_whole_url(&route, outlet->target, &outcome->error))
        return false;
    if (route_type(&route)->target == TARGET_TOPIC)
        message.voices = ROLE_OBSERVER; /* whoever runs the relay would read them */
    return post_send(post, &route, &message, outcome);
}

static bool note_alert(Txn *txn, void *context, const SendResult *result, Error *error) {
    AlertOutlet *outlet = context;
    if (!result->is_sent) {
        route_note_result(&outlet->state, result, (Id){""}, txn->now);
        return true;
    }
    alert_note_told(outlet->match, outlet->channel, &outlet->alert);
    return txn_save(txn, outlet->match, error);
}

/* A match that cannot be loaded has been reported elsewhere. Where another command is at the
 * channel, what that leaves is still due for the next. */
static void serve(App *app, AlertChannel channel, const Names *matches, bool backs_off) {
    static const OutletKind alerts = {next_alert, send_alert, note_alert};
    AUTO(Sender) sender = {{&app->store, &app->settings}, &(Sync){app, .does_not_wait = true}};
    AlertOutlet outlet = {channel, alert_target(&app->settings, channel), &sender.match};
    if (!outlet.target)
        return;
    const char *key = formatted("notify %s", outlet.target);
    app_flush(app);
    if (backs_off && backoff_left(&app->store, key))
        return;
    FOR_EACH_NAME (name, matches)
        if (!sender.failure.host_down &&
            store_load_match(&app->store, name, &sender.match, IGNORED) &&
            !sender_serve(&sender, &alerts, &outlet, key))
            app_complain(app);
    if (!outlet.state.failures) {
        backoff_end(&app->store, key);
        return;
    }
    backoff_begin(&app->store, key, 0);
    app_warn(app, "notify.%s failed: %s; the next sync tries again",
             channel == BY_COMMAND ? "command" : "webhook", outlet.state.problem);
}

void notify_user(App *app, const Names *matches, bool backs_off) {
    if (matches->count == 0 || app->at_prompt)
        return;
    for (AlertChannel channel = 0; channel < ALERT_CHANNEL_COUNT; channel++)
        serve(app, channel, matches, backs_off);
}
