#include "cmd/sync/openings.h"

#include "cmd/transport/mail/compose.h"
#include "cmd/view/words.h"

/* Any of them may have waited, and gone in the same mail. */
static void add_remarks(Names *openings, const Match *log, const Game *shown) {
    const Entry *last = match_last_entry(log, shown->taken);
    for (unsigned n = 1; n <= shown->taken.of[shown->host]; n++) {
        const Entry *entry = match_entry(log, shown->host, n);
        if (entry->text)
            names_include(openings, words_remark(&log->header, entry));
    }
    if (last && last->text)
        names_include(openings, words_remark(&log->header, last));
}

void openings_add(Names *openings, const StoredMatch *match, const Game *shown) {
    Message message;
    message_of_news(&message, match, match_last_entry(&match->copy.log, shown->taken));
    const char *news = message_summary(&message);
    message.batch = (Batch){.upto = shown->taken};
    const char *waited = message_summary(&message);
    message = (Message){MESSAGE_REMINDER, match, .game = *shown};
    const char *reminder = message_summary(&message);
    const char *const sentences[] = {news,          waited,     reminder,   MOVES_TITLE,
                                     BUTTONS_TITLE, LINK_TITLE, LINK_BUTTON};
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        names_include(openings, sentences[i]);
    add_remarks(openings, &match->copy.log, shown);
}
