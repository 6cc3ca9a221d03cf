/* The user's settings: a file of "key = value" lines, which may also be edited by hand. */
#ifndef STORE_SETTINGS_H
#define STORE_SETTINGS_H

#include "core/text/address.h"
#include "store/setting_spec.h"
#include "store/store.h"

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

/* It differs wherever the settings do. */
Id settings_hash(const Settings *settings);

/* The value or its default; NULL where there is neither. */
const char *settings_text(const Settings *settings, SettingKey key);
int settings_number(const Settings *settings, SettingKey key);
bool settings_is_on(const Settings *settings, SettingKey key);

bool settings_name_mailbox(const Settings *settings);

/* The bare address of mail.from; empty where that is not set. */
Address settings_own_address(const Settings *settings);

/* Sets a value, and keeps every other line. NULL unsets it, and leaves its key in a comment, so
 * that loading a backup does not set it again. Call it in a transaction. */
bool settings_change(const Store *store, SettingKey key, const char *value, Error *error);

/* Adds the text of a settings file, but for that setting. */
bool settings_add_without(Buffer *out, const Buffer *file, SettingKey key, Error *error);

/* From GRASSHOPPER_WEBHOOK_SECRET, or else the setting. */
bool settings_webhook_secret(const Settings *settings, WebhookSecret *secret, Error *error);

#endif
