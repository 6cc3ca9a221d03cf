#include "cmd/cli/agenda.h"

#include "core/text/text.h"

enum { NAME_COLUMNS = 24 };

AgendaItem *agenda_add_name(Agenda *agenda, const char *name, Urgency urgency, Time deadline,
                            Time since) {
    ARRAY_APPEND(agenda, (AgendaItem){.urgency = urgency,
                                      .deadline = deadline ? deadline : TIME_MAX,
                                      .since = since});
    AgendaItem *item = &agenda->items[agenda->count - 1];
    COPY_TEXT(item->name, name);
    return item;
}

void agenda_add(Agenda *agenda, const StoredMatch *match, const char *text) {
    Urgency urgency = stored_is_live(match) ? WAITS_FOR_THEM : IS_OVER;
    if (stored_awaits_us(match))
        urgency = WAITS_FOR_US;
    agenda_add_name(agenda, match->name, urgency, stored_deadline(match), stored_last_change(match))
        ->text = xstrdup(text);
}

static int compare_items(const void *first, const void *second) {
    const AgendaItem *a = first, *b = second;
    if (a->urgency != b->urgency)
        return a->urgency < b->urgency ? -1 : 1;
    if (a->deadline != b->deadline)
        return a->deadline < b->deadline ? -1 : 1;
    if (a->since != b->since)
        return (a->since < b->since) == (a->urgency != IS_OVER) ? -1 : 1;
    return strcmp(a->name, b->name);
}

void agenda_sort(Agenda *agenda) {
    if (agenda->count > 1)
        qsort(agenda->items, agenda->count, sizeof *agenda->items, compare_items);
}

void agenda_show(App *app, const Agenda *agenda) {
    int width = 0;
    FOR_EACH (row, agenda) {
        int own = text_width(row->name);
        if (own > width && own <= NAME_COLUMNS)
            width = own;
    }
    FOR_EACH (row, agenda) {
        int padding = width - text_width(row->name);
        bool waits = row->urgency == WAITS_FOR_US;
        buffer_add(&app->out, waits ? "* " : "  ");
        buffer_add(&app->out, style_inked(app->style, waits ? INK_BOLD : "0", row->name));
        if (padding < 0) { /* users type names back, so a long one gets a line and is not cut */
            app_print(app, "\n  ");
            padding = width;
        }
        app_print(app, "%*s  %s\n", padding, "", row->text);
    }
}

void agenda_release(Agenda *agenda) {
    FOR_EACH (item, agenda)
        free(item->text);
    free(agenda->items);
    *agenda = (Agenda){0};
}
