/* The user's settings: a file of "key = value  # comment" lines, which may also be edited by hand.
 * setting_spec.c has the settings that there are, and the values that each can have. */
#ifndef STORE_SETTINGS_H
#define STORE_SETTINGS_H

#include "core/text/address.h"
#include "store/store.h"

typedef enum {
    SETTING_NAME,
    SETTING_CONFIRM_MOVES,
    SETTING_REMIND_BEFORE,
    SETTING_REMIND_SILENCE,
    SETTING_AUTO_CLAIM,
    SETTING_KEY_SHARED,
    SETTING_NOTIFY_COMMAND,
    SETTING_NOTIFY_WEBHOOK,
    SETTING_LINK_PAGE,
    SETTING_LINK_RELAY,
    SETTING_TIMEOUT,
    SETTING_WEBHOOK_SECRET,
    SETTING_CA_FILE,
    SETTING_MAIL_FROM,
    SETTING_MAIL_SMTP,
    SETTING_MAIL_SENDMAIL,
    SETTING_MAIL_IMAP,
    SETTING_MAIL_MAILDIR,
    SETTING_MAIL_USER,
    SETTING_MAIL_PASSWORD_COMMAND,
    SETTING_MAIL_AUTH,
    SETTING_COUNT,
} SettingKey;

/* The form of a value decides whether a "#" or a no-break space in it is part of it. */
typedef enum {
    VALUE_PLAIN,
    VALUE_NAME,    /* a "#" may begin its last word, as in "Ann #1" */
    VALUE_PATH,    /* the same; and a path that exists is taken as it stands */
    VALUE_COMMAND, /* it keeps all that is in quotes, and a bare "#" at its end */
} ValueForm;

typedef struct {
    const char *name, *summary;
    bool (*check)(const char *value, Error *error); /* NULL where any text will do */
    const char *fallback;                           /* the default, or NULL */
    bool secret;
    ValueForm form;
} SettingSpec;

extern const SettingSpec setting_specs[SETTING_COUNT];

/* Fails with a suggestion where there is no such setting. */
bool setting_find(const char *name, SettingKey *key, Error *error);

typedef struct {
    unsigned char bytes[64];
    size_t length; /* 0 where no secret is set */
} WebhookSecret;

/* From "whsec_" and base64. */
bool webhook_secret_decode(const char *text, WebhookSecret *secret, Error *error);

/* Start from {0} and end with settings_release. */
typedef struct {
    Buffer text;                          /* the file, cut up in place */
    const char *values[SETTING_COUNT];    /* into `text`; NULL where not set */
    bool is_commented_out[SETTING_COUNT]; /* by hand, or by unsetting it */
    bool exposed;                         /* other users can read the file */
    int longest_wait;                     /* seconds to which this command cuts net.timeout; or 0 */
} Settings;

/* Reads and checks `settings->text`. Errors name the line. */
bool settings_parse(Settings *settings, Error *error);
bool settings_load(const Store *store, Settings *settings, Error *error);
void settings_release(Settings *settings);
#define RELEASE_Settings settings_release

/* A hash of all values, for noticing a change. */
Id settings_hash(const Settings *settings);

/* The value or its default; NULL where there is neither. */
const char *settings_text(const Settings *settings, SettingKey key);
int settings_number(const Settings *settings, SettingKey key);
/* For a setting that is yes or no. All of those are off until they are set. */
bool settings_is_on(const Settings *settings, SettingKey key);

/* Whether there is a mailbox to read. */
bool settings_name_mailbox(const Settings *settings);

/* The bare address of mail.from; empty where that is not set. */
Address settings_own_address(const Settings *settings);

/* Sets a value, and keeps every other line. NULL unsets it, and leaves its key in a comment, so
 * that loading a backup does not set it again. Call it in a transaction. */
bool settings_change(const Store *store, SettingKey key, const char *value, Error *error);

/* Adds the text of a settings file, without the line of that setting. */
bool settings_add_without(Buffer *out, const Buffer *file, SettingKey key, Error *error);

/* From GRASSHOPPER_WEBHOOK_SECRET, or else the setting. */
bool settings_webhook_secret(const Settings *settings, WebhookSecret *secret, Error *error);

#endif
