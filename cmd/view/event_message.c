#include "cmd/view/event_message.h"

#include "cmd/view/event_words.h"
#include "core/text/text.h"

enum { NAME_BYTES = 32 };

const char *bulletin_headline(const Bulletin *bulletin) {
    if (bulletin->is_for_leaver && bulletin->progress->phase != PHASE_FINISHED)
        return formatted("You have been withdrawn from the event %s.",
                         bulletin->stored->event.roster.name);
    return formatted("The event %s %s.", bulletin->stored->event.roster.name,
                     bulletin->progress->phase == PHASE_FINISHED ? "is over" : "has begun");
}

const char *bulletin_place(const Bulletin *bulletin, unsigned place) {
    const Placing *row = &bulletin->progress->table.placings[place];
    return formatted("%u. %s, %g point%s (tiebreak %g)%s", row->rank,
                     event_player(&bulletin->stored->event, row->player), row->points,
                     row->points > 0.75 && row->points < 1.25 ? "" : "s", row->tiebreak,
                     event_withdrawal(&bulletin->stored->event, row->player) ? ", withdrawn" : "");
}

const char *bulletin_summary(const Bulletin *bulletin) {
    const Crosstable *table = &bulletin->progress->table;
    const Event *event = &bulletin->stored->event;
    bool is_over = bulletin->progress->phase == PHASE_FINISHED;
    const char *list = "";
    for (const Placing *row = table->placings; row < table->placings + table->placing_count;
         row++) {
        const char *name = event_player(event, row->player);
        int shown = (int)text_prefix(name, NAME_BYTES);
        const char *cut = formatted("%.*s%s", shown, name, name[shown] ? "..." : "");
        list = formatted("%s%s%s", list, list[0] ? ", " : "",
                         is_over ? formatted("%u. %s (%g)", row->rank, cut, row->points) : cut);
    }
    return formatted("%s %s: %s.", bulletin_headline(bulletin),
                     is_over ? "Final standings" : "Players", list);
}
