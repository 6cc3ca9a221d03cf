#include "cmd/view/event_message.h"

#include "cmd/view/event_words.h"
#include "core/text/text.h"

enum { NAME_BYTES = 32 };

const char *event_message_headline(const EventMessage *event_message) {
    if (event_message->is_for_leaver && event_message->progress->phase != PHASE_FINISHED)
        return formatted("You have been withdrawn from the event %s.",
                         event_message->stored->event.roster.name);
    return formatted("The event %s %s.", event_message->stored->event.roster.name,
                     event_message->progress->phase == PHASE_FINISHED ? "is over" : "has begun");
}

const char *event_message_place(const EventMessage *event_message, unsigned place) {
    const Placing *row = &event_message->progress->table.placings[place];
    return formatted("%u. %s, %g point%s (tiebreak %g)%s", row->rank,
                     event_player(&event_message->stored->event, row->player), row->points,
                     row->points > 0.75 && row->points < 1.25 ? "" : "s", row->tiebreak,
                     event_withdrawal(&event_message->stored->event, row->player) ? ", withdrawn"
                                                                                  : "");
}

const char *event_message_summary(const EventMessage *event_message) {
    const Crosstable *table = &event_message->progress->table;
    const Event *event = &event_message->stored->event;
    bool is_over = event_message->progress->phase == PHASE_FINISHED;
    const char *list = "";
    for (const Placing *row = table->placings; row < table->placings + table->placing_count;
         row++) {
        const char *name = event_player(event, row->player);
        int shown = (int)text_prefix(name, NAME_BYTES);
        const char *cut = formatted("%.*s%s", shown, name, name[shown] ? "..." : "");
        list = formatted("%s%s%s", list, list[0] ? ", " : "",
                         is_over ? formatted("%u. %s (%g)", row->rank, cut, row->points) : cut);
    }
    return formatted("%s %s: %s.", event_message_headline(event_message),
                     is_over ? "Final standings" : "Players", list);
}
