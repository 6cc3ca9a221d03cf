#include "cmd/play/session.h"

#include "cmd/cli/link_setup.h"
#include "cmd/cli/think.h"
#include "core/base/scan.h"
#include "core/engine/level.h"
#include "core/text/text.h"

#define PUBLIC_RELAY "https://ntfy.sh"
#define RELAY_QUESTION "Which server? It can read the game."

void first_game_offer(Session *session) {
    buffer_add(&session->app->out,
               "No match waits for you.\n\n"
               "  rules              learn the game, in two screens\n"
               "  Enter, or 1 to 6   play the computer; level 1 is the easiest\n"
               "  friend             invite a friend\n\n"
               "If a friend has sent you an invitation, paste it here.\n");
}

/* With the computer */

static bool start_game(Session *session, const Position *start, Side seat, const char *own,
                       const char *level) {
    App *app = session->app;
    char stem[NAME_SIZE], name[NAME_SIZE];
    name_from_players(stem, own, "computer");
    store_choose_name(&app->store, stem, name);
    const char *computer = formatted("computer:%.20s", level);
    PositionText position = position_text(start);
    return session_run_start(session,
                             (const char *[]){"new", "--name", name, "--position", position.text,
                                              "--", seat == WHITE ? own : computer,
                                              seat == WHITE ? computer : own, NULL});
}

bool first_game_with_computer(Session *session, const char *level) {
    Position start = position_start(MAX_CHECKERS);
    if (!app_load_settings(session->app))
        return false;
    const char *own = setup_own_name(session->app);
    return start_game(session, &start, WHITE, own[0] ? own : "you", level[0] ? level : "1");
}

bool first_game_from_board(Session *session, const char *level) {
    const StoredMatch *match = &session->match;
    const Position *start = &session->board;
    const Header *header = &match->copy.log.header;
    Side seat = role_seat(match->role) == NOBODY ? start->turn : role_seat(match->role);
    int earlier = header_level(header, opponent(seat));
    const char *usual = formatted("%d", earlier ? earlier : USUAL_LEVEL);
    return think_check_allowed(session->app, match) &&
           start_game(session, start, seat,
                      header_level(header, seat) ? "you" : header->players[seat],
                      level[0] ? level : usual);
}

/* With a friend */

static bool fail_cancelled(Session *session) {
    return FAIL(&session->app->error, ERR_CANCELLED, "nobody has been invited");
}

/* An empty answer is `usual`; without that, it gives up. */
static bool ask(Session *session, const char *question, const char *usual, const char **answer) {
    AUTO(Buffer) prompt = {0};
    text_add_clean(&prompt, formatted(usual[0] ? "%s [%.200s] " : "%s ", question, usual));
    const char *typed = reader_ask(buffer_text(&prompt));
    *answer = typed && typed[0] ? typed : usual;
    return (typed && (*answer)[0] && !is_among(*answer, "q quit")) || fail_cancelled(session);
}

static bool set(Session *session, SettingKey key, const char *value) {
    const char *words[] = {"config", "set", "--", setting_specs[key].name, value, NULL};
    return (session_run(session, words) || fail_cancelled(session)) &&
           app_load_settings(session->app);
}

static bool ask_own_name(Session *session) {
    App *app = session->app;
    const char *name;
    return settings_text(&app->settings, SETTING_NAME) ||
           (ask(session, "What is your own name?", setup_own_name(app), &name) &&
            set(session, SETTING_NAME, name));
}

static bool can_send_mail(const Settings *settings) {
    return settings_text(settings, SETTING_MAIL_FROM) &&
           (settings_text(settings, SETTING_MAIL_SMTP) ||
            settings_text(settings, SETTING_MAIL_SENDMAIL));
}

/* `config` offers a known provider's servers, and says what kind of password it takes. */
static bool ask_account(Session *session) {
    static const struct {
        SettingKey key;
        const char *question;
    } steps[] = {
        {SETTING_MAIL_FROM, "What is your own mail address?"},
        {SETTING_MAIL_SMTP, "Which server sends your mail? (smtps://HOST)"},
        {SETTING_MAIL_IMAP, "Which server has your inbox? (imaps://HOST)"},
        {SETTING_MAIL_PASSWORD_COMMAND,
         "Which command prints your password? (not the password itself)"},
    };
    const char *answer;
    if (can_send_mail(&session->app->settings))
        return true;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (!settings_text(&session->app->settings, steps[i].key) &&
            !(ask(session, steps[i].question, "", &answer) && set(session, steps[i].key, answer)))
            return false;
    return true;
}

/* The page must have been published, which no question can do. */
static bool ask_link_relay(Session *session) {
    const char *relay;
    return link_setup_check_page(session->app) &&
           (settings_text(&session->app->settings, SETTING_LINK_RELAY) ||
            (ask(session, RELAY_QUESTION, PUBLIC_RELAY, &relay) &&
             set(session, SETTING_LINK_RELAY, relay)));
}

typedef enum { BY_PASTE, BY_RELAY, BY_FOLDER, BY_MAIL, BY_LINK } Way;

static bool ask_way(Session *session, Way *way) {
    static const char *const numbers[] = {"1", "2", "3", "4", "5"};
    const char *answer = "";
    int found;
    buffer_add(&session->app->out,
               "\nHow shall your turns travel?\n"
               "  1  You both have this program, and paste each turn from any messenger.\n"
               "  2  You both have it, and an ntfy server carries the turns.\n"
               "  3  You both have it, and share a folder.\n"
               "  4  Your friend only answers mail, sent from your own account.\n"
               "  5  Your friend taps on a phone, by a link, and an ntfy server carries it.\n");
    while ((found = find_word(answer, numbers, COUNT_OF(numbers))) < 0)
        if (!ask(session, answer[0] ? "Type one of those numbers, or quit." : "Which, 1 to 5?", "1",
                 &answer))
            return false;
    *way = (Way)found;
    return true;
}

/* Gives the option of `invite` that the way needs, if any. */
static bool ask_route(Session *session, Way way, const char **option) {
    static const struct {
        const char *question, *usual, *option;
    } routes[] = {
        [BY_PASTE] = {"", "", ""},
        [BY_RELAY] = {RELAY_QUESTION, PUBLIC_RELAY, "--webhook=ntfy+"},
        [BY_FOLDER] = {"Which folder?", "", "--folder="},
        [BY_MAIL] = {"What is your friend's address?", "", "--mail="},
    };
    const char *home = getenv("HOME");
    const char *place;
    if (way == BY_PASTE)
        return true;
    if (way == BY_LINK) {
        *option = formatted("--link");
        return ask_link_relay(session);
    }
    if ((way == BY_MAIL && !ask_account(session)) ||
        !ask(session, routes[way].question, routes[way].usual, &place))
        return false;
    const char *rest = place;
    bool is_at_home = way == BY_FOLDER && home && scan_text(&rest, "~/");
    scan_text(&rest, "ntfy+");
    *option = formatted("%s%s%s%s", routes[way].option, is_at_home ? home : "",
                        is_at_home ? "/" : "", rest);
    return true;
}

bool first_game_with_friend(Session *session) {
    App *app = session->app;
    const char *name, *option = "";
    Contact contact;
    Way way = BY_PASTE;
    if (!app_load_settings(app) || !ask_own_name(session) ||
        !ask(session, "What is your friend's name?", "", &name))
        return false;
    if (text_equal_folded(name, setup_own_name(app))) {
        error_set(&app->error, ERR_BAD_NAME,
                  "that is your own name here, so nobody has been invited");
        return FAIL_HINT(&app->error, "to change yours: config set name YOURS");
    }
    if (!player_check(name, &app->error) || !contact_load(&app->store, name, &contact, &app->error))
        return false;
    if (!contact.is_stored && !(ask_way(session, &way) && ask_route(session, way, &option)))
        return false;
    const char *words[6] = {"invite"}, **next = words + 1;
    if (option[0])
        *next++ = option;
    if (way == BY_MAIL || way == BY_LINK)
        *next++ = "--guest";
    *next++ = "--";
    *next = name;
    return session_run_start(session, words);
}
