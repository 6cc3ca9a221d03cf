/* Starting a game from the prompt, for someone who has read no manual. */
#include "cmd/play/session.h"

#include "cmd/cli/think.h"
#include "cmd/play/reader.h"
#include "core/engine/evaluate.h"

#define PUBLIC_RELAY "https://ntfy.sh"
#define RELAY_QUESTION "Which server? It can read the game."

/* With the computer */

/* The user plays `seat`, under the name `own`. */
static bool start_game(Session *session, Position start, Side seat, const char *own,
                       const char *level) {
    char stem[NAME_SIZE], name[NAME_SIZE];
    name_from_players(stem, own, "computer");
    store_choose_name(&session->app->store, stem, name);
    const char *computer = formatted("computer:%.20s", level);
    PositionText position = position_text(&start);
    return session_run_start(session, (Words){"new", "--name", name, "--position", position.text,
                                              "--", seat == WHITE ? own : computer,
                                              seat == WHITE ? computer : own, NULL});
}

bool first_game_with_computer(Session *session, const char *level) {
    if (!app_load_settings(session->app))
        return false;
    const char *own = setup_own_name(session->app);
    return start_game(session, position_start(MAX_CHECKERS), WHITE, *own ? own : "you",
                      *level ? level : "1");
}

bool first_game_from_board(Session *session, const char *level) {
    const StoredMatch *match = &session->match;
    const Header *header = stored_header(match);
    if (!think_check_allowed(session->app, match))
        return false;
    Side seat = stored_seat(match);
    if (seat == NOBODY)
        seat = session->board.turn;
    int earlier = header_level(header, opponent(seat));
    if (!*level)
        level = formatted("%d", earlier ? earlier : USUAL_LEVEL);
    return start_game(session, session->board, seat,
                      header_level(header, seat) ? "you" : header->players[seat], level);
}

/* With a friend */

static bool fail_cancelled(App *app) {
    return FAIL(&app->error, ERR_CANCELLED, "nobody has been invited");
}

/* An empty answer stands for `usual`. Returns NULL, with the error set, where that is empty too or
 * the user gives up. */
static const char *ask(App *app, const char *question, const char *usual) {
    AUTO(Buffer) prompt = {0};
    text_add_clean(&prompt, formatted(*usual ? "%s [%.200s] " : "%s ", question, usual));
    const char *answer = reader_ask(prompt.data);
    if (answer && !*answer)
        answer = usual;
    if (answer && *answer && !is_among(answer, "q quit"))
        return answer;
    fail_cancelled(app);
    return NULL;
}

/* Asks for a setting and saves it, unless it has a value already. */
static bool need_setting(Session *session, SettingKey key, const char *question,
                         const char *usual) {
    App *app = session->app;
    if (settings_text(&app->settings, key))
        return true;
    const char *value = ask(app, question, usual);
    if (!value ||
        !session_run(session, (Words){"config", "set", "--", setting_specs[key].name, value, NULL}))
        return fail_cancelled(app);
    return app_load_settings(app);
}

/* Given the address, `config` offers a known provider's servers, and says what kind of password
 * they take. So some of the later questions may not be needed. */
static bool need_mail_account(Session *session) {
    const Settings *settings = &session->app->settings;
    if (settings_text(settings, SETTING_MAIL_FROM) &&
        (settings_text(settings, SETTING_MAIL_SMTP) ||
         settings_text(settings, SETTING_MAIL_SENDMAIL)))
        return true;
    return need_setting(session, SETTING_MAIL_FROM, "What is your own mail address?", "") &&
           need_setting(session, SETTING_MAIL_SMTP, "Which server sends your mail? (smtps://HOST)",
                        "") &&
           need_setting(session, SETTING_MAIL_IMAP, "Which server has your inbox? (imaps://HOST)",
                        "") &&
           need_setting(session, SETTING_MAIL_PASSWORD_COMMAND,
                        "Which command prints your password? (not the password itself)", "");
}

/* The answers to the question of how turns shall travel. */
enum { BY_PASTE = '1', BY_RELAY, BY_FOLDER, BY_MAIL, BY_LINK, BY_GIT };

/* Asks where the turns shall go, and returns `option` with the answer behind it; or NULL. */
static const char *ask_target(App *app, const char *option, const char *question,
                              const char *usual) {
    const char *target = ask(app, question, usual), *home = getenv("HOME");
    if (!target)
        return NULL;
    if (home && same_text(option, "--folder=") && scan_text(&target, "~/"))
        return formatted("%s%s/%s", option, home, target);
    scan_text(&target, "ntfy+");
    return formatted("%s%s", option, target);
}

/* Returns one of the BY_ constants, or 0 where the user gives up. */
static int ask_way(App *app) {
    app_print(app, "\nHow shall your turns travel?\n"
                   "  1  You both have this program, and paste each turn from any messenger.\n"
                   "  2  You both have it, and an ntfy server carries the turns.\n"
                   "  3  You both have it, and share a folder.\n"
                   "  4  Your friend only answers mail, sent from your own account.\n"
                   "  5  Your friend taps on a phone, by a link, and an ntfy server carries it.\n"
                   "  6  You both have this program, and can push to one git repository.\n");
    const char *answer = ask(app, "Which, 1 to 6?", "1");
    while (answer && !is_among(answer, "1 2 3 4 5 6"))
        answer = ask(app, "Type one of those numbers, or quit.", "1");
    return answer ? *answer : 0;
}

/* Asks what that way needs, and returns its option for `invite`; or NULL on failure. */
static const char *ask_route(Session *session, int way) {
    App *app = session->app;
    if (way == BY_RELAY)
        return ask_target(app, "--webhook=ntfy+", RELAY_QUESTION, PUBLIC_RELAY);
    if (way == BY_FOLDER)
        return ask_target(app, "--folder=", "Which folder?", "");
    if (way == BY_GIT)
        return ask_target(app, "--git=", "What is the repository's address?", "");
    if (way == BY_MAIL && need_mail_account(session))
        return ask_target(app, "--mail=", "What is your friend's address?", "");
    /* A link's page must have been published, which no question can do. */
    if (way == BY_LINK && link_setup_check_page(app) &&
        need_setting(session, SETTING_LINK_RELAY, RELAY_QUESTION, PUBLIC_RELAY))
        return "--link";
    return NULL;
}

bool first_game_with_friend(Session *session) {
    App *app = session->app;
    Contact contact;
    if (!app_load_settings(app) ||
        !need_setting(session, SETTING_NAME, "What is your own name?", setup_own_name(app)))
        return false;
    const char *name = ask(app, "What is your friend's name?", "");
    if (!name)
        return false;
    if (text_equal_folded(name, setup_own_name(app)))
        return app_refuse(app, ERR_BAD_NAME,
                          "that is your own name here, so nobody has been invited",
                          "to change yours: config set name YOURS");
    if (!player_check(name, &app->error) || !contact_load(&app->store, name, &contact, &app->error))
        return false;
    /* A contact has routes of its own, which `invite` finds without an option. */
    int way = contact.is_stored ? BY_PASTE : ask_way(app);
    if (way == BY_PASTE)
        return session_run_start(session, (Words){"invite", "--", name, NULL});
    const char *option = ask_route(session, way);
    if (!option)
        return false;
    if (way == BY_MAIL || way == BY_LINK)
        return session_run_start(session, (Words){"invite", option, "--guest", "--", name, NULL});
    return session_run_start(session, (Words){"invite", option, "--", name, NULL});
}
