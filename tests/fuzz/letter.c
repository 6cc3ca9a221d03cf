#include "tests/fuzz/fuzz.h"

#include "core/event/crosstable.h"
#include "core/event/event_code.h"

static void check_games(const Event *event) {
    static Crosstable table;
    Header header;
    Error error;
    crosstable_start(&table, event);
    crosstable_count(&table, event);
    for (unsigned i = 0; i < table.game_count; i++)
        if (event_game_header(event, table.games[i].pairing, &header))
            assert(header_check(&header, &error));
}

static void check_round_trip(const Event *event) {
    static Event again;
    Buffer text = {0};
    Error error;
    event_format(event, &text);
    assert(event_parse(&again, text.data, &error));
    assert(strcmp(again.id.text, event->id.text) == 0);
    assert(event_merge(&again, event, &error) && again.decision_count == event->decision_count);
    buffer_release(&text);
}

/* As a letter; and as the event in one, since no fuzzer gets past the signature. */
static void check(Buffer *text) {
    static Event event;
    EventCode letter = {0};
    Error error;
    (void)event_code_parse(text, &letter, &event, &error);
    assert(letter.away >= 0 && letter.away <= TIME_MAX);
    if (!event_parse(&event, text->data, &error))
        return;
    check_games(&event);
    check_round_trip(&event);
}

FUZZ_TEXT(check)
