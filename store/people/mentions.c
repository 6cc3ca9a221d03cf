#include "store/people/mentions.h"

#include "core/base/scan.h"
#include "core/text/text.h"

bool mention_parse(Mention *mention, const char *text, Error *error) {
    const char *equals = strrchr(text, '='), *id = equals ? equals + 1 : text;
    const char *player = formatted("%.*s", equals ? (int)(equals - text) : 0, text);
    scan_text(&id, "@"); /* as the chat shows it */
    if ((!equals || player[0]) && text_is_clean(text) &&
        copy_text(mention->player, sizeof mention->player, player) &&
        copy_text(mention->id, sizeof mention->id, id))
        return true;
    error_set(error, ERR_BAD_ROUTE, "'%.40s' is not a user ID to mention", text);
    return FAIL_HINT(error,
                     "give a player and their ID in the chat, as in --mention bob=U012AB3CD");
}

/* Moves `*lines` past the one that it reads. */
static bool read_next(const char **lines, Mention *mention) {
    *mention = (Mention){""};
    (void)scan_until(lines, "\t", mention->player, sizeof mention->player); /* it may be empty */
    return scan_text(lines, "\t") && scan_until(lines, "\n", mention->id, sizeof mention->id) &&
           scan_text(lines, "\n");
}

bool mentions_find(const Mentions *mentions, const char *player, Mention *found) {
    for (const char *lines = mentions->lines; read_next(&lines, found);)
        if (text_equal_folded(found->player, player))
            return true;
    return false;
}

bool mentions_add(Mentions *mentions, const RouteType *chat, const Mention *mention, Error *error) {
    const char *letters = chat->style.id_letters, *id = mention->id;
    if (!letters || !id[0] || id[strspn(id, letters)] != '\0') {
        error_set(error, ERR_BAD_ROUTE, "'%.40s' is not a user ID to mention in %s", id,
                  chat->label);
        return FAIL_HINT(error, "'man grasshopper' says under Chats what each service takes");
    }
    if (mentions_find(mentions, mention->player, &(Mention){""}))
        return FAIL(error, ERR_BAD_ROUTE, "--mention is given twice for %s",
                    mention->player[0] ? mention->player : "every post; write each as PLAYER=ID");
    const char *lines = formatted("%s%s\t%s\n", mentions->lines, mention->player, id);
    return copy_text(mentions->lines, sizeof mentions->lines, lines) ||
           FAIL(error, ERR_LIMIT, "a chat's mentions have a limit of %zu bytes",
                sizeof mentions->lines - 1);
}

void mentions_to_json(const Mentions *mentions, cJSON *object) {
    Mention mention;
    cJSON *by_player = cJSON_CreateArray();
    for (const char *lines = mentions->lines; read_next(&lines, &mention);)
        if (mention.player[0])
            json_append(by_player, json_text(formatted("%s=%s", mention.player, mention.id)));
    if (mentions_find(mentions, "", &mention))
        json_set_text(object, "mention", mention.id);
    json_set(object, "mentions", by_player);
}

static bool add_text(Mentions *mentions, const RouteType *chat, const char *text, Error *error) {
    Mention mention;
    return mention_parse(&mention, text ? text : "", error) &&
           mentions_add(mentions, chat, &mention, error);
}

bool mentions_from_json(Mentions *mentions, const RouteType *chat, const cJSON *object,
                        Error *error) {
    const char *always = json_string(object, "mention");
    const cJSON *item, *by_player = json_get(object, "mentions");
    cJSON_ArrayForEach (item, by_player) {
        if (!add_text(mentions, chat, cJSON_GetStringValue(item), error))
            return false;
    }
    return !always || add_text(mentions, chat, always, error);
}
