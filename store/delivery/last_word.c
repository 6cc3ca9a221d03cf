#include "store/delivery/last_word.h"

#include <unistd.h>

#include "store/file.h"
#include "store/now.h"

static const JsonField fields[] = {
    JSON_VALUE(LastWord, "subject", subject.text),
    JSON_VALUE(LastWord, "state", state),
    JSON_VALUE(LastWord, "ends", until),
    JSON_INLINE(LastWord, progress.route, route_fields),
    JSON_INLINE(LastWord, progress, route_state_fields),
    {0},
};

const RecordType last_word_record = {FILE_LAST_WORD, fields, sizeof(LastWord)};

/* The stem of its file. */
static Id last_word_id(const Route *topic, const char *subject) {
    return id_of(formatted("%s %s", route_topic(topic), subject));
}

bool last_word_add(const Store *store, const Link *link, const char *subject, const char *state,
                   Error *error) {
    LastWord word = {.until = time_now() + LINK_PATIENCE, {link_route(link, TOPIC_STATES)}};
    COPY_TEXT(word.subject.text, subject);
    COPY_TEXT(word.state, state);
    return last_word_save(store, &word, error);
}

bool last_word_load(const Store *store, const char *id, LastWord *word, Error *error) {
    return record_load(store, &last_word_record, id, word, error);
}

bool last_word_save(const Store *store, const LastWord *word, Error *error) {
    Id id = last_word_id(&word->progress.route, word->subject.text);
    return record_save(store, &last_word_record, id.text, word, error);
}

bool last_word_remove(const Store *store, const char *id, Error *error) {
    const char *path = store_path(store, FILE_LAST_WORD, id);
    return file_is_absent(path) || unlink(path) == 0 || FAIL_ERRNO(error, "remove", path);
}

bool last_words_take_back(const Store *store, const StoredMatch *match, Error *error) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        const Route *topic = &match->ledger.links[kind].progress.route;
        if (link_has_relay(&match->links[kind]) &&
            !last_word_remove(store, last_word_id(topic, stored_id(match)).text, error))
            return false;
    }
    return true;
}

bool last_word_is_pending(const LastWord *word) {
    return word->until && !word->progress.held.mark.text[0];
}

bool last_word_is_due(const LastWord *word, Time now) {
    return now < word->until &&
           (last_word_is_pending(word) || held_needs_renewal(&word->progress.held, now));
}

void last_word_note_result(LastWord *word, const SendResult *result, Time now) {
    route_note_result(&word->progress, result, id_of(word->state), now);
    word->progress.disabled = false; /* nothing could switch it on again */
}

void last_word_note_loss(LastWord *word, const Loss *loss) {
    if (held_is_lost(&word->progress.held, loss))
        word->progress.held.mark = (Id){""};
}
