#include "store/people/kind.h"

/* The bytes of news that fit in a chat message, which has them both as words and as a turn code. */
enum { CHAT_BATCH = 1200 };

/* Markup. An invisible break spoils a mention, a link or a tag without showing. */

#define BREAK "\u200B"
#define FENCE "```"

/* clang-format off */

/* No service can escape a backtick inside a fence. */
#define NO_PINGS_OR_LINKS {"@", "@" BREAK}, {"://", ":" BREAK "//"}, {"`", "'"}
#define ENTITIES {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}
#define NO_TAGS {"<", "<" BREAK}

/* Slack and Google Chat have no escape for these marks, which act only at the edge of a word. */
#define NO_WORD_MARKS {"*", BREAK "*" BREAK}, {"_", BREAK "_" BREAK}, {"~", BREAK "~" BREAK}

/* For [text](link), a channel's #name and a character's &name; in Markdown. */
#define NO_REFERENCES {"]", "]" BREAK}, {"#", "#" BREAK}, {"&", "&" BREAK}

/* Rocket.Chat shows a backslash before anything else. */
#define BACKSLASHES {"\\", "\\\\"}, {"*", "\\*"}, {"_", "\\_"}, {"~", "\\~"}

static const Escape harmless[] = {NO_PINGS_OR_LINKS, {0}};
static const Escape with_entities[] = {NO_PINGS_OR_LINKS, ENTITIES, {0}};
static const Escape without_tags[] = {NO_PINGS_OR_LINKS, NO_TAGS, {0}};

/* Mattermost takes Slack's form too, and so must meet no link of its own. */
static const Escape slack_words[] = {
    NO_PINGS_OR_LINKS, ENTITIES, NO_WORD_MARKS, {"]", "]" BREAK}, {0}};
static const Escape discord_words[] = {
    NO_PINGS_OR_LINKS, BACKSLASHES, {"|", "\\|"}, {"[", "\\["}, {"]", "\\]"}, {"<", "\\<"}, {0}};
static const Escape gchat_words[] = {NO_PINGS_OR_LINKS, NO_TAGS, NO_WORD_MARKS, {0}};
static const Escape markdown_words[] = {
    NO_PINGS_OR_LINKS, NO_TAGS, NO_REFERENCES, BACKSLASHES, {0}};

/* Hookshot joins lines unless they end in two spaces. */
static const Escape matrix_words[] = {
    NO_PINGS_OR_LINKS, NO_TAGS, NO_REFERENCES, BACKSLASHES, {"\n", "  \n"}, {0}};

/* Zulip has no backslash, and first rewrites Slack's *bold* and _italic_, even inside a fence. */
static const Escape zulip_words[] = {
    NO_PINGS_OR_LINKS, NO_TAGS, NO_REFERENCES,
    {"*", "&#42;"}, {"_", "&#95;"}, {"~", "&#126;"}, {"$", "$" BREAK}, {0}};

/* A card has no markup in a run of text, but would squeeze the board's spaces. */
static const Escape teams_block[] = {NO_PINGS_OR_LINKS, NO_TAGS, {" ", "\u00A0"}, {0}};

/* clang-format on */

static const Markup slack = {FENCE, FENCE, slack_words, with_entities};
static const Markup discord = {FENCE, FENCE, discord_words, harmless};
static const Markup teams = {FENCE, FENCE, without_tags, teams_block};
static const Markup html = {"<pre>", "</pre>", with_entities, with_entities};
static const Markup gchat = {FENCE, FENCE, gchat_words, without_tags};
static const Markup zulip = {FENCE, FENCE, zulip_words, without_tags};
static const Markup markdown = {FENCE, FENCE, markdown_words, without_tags};
static const Markup matrix = {FENCE, FENCE, matrix_words, without_tags};

/* The table. An address goes to the first row that knows it. */

#define CHAT                                                                                       \
    TARGET_URL, .shareable = true, .is_chat = true, .reminds = true, .batch_bytes = CHAT_BATCH
#define ALPHANUMERIC ASCII_DIGITS ASCII_LETTERS

/* Mattermost refuses plain JSON for its "type", so it is known by its key of 26 characters. */
#define TWICE(text) text text
#define KEY_2 TWICE("[a-z0-9]")
#define KEY_26 KEY_2 TWICE(TWICE(KEY_2 KEY_2 KEY_2))

const RouteType route_types[ROUTE_KIND_COUNT] = {
    [ROUTE_JSON] = {"json", "webhook", TARGET_URL, .shareable = true, .reminds = true,
                    .style = {.limit = 3000, .markup = &markdown}},
    /* Past about 4000 characters, Slack splits a message and breaks its fences. */
    [ROUTE_SLACK] = {"slack", "slack", CHAT,
                     .style =
                         {
                             .addresses = "hooks.slack.com/* hooks.slack-gov.com/* "
                                          "discord.com/*/slack discordapp.com/*/slack "
                                          "ptb.discord.com/*/slack canary.discord.com/*/slack",
                             .likely = "*/services/*",
                             .body = "{\"unfurl_links\":false}",
                             .text_key = "text",
                             .limit = 3900,
                             .markup = &slack,
                             .id_letters = ALPHANUMERIC,
                             .mention = {"<@", ">"},
                             .ends_with_404 = true,
                         }},
    /* Discord's flag 4 suppresses the previews of links. */
    [ROUTE_DISCORD] = {"discord", "discord", CHAT,
                       .style =
                           {
                               .addresses = "discord.com/* discordapp.com/* ptb.discord.com/* "
                                            "canary.discord.com/*",
                               .likely = "*/api/webhooks/*",
                               .body = "{\"flags\":4}",
                               .text_key = "content",
                               .limit = 2000,
                               .markup = &discord,
                               .id_letters = ASCII_DIGITS,
                               .mention = {"<@", ">"},
                               .reason = "message",
                               .ends_with_404 = true,
                           }},
    [ROUTE_TEAMS] = {"teams", "teams", CHAT,
                     .style =
                         {
                             .addresses = "*/workflows/*/triggers/manual/paths/invoke",
                             .limit = 12000,
                             .markup = &teams,
                             .id_letters = ALPHANUMERIC "@.-_+#'",
                             .mention = {"<at>", "</at>"},
                             .reason = "error.message",
                         }},
    [ROUTE_TELEGRAM] = {"telegram", "telegram", CHAT,
                        .style =
                            {
                                .addresses = "api.telegram.org/* */bot*:*/send[Mm]essage",
                                .likely = "*/send[Mm]essage",
                                .body =
                                    "{\"parse_mode\":\"HTML\",\"disable_web_page_preview\":true}",
                                .text_key = "text",
                                .limit = 4096,
                                .markup = &html,
                                .id_letters = ALPHANUMERIC "_",
                                .mention = {"@", ""},
                                .by_number = {"<a href=\"tg://user?id=", "\">For you:</a>"},
                                .reason = "description",
                            }},
    [ROUTE_GCHAT] = {"gchat", "google chat", CHAT,
                     .style =
                         {
                             .addresses = "chat.googleapis.com/*",
                             .likely = "*/v1/spaces/*",
                             .body = "{}",
                             .text_key = "text",
                             .limit = 4096,
                             .markup = &gchat,
                             .id_letters = ASCII_DIGITS,
                             .mention = {"<users/", ">"},
                             .reason = "error.message",
                         }},
    /* Zulip turns Slack's *bold* into **bold**, so a mention is written with single stars. */
    [ROUTE_ZULIP] = {"zulip", "zulip", CHAT,
                     .style =
                         {
                             .addresses = "*/api/v1/external/slack_incoming",
                             .body = "{}",
                             .text_key = "text",
                             .limit = 9000,
                             .markup = &zulip,
                             .id_letters = ALPHANUMERIC " .-'",
                             .mention = {"@*", "*"},
                             .by_number = {"@*|", "*"},
                             .reason = "msg",
                         }},
    [ROUTE_ROCKETCHAT] = {"rocketchat", "rocket.chat", CHAT,
                          .style =
                              {
                                  .likely = "*/hooks/*/*",
                                  .body = "{}",
                                  .text_key = "text",
                                  .limit = 5000,
                                  .markup = &markdown,
                                  .id_letters = ALPHANUMERIC ".-_",
                                  .mention = {"@", ""},
                                  .reason = "error",
                              }},
    [ROUTE_MATTERMOST] = {"mattermost", "mattermost", CHAT,
                          .style =
                              {
                                  .addresses = "*/hooks/" KEY_26,
                                  .likely = "*/hooks/*",
                                  .body = "{}",
                                  .text_key = "text",
                                  .limit = 16000,
                                  .markup = &markdown,
                                  .id_letters = ALPHANUMERIC ".-_",
                                  .mention = {"@", ""},
                                  .reason = "message",
                              }},
    [ROUTE_MATRIX] = {"matrix", "matrix", CHAT,
                      .style =
                          {
                              .likely = "*/webhook/*",
                              .body = "{}",
                              .text_key = "text",
                              .limit = 16000,
                              .markup = &matrix,
                              .id_letters = ALPHANUMERIC ".-_:",
                              .mention = {"@", ""},
                              .reason = "error",
                          }},
    [ROUTE_GOTIFY] = {"gotify", "gotify", CHAT,
                      .style =
                          {
                              .likely = "*/message",
                              .body = "{\"title\":\"Grasshopper\"}",
                              .text_key = "message",
                              .limit = 16000,
                              .reason = "errorDescription",
                          }},
    /* From 4096 bytes on, the server makes a short-lived attachment of the message. */
    [ROUTE_NTFY] = {"ntfy", "ntfy", TARGET_TOPIC, .two_way = true, .shareable = true,
                    .reminds = true, .batch_bytes = CHAT_BATCH,
                    .style = {.addresses = "ntfy.sh/*", .limit = 4000, .reason = "error"}},
    [ROUTE_FOLDER] = {"folder", "folder", TARGET_FOLDER, .two_way = true, .batch_bytes = SIZE_MAX},
    [ROUTE_GIT] = {"git", "git", TARGET_REPOSITORY, .two_way = true, .shareable = true,
                   .batch_bytes = SIZE_MAX, .poll_seconds = 60},
    [ROUTE_MAIL] = {"mail", "mail", TARGET_ADDRESS, .shareable = true, .reminds = true,
                    .batch_bytes = SIZE_MAX},
    [ROUTE_IMAP] = {"imap", "imap", TARGET_MAILBOX, .poll_seconds = 60,
                    .setting = SETTING_MAIL_IMAP},
    [ROUTE_MAILDIR] = {"maildir", "maildir", TARGET_MAILBOX, .setting = SETTING_MAIL_MAILDIR},
};
