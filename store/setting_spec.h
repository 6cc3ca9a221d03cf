/* The settings that there are, and the values that each can have. */
#ifndef STORE_SETTING_SPEC_H
#define STORE_SETTING_SPEC_H

#include "store/setting_line.h"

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

typedef struct {
    const char *name;
    const char *fallback; /* the default, or NULL */
    bool (*check)(const char *value, Error *error);
    bool secret;
    ValueForm form;
    const char *summary;
} SettingSpec;

extern const SettingSpec setting_specs[SETTING_COUNT];

/* Fails with a suggestion where there is no such setting. */
bool setting_find(const char *name, SettingKey *key, Error *error);

typedef struct {
    unsigned char bytes[64];
    size_t length; /* 0 where no secret is set */
} WebhookSecret;

/* For a value of a setting that is yes or no. */
bool setting_means_yes(const char *value);

bool webhook_secret_decode(const char *text, WebhookSecret *secret, Error *error);

#endif
