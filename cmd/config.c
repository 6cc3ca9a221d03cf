#include "cmd/commands.h"
#include "core/text/decode.h"
#include "store/match/sources.h"

/* What a large mail provider asks of a mail program. */
typedef struct {
    const char *name, *smtp, *imap;
    const char *password; /* a sentence on the kind that it needs */
    const char *domains;  /* with spaces between them */
    bool takes_only_tokens;
} Provider;

static const Provider providers[] = {
    {"Gmail", "smtps://smtp.gmail.com", "imaps://imap.gmail.com",
     .password = "It needs an app password, not your own. Turn on 2-Step Verification in your "
                 "Google account, and make one there.",
     .domains = "gmail.com googlemail.com"},
    {"iCloud", "smtp://smtp.mail.me.com:587", "imaps://imap.mail.me.com",
     .password =
         "It needs an app-specific password, not your own. Make one in your Apple Account, under "
         "Sign-In and Security. If reading mail is refused, set mail.user to your address without "
         "its @ and domain.",
     .domains = "icloud.com me.com mac.com"},
    {"Fastmail", "smtps://smtp.fastmail.com", "imaps://imap.fastmail.com",
     .password = "Its Basic plan has no IMAP or SMTP. The others need an app password, not your "
                 "own. Make one in its settings, under Privacy "
                 "& Security.",
     .domains = "fastmail.com fastmail.fm fastmail.net fastmail.org fastmail.co.uk fastmail.com.au "
                "fastmail.de"},
    {"Yahoo", "smtps://smtp.mail.yahoo.com", "imaps://imap.mail.yahoo.com",
     .password =
         "It needs an app password, not your own. Make one on your account's security page.",
     .domains = "yahoo.com ymail.com rocketmail.com yahoo.ca yahoo.co.in yahoo.co.uk yahoo.com.au "
                "yahoo.com.br yahoo.de yahoo.es yahoo.fr yahoo.it"},
    {"Outlook", "smtp://smtp-mail.outlook.com:587", "imaps://outlook.office365.com",
     .password = "Switch IMAP on in its settings. Some new accounts may not use SMTP at all. It "
                 "takes no password, only an OAuth token. The programs oama and mutt_oauth2.py "
                 "can get one.",
     .domains =
         "outlook.com hotmail.com live.com msn.com outlook.de outlook.es outlook.fr outlook.it "
         "hotmail.co.uk hotmail.de hotmail.es hotmail.fr hotmail.it live.co.uk live.de live.fr "
         "live.nl",
     .takes_only_tokens = true},
};

/* NULL for an address elsewhere. */
static const Provider *provider_of(const char *text) {
    Address address;
    if (!address_parse(text, &address, IGNORED))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        if (is_among(strrchr(address.text, '@') + 1, providers[i].domains))
            return &providers[i];
    return NULL;
}

/* A secret is shown only to `config get`, which asks for it by name. */
static const char *shown_value(SettingKey key, const char *value) {
    return value && setting_specs[key].secret ? "(hidden)" : value;
}

static bool list(App *app) {
    if (!app_load_settings(app))
        return false;
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        const char *value = shown_value(key, settings_text(&app->settings, key));
        json_set_text(app->reply, setting_specs[key].name, value);
        app_print(app, "%s%s =%s%s\n", app->settings.values[key] ? "" : "# ",
                  setting_specs[key].name, value ? " " : "", value ? value : "");
    }
    return true;
}

static void reply_with(App *app, SettingKey key, const char *value) {
    json_set_text(app->reply, "key", setting_specs[key].name);
    json_set_text(app->reply, "value", value);
}

static bool get(App *app, SettingKey key) {
    if (!app_load_settings(app))
        return false;
    const char *value = settings_text(&app->settings, key);
    if (!value)
        return FAIL(&app->error, ERR_BAD_SETTING, "%s is not set", setting_specs[key].name);
    app->is_verbatim = true;
    app_print(app, "%s\n", value);
    reply_with(app, key, value);
    return true;
}

/* A store that knows of another device keeps a message on each route, to notice any loss there. */
static bool note_other_device(App *app, Time now) {
    AUTO(Settings) settings = {0};
    if (!settings_load(&app->store, &settings, IGNORED) || !devices_load(&app->store, &settings) ||
        devices_last_met(&app->store))
        return true;
    return devices_note(&app->store, now, false, &app->error);
}

static bool save(App *app, SettingKey key, const char *value) {
    AUTO(Txn) txn = {0};
    if (!app_begin(app, &txn) || !settings_change(&app->store, key, value, &app->error))
        return false;
    if (key == SETTING_KEY_SHARED && !note_other_device(app, txn.now))
        return false;
    if (value)
        app_print(app, "%s = %s\n", setting_specs[key].name, shown_value(key, value));
    else
        app_print(app, "%s is not set.\n", setting_specs[key].name);
    return true;
}

/* mail.from */

typedef struct {
    SettingKey key;
    const char *value;
} Advice;

/* Only the start is compared, since a folder may follow the name of a server. */
static bool is_followed(const App *app, Advice advice) {
    const char *value = settings_text(&app->settings, advice.key);
    return value && scan_text(&value, advice.value);
}

/* Shows the provider's settings, and offers to set those that differ. */
static bool advise(App *app, const Provider *provider) {
    const Advice advice[] = {
        {SETTING_MAIL_SMTP, provider->smtp},
        {SETTING_MAIL_IMAP, provider->imap},
        {SETTING_MAIL_AUTH, provider->takes_only_tokens ? "xoauth2" : "password"}};
    bool is_usual_login = !provider->takes_only_tokens && is_followed(app, advice[2]);
    size_t count = is_usual_login ? COUNT_OF(advice) - 1 : COUNT_OF(advice);
    bool is_set = true;
    app_print(app, "\n%s's settings are:\n", provider->name);
    for (size_t i = 0; i < count; i++) {
        app_print(app, "  grasshopper config set %s %s\n", setting_specs[advice[i].key].name,
                  advice[i].value);
        is_set &= is_followed(app, advice[i]);
    }
    bool sets = !is_set && app_is_interactive(app) && app_ask(app, "Set these now?");
    for (size_t i = 0; sets && i < count; i++)
        if (!is_followed(app, advice[i]) && !save(app, advice[i].key, advice[i].value))
            return false;
    app_print(app, "\n");
    app_say(app, "%s Then name a command that prints the %s:", provider->password,
            provider->takes_only_tokens ? "token" : "password");
    app_print(app, "  grasshopper config set mail.password-command '%s'\n",
              provider->takes_only_tokens ? "oama access ADDRESS" : "cat ~/.mail-password");
    return true;
}

/* The settings may fail to load because the user is still mending them. `sync` then tells the
 * opponents later. */
static void tell_opponents(App *app) {
    if (app_load_settings(app) && !new_address_tell(app))
        app_warn(app, "%s; 'grasshopper sync' will tell your opponents of a new address",
                 app->error.message);
}

static bool save_address(App *app, const char *address) {
    tell_opponents(app); /* so that the old address is known */
    if (!save(app, SETTING_MAIL_FROM, address))
        return false;
    size_t said = app->out.length;
    tell_opponents(app);
    if (app->out.length > said)
        app_print(app, "Once your account is set up, run 'grasshopper send'.\n");
    const Provider *provider = address ? provider_of(address) : NULL;
    return !provider || advise(app, provider);
}

static bool change(App *app, SettingKey key, const char *value) {
    if (key == SETTING_NOTIFY_WEBHOOK && value &&
        !route_from_whole_url(&(Route){0}, value, &app->error))
        return FAIL_WRAP(&app->error, ERR_BAD_SETTING, "bad value for notify.webhook");
    bool saved = key == SETTING_MAIL_FROM ? save_address(app, value) : save(app, key, value);
    if (!saved)
        return false;
    reply_with(app, key, shown_value(key, value));
    return true;
}

/* A value such as "3 days" needs no quotes. A command does, or the shell would have changed it. */
static bool set(App *app, SettingKey key) {
    AUTO(Buffer) value = {0};
    if (app->args.count > 1 && setting_specs[key].form == VALUE_COMMAND)
        return app_misused(app, "put the whole command in single quotes");
    if (app->args.count > 1 || !same_text(app->args.words[0], "-"))
        buffer_add(&value, app_words(app));
    else if (!input_read("-", MEGABYTE, &value, &app->error) || !text_decode(&value, &app->error))
        return false;
    while (value.length > 0 && strchr(" \t\n", value.data[value.length - 1]))
        buffer_truncate(&value, value.length - 1);
    const char *text = buffer_text(&value);
    return change(app, key, text + strspn(text, " \t"));
}

bool cmd_config(App *app) {
    const char *verb = app_shift(app), *name = app_shift(app);
    bool has_value = app->args.count > 0;
    SettingKey key;
    if (!verb || (is_among(verb, "list") && !name))
        return list(app);
    if (!name || !is_among(verb, has_value ? "set" : "get unset"))
        return app_misused(app, "that is none of the forms that config takes");
    if (!setting_find(name, &key, &app->error))
        return false;
    if (has_value)
        return set(app, key);
    return is_among(verb, "get") ? get(app, key) : change(app, key, NULL);
}
