#include <poll.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "cmd/cli/event_show.h"
#include "cmd/commands.h"
#include "cmd/sync/events.h"
#include "cmd/sync/fetcher.h"
#include "cmd/sync/inbox.h"
#include "cmd/sync/notify.h"
#include "cmd/sync/sync.h"
#include "cmd/transport/mail/parse.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/link/tap.h"
#include "core/protocol/code.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/backup/backup.h"
#include "store/delivery/delivery.h"
#include "store/match/devices.h"
#include "store/user_file.h"

/* Nobody should have to know Ctrl-D: a paste is over when its last marker has come. */
static void read_paste(Buffer *input) {
    AUTO(Buffer) letters = {0};
    char line[4096];
    fputs("Paste the turn code, then press Enter:\n", stderr);
    while (input->length <= MAX_INPUT_BYTES && fgets(line, sizeof line, stdin)) {
        size_t recent = letters.length > strlen(CODE_END_LETTERS)
                            ? letters.length - strlen(CODE_END_LETTERS)
                            : 0;
        buffer_add(input, line);
        code_sift(&letters, line, strlen(line));
        if (strstr(buffer_text(&letters) + recent + (recent > 0), CODE_END_LETTERS) ||
            (strchr(line, ']') && tap_find(buffer_text(input))))
            break;
    }
}

/* Pasted lines that we left unread would be run by the shell. */
static void read_rest_of_paste(Buffer *input) {
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    char line[4096];
    while (input->length <= MAX_INPUT_BYTES && poll(&keyboard, 1, 100) > 0 &&
           fgets(line, sizeof line, stdin))
        buffer_add(input, line);
    tcflush(STDIN_FILENO, TCIFLUSH);
}

static bool read_input(const char *path, Buffer *input, Error *error) {
    if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO)) {
        read_paste(input);
        read_rest_of_paste(input);
        return true;
    }
    return input_read(path, MAX_INPUT_BYTES, input, error);
}

/* It holds no turn, but a webhook daemon must answer it with success. */
static bool is_route_test(const Buffer *input) {
    const char *text = buffer_text(input);
    return scan_text(&text, "{\"type\":\"route.tested\"");
}

static bool is_match_file(const Buffer *text) {
    const char *start = buffer_text(text);
    start += strspn(start, " \t\n");
    return start[0] == '{' && strstr(start, "\"format\"") && strstr(start, "\"header\"");
}

/* Returns whether the store is sound. */
static bool take_any(Inbox *inbox, const Buffer *input) {
    AUTO(Buffer) text = {0};
    bool sound;
    inbox->personal = looks_like_mail(buffer_text(input));
    if (inbox->personal)
        return inbox_take_mail(inbox, input->data, input->length);
    buffer_add_bytes(&text, buffer_text(input), input->length);
    bool is_text = text_decode(&text, IGNORED);
    /* An editor or a shell may have saved a mail with a byte order mark, or as UTF-16. */
    const char *start = buffer_text(&text) + strspn(buffer_text(&text), "\n");
    inbox->personal = is_text && looks_like_mail(start);
    if (inbox->personal)
        sound = inbox_take_mail(inbox, start, strlen(start));
    else if (is_text && is_match_file(&text))
        sound = inbox_take_match_file(inbox, &text);
    else if (tap_find(buffer_text(&text)))
        sound = inbox_take_taps(inbox, buffer_text(&text), 0) &&
                inbox_take_codes(inbox, buffer_text(input), input->length);
    else
        sound = inbox_take_codes(inbox, buffer_text(input), input->length);
    return sound;
}

static void take_text(Inbox *inbox, const Buffer *input, const char *source) {
    Error *error = &inbox->app->error;
    unsigned found = inbox->found;
    if (is_route_test(input)) {
        buffer_add(&inbox->app->out, "A trial from 'route test' has arrived.\n");
    } else if (looks_like_backup(buffer_text(input))) {
        error_set(error, ERR_NO_TURN, "%.800s is a backup, and no turn", source);
        error_hint(error, BACKUP_HINT);
        inbox_refuse(inbox);
    } else if (take_any(inbox, input) && inbox->found == found) {
        error_set(error, ERR_NO_TURN, "no turn was found in %s", source);
        error_hint(error, "give it a whole turn code, a webhook's body, a mail or a match file");
        inbox_refuse(inbox);
    }
}

/* A folder that has been renamed brings turns of matches that still look for the old one. */
static bool advise_route(App *app, StoredMatch *match, void *folder) {
    const Route *route = folder;
    if (stored_is_in_play(match) && match->role && !ledger_find(&match->ledger, route))
        buffer_printf(&app->out, "To answer in this folder: grasshopper route %s add --folder %s\n",
                      match->name, words_for_shell(route->target));
    return true;
}

/* A folder holds all our matches there, and only those with news are worth showing. */
static void take_folder(Inbox *inbox, const char *path) {
    App *app = inbox->app;
    size_t changed = inbox->changed.count, events = inbox->events.count;
    Route folder;
    if (!route_from_folder(&folder, path, &app->error) || !fetcher_read_folder(inbox, &folder)) {
        inbox_refuse(inbox);
    } else if (inbox->changed.count > changed) {
        names_release(&inbox->known);
        if (!pick_each_of(app, &inbox->changed, PICK_AS_STORED, advise_route, &folder))
            inbox_refuse(inbox);
    } else if (inbox->known.count == 0 && inbox->events.count == events) {
        inbox_explain_empty_folder(inbox, &folder, "invitation or turn", &app->error);
        inbox_refuse(inbox);
    }
}

static bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void take_input(Inbox *inbox, const char *path) {
    AUTO(Buffer) input = {0};
    if (is_folder(path))
        take_folder(inbox, path);
    else if (read_input(path, &input, &inbox->app->error))
        take_text(inbox, &input,
                  formatted("'%.700s'", strcmp(path, "-") == 0 ? "standard input" : path));
    else
        inbox_refuse(inbox);
}

static void tell_passed_over(Inbox *inbox) {
    App *app = inbox->app;
    for (size_t i = 0; i < inbox->passed_over.count; i++) {
        buffer_add(&app->out, "Passed over, as other people's: ");
        text_add_clean(&app->out, inbox->passed_over.items[i]);
        buffer_add_char(&app->out, '\n');
    }
    if (inbox->passed_over.count > 0)
        buffer_add(&app->out,
                   "If one is meant for you, receive it by itself; --observe keeps them all.\n");
}

static void take_inputs(Inbox *inbox) {
    const Args *args = &inbox->app->args;
    inbox->is_batch = args->count > 1;
    if (args->count == 0)
        take_input(inbox, "-");
    for (int i = 0; i < args->count; i++)
        take_input(inbox, args->words[i]);
    tell_passed_over(inbox);
}

typedef struct {
    Inbox inbox;
    Sync sync; /* its changed matches are those in which this store has gone on by itself */
    cJSON *states;
} Receiving;

/* Before a plan is played, the routes are read on which another device may have played it. */
static bool add_sources_if_in_doubt(App *app, StoredMatch *match, void *sync) {
    if (stored_is_remote(match) && match_due(match, &app->settings, DUE_PLAY) &&
        sync_may_be_behind(sync, match))
        sync_add_sources_of(sync, match, SOURCES_OF_TURNS);
    return true;
}

static void note_advance(App *app, StoredMatch *match, Advanced advanced, Sync *sync) {
    (void)app;
    if (advanced.done || advanced.is_new)
        names_include(&sync->changed, match->name);
}

static bool advance(App *app, StoredMatch *match, void *sync) {
    return advance_match(app, match, (Advance){DUE_PLAY, sync, note_advance});
}

/* The rest of the loop: plans are played, and receipts and answers are sent. */
static bool advance_and_send(App *app, Receiving *receiving) {
    Inbox *inbox = &receiving->inbox;
    Sync *sync = &receiving->sync;
    (void)inbox_take_replies(inbox); /* it has reported any failure */
    names_include_all(&inbox->answered, &inbox->changed);
    if (devices_load(&app->store, &app->settings).copied &&
        !pick_each_of(app, &inbox->answered, PICK_AS_STORED | PICK_QUIETLY, add_sources_if_in_doubt,
                      sync))
        return false;
    if (sync->hosts.count > 0)
        sync_send_and_fetch(sync);
    names_release(&sync->changed);
    if (!pick_each_of(app, &inbox->answered, PICK_AS_STORED, advance, sync))
        return false;
    names_include_all(&inbox->changed, &sync->changed);
    sync_send(sync);
    return true;
}

static bool has_read_shared_file(const Args *args) {
    for (int i = 0; i < args->count; i++) {
        const char *slash = strrchr(args->words[i], '/'),
                   *name = slash ? slash + 1 : args->words[i];
        if (scan_text(&name, FOLDER_FILE_PREFIX))
            return true;
    }
    return false;
}

static bool show(App *app, StoredMatch *match, void *context) {
    Receiving *receiving = context;
    if (!names_contain(&receiving->inbox.changed, match->name)) {
        buffer_printf(&app->out, "%s: nothing new; that turn was already known.\n", match->name);
    } else if (!app->at_prompt) {
        buffer_add(&app->out, app->out.length ? "\n" : "");
        announce_state(app, match);
        if (match->game.phase == PHASE_INVITED && stored_awaits_us(match) &&
            has_read_shared_file(&app->args) && !stored_has_source(match))
            buffer_add(&app->out,
                       "To play through the folder that it lay in, add --folder DIR to accept.\n");
        announce_screen_printed(app, match);
        if (!names_contain(&receiving->sync.left, match->name))
            announce_pending(app, match);
    }
    app_reply(app, state_full(match));
    if (names_contain(&receiving->sync.changed, match->name))
        announce_code(app, match);
    if (names_contain(&receiving->inbox.changed, match->name) && !stored_awaits_us(match))
        announce_link(app, match);
    json_append(receiving->states, app->reply);
    app->reply = NULL;
    return true;
}

/* A pass of its own does for each event what its letter has made due. */
static bool show_event(App *app, const char *id, cJSON *states) {
    StoredEvent stored;
    AUTO(Sync) sync = {app, .does_not_wait = true};
    bool ok = stored_event_load(&app->store, id, &stored, &app->error) &&
              (!stored_event_takes_part(&stored) || event_advance(&sync, &stored)) &&
              event_show(app, &stored);
    if (ok) {
        json_append(states, app->reply);
        app->reply = NULL;
    }
    return ok;
}

/* The reply is the first match's state, with any others, and then any events, under "also". */
static bool report(App *app, Receiving *receiving) {
    const Inbox *inbox = &receiving->inbox;
    cJSON *states = receiving->states = cJSON_CreateArray();
    AUTO(Names) shown = {0};
    names_include_all(&shown, &inbox->changed);
    names_include_all(&shown, &inbox->known);
    bool ok = true;
    ok = ok && pick_each_of(app, &shown, PICK_AS_STORED, show, receiving);
    for (size_t i = 0; ok && i < inbox->events.count; i++)
        ok = show_event(app, inbox->events.items[i], states);
    app_reply(app, inbox->refused || cJSON_GetArraySize(states) == 0
                       ? cJSON_CreateObject()
                       : cJSON_DetachItemFromArray(states, 0));
    if (inbox->refused)
        json_set(app->reply, "error", state_error(&inbox->first_refusal));
    json_set(app->reply, "also", states);
    return ok;
}

static void receiving_release(Receiving *receiving) {
    inbox_release(&receiving->inbox);
    sync_release(&receiving->sync);
}

bool receive_pasted(App *app, const Buffer *text, Names *changed) {
    Receiving receiving = {{app}, {app}};
    if (!app_load_settings(app))
        return false;
    take_text(&receiving.inbox, text, "what was pasted, and none of it was played");
    tell_passed_over(&receiving.inbox);
    bool ok = advance_and_send(app, &receiving) && report(app, &receiving);
    if (ok)
        names_include_all(changed, &receiving.inbox.changed);
    receiving_release(&receiving);
    return ok;
}

bool cmd_receive(App *app) {
    /* A webhook's answer can come while the command that posted to it still waits for its own. */
    Receiving receiving = {{app}, {app, .does_not_wait = true}};
    if (!app_load_settings(app))
        return false;
    receiving.inbox.observes = args_has(&app->args, OPT_OBSERVE);
    take_inputs(&receiving.inbox);
    bool ok = advance_and_send(app, &receiving) && report(app, &receiving);
    notify_user(app, &receiving.inbox.changed, false);
    receiving_release(&receiving);
    return ok;
}
