/* receive: taking in what the user hands over, as files, folders or a paste, and answering it. */
#include <poll.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "cmd/cli/event_show.h"
#include "cmd/commands.h"
#include "cmd/sync/events.h"
#include "cmd/sync/fetcher.h"
#include "cmd/sync/notify.h"
#include "cmd/transport/mail/parse.h"
#include "core/link/tap.h"
#include "core/protocol/code.h"
#include "core/text/decode.h"
#include "store/backup/backup.h"

/* Nobody should have to know Ctrl-D: a paste is over when its last marker has come. */
static void read_paste(Buffer *input) {
    AUTO(Buffer) letters = {0};
    char line[4096];
    fputs("Paste the turn code, then press Enter:\n", stderr);
    while (input->length <= MAX_INPUT_BYTES && fgets(line, sizeof line, stdin)) {
        /* The marker may have begun on an earlier line. */
        size_t recent = letters.length > strlen(CODE_END_LETTERS)
                            ? letters.length - strlen(CODE_END_LETTERS) + 1
                            : 0;
        buffer_add(input, line);
        code_sift(&letters, line, strlen(line));
        if (strstr(buffer_text(&letters) + recent, CODE_END_LETTERS) ||
            (strchr(line, ']') && tap_find(buffer_text(input))))
            break;
    }
    /* Pasted lines that were left unread would be run by the shell. */
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    while (input->length <= MAX_INPUT_BYTES && poll(&keyboard, 1, 100) > 0 &&
           fgets(line, sizeof line, stdin))
        buffer_add(input, line);
    tcflush(STDIN_FILENO, TCIFLUSH);
}

/* What `route test` posts holds no turn, but a webhook daemon must answer it with success. */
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
    inbox->personal = looks_like_mail(buffer_text(input));
    if (inbox->personal)
        return inbox_take_mail(inbox, input->data, input->length);
    buffer_add_bytes(&text, buffer_text(input), input->length);
    bool is_text = text_decode(&text, IGNORED);
    /* An editor or a shell may have saved a mail with a byte order mark, or as UTF-16. */
    const char *start = buffer_text(&text) + strspn(buffer_text(&text), "\n");
    inbox->personal = is_text && looks_like_mail(start);
    if (inbox->personal)
        return inbox_take_mail(inbox, start, strlen(start));
    if (is_text && is_match_file(&text))
        return inbox_take_match_file(inbox, &text);
    if (tap_find(buffer_text(&text)) && !inbox_take_taps(inbox, buffer_text(&text), 0))
        return false;
    return inbox_take_codes(inbox, buffer_text(input), input->length);
}

static void take_text(Inbox *inbox, const Buffer *input, const char *source) {
    Error *error = &inbox->app->error;
    unsigned found = inbox->found;
    if (is_route_test(input)) {
        app_print(inbox->app, "A trial from 'route test' has arrived.\n");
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

/* After a shared folder has been renamed, its matches still have routes to the old name. */
static bool advise_route(App *app, StoredMatch *match, void *folder) {
    const Route *route = folder;
    if (stored_is_in_play(match) && match->role && !ledger_find(&match->ledger, route))
        app_print(app, "To answer in this folder: grasshopper route %s add --folder %s\n",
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

static void take_input(Inbox *inbox, const char *path) {
    AUTO(Buffer) input = {0};
    struct stat status;
    bool is_stdin = same_text(path, "-");
    if (!is_stdin && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        take_folder(inbox, path);
        return;
    }
    if (is_stdin && isatty(STDIN_FILENO)) {
        read_paste(&input);
    } else if (!input_read(path, MAX_INPUT_BYTES, &input, &inbox->app->error)) {
        if (!is_stdin && file_is_absent(path))
            error_hint(&inbox->app->error,
                       "for a text, run 'grasshopper receive' alone, and paste it");
        inbox_refuse(inbox);
        return;
    }
    take_text(inbox, &input, formatted("'%.700s'", is_stdin ? "standard input" : path));
}

static void tell_passed_over(Inbox *inbox) {
    App *app = inbox->app;
    FOR_EACH_NAME (players, &inbox->passed_over) {
        app_print(app, "Passed over, as other people's: ");
        text_add_clean(&app->out, players);
        app_print(app, "\n");
    }
    if (inbox->passed_over.count > 0)
        app_print(app,
                  "If one is meant for you, receive it by itself; --observe keeps them all.\n");
}

typedef struct {
    Inbox *inbox;
    Sync *sync; /* its changed matches are those in which this store has gone on by itself */
    cJSON *states;
} Receiving;

/* Before a plan is played, the routes are read on which another device may have played it. */
static bool add_sources_if_in_doubt(App *app, StoredMatch *match, void *sync) {
    if (match_due(match, &app->settings, DUE_PLAY) && !sync_limit_to_safe(sync, match, DUE_PLAY))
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
static bool advance_and_send(App *app, Inbox *inbox, Sync *sync) {
    (void)inbox_take_replies(inbox); /* it has reported any failure */
    names_include_all(&inbox->answered, &inbox->changed);
    if (devices_load(&app->store, &app->settings) &&
        !pick_each_of(app, &inbox->answered, PICK_AS_STORED | PICK_QUIETLY, add_sources_if_in_doubt,
                      sync))
        return false;
    if (sync->hosts.count > 0)
        sync_fetch_and_send(sync);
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
    bool has_news = names_contain(&receiving->inbox->changed, match->name);
    if (!has_news) {
        app_print(app, "%s: nothing new; that turn was already known.\n", match->name);
    } else if (!app->at_prompt) {
        buffer_add(&app->out, app->out.length ? "\n" : "");
        announce_state(app, match);
        if (match->game.phase == PHASE_INVITED && stored_awaits_us(match) &&
            has_read_shared_file(&app->args) && !stored_has_source(match))
            app_print(app,
                      "To play through the folder that it lay in, add --folder DIR to accept.\n");
        announce_screen_printed(app, match);
        if (!names_contain(&receiving->sync->left, match->name) &&
            !sync_was_overtaken(receiving->sync, match))
            announce_pending(app, match);
    }
    app_reply(app, state_full(match));
    if (names_contain(&receiving->sync->changed, match->name))
        announce_code(app, match);
    if (has_news && !stored_awaits_us(match))
        announce_link(app, match);
    json_append(receiving->states, app->reply);
    app->reply = NULL;
    return true;
}

/* Does what the event's new code has made due, and shows the event. */
static bool show_event(App *app, const char *id, cJSON *states) {
    StoredEvent stored;
    AUTO(Sync) sync = {app, .does_not_wait = true};
    if (!stored_event_load(&app->store, id, &stored, &app->error) ||
        (stored_event_takes_part(&stored) && !event_advance(&sync, &stored)) ||
        !event_show(app, &stored))
        return false;
    json_append(states, app->reply);
    app->reply = NULL;
    return true;
}

/* Answers and shows all that has been taken in. The reply is the first match's state, with any
 * others, and then any events, under "also". */
static bool finish(App *app, Inbox *inbox, Sync *sync) {
    AUTO(Names) shown = {0};
    tell_passed_over(inbox);
    if (!advance_and_send(app, inbox, sync))
        return false;
    cJSON *states = cJSON_CreateArray();
    names_include_all(&shown, &inbox->changed);
    names_include_all(&shown, &inbox->known);
    bool ok = pick_each_of(app, &shown, PICK_AS_STORED, show, &(Receiving){inbox, sync, states});
    for (size_t i = 0; ok && i < inbox->events.count; i++)
        ok = show_event(app, inbox->events.items[i], states);
    app_reply(app, inbox->refused || !states->child ? cJSON_CreateObject()
                                                    : cJSON_DetachItemFromArray(states, 0));
    if (inbox->refused)
        json_set(app->reply, "error", state_error(&inbox->first_refusal));
    json_set(app->reply, "also", states);
    return ok;
}

bool receive_pasted(App *app, const Buffer *text, Names *changed) {
    AUTO(Inbox) inbox = {app};
    AUTO(Sync) sync = {app};
    if (!app_load_settings(app))
        return false;
    take_text(&inbox, text, "what was pasted, and none of it was played");
    if (!finish(app, &inbox, &sync))
        return false;
    names_include_all(changed, &inbox.changed);
    return true;
}

bool cmd_receive(App *app) {
    const Args *args = &app->args;
    AUTO(Inbox) inbox = {app, .observes = app_has(app, OPT_OBSERVE), .is_batch = args->count > 1};
    /* A webhook's answer can come while the command that posted to it still waits for its own. */
    AUTO(Sync) sync = {app, .does_not_wait = true};
    if (!app_load_settings(app))
        return false;
    if (args->count == 0)
        take_input(&inbox, "-");
    for (int i = 0; i < args->count; i++)
        take_input(&inbox, args->words[i]);
    bool ok = finish(app, &inbox, &sync);
    notify_user(app, &inbox.changed, false);
    return ok;
}
