#include "cmd/cli/agenda.h"

#include "cmd/sync/advance.h"
#include "cmd/sync/visit.h"
#include "core/base/scan.h"
#include "core/text/text.h"

enum { NAME_COLUMNS = 24 };

static AgendaItem item_of(const StoredMatch *match) {
    AgendaItem item = {.since = match_last_change(&match->copy.log)};
    item.deadline = game_deadline(&match->game) ? game_deadline(&match->game) : TIME_MAX;
    item.urgency = stored_awaits_us(match) ? WAITS_FOR_US
                   : stored_is_live(match) ? WAITS_FOR_THEM
                                           : IS_OVER;
    copy_text(item.name, sizeof item.name, match->name);
    return item;
}

void agenda_add(Agenda *agenda, const StoredMatch *match, const char *text) {
    AgendaItem item = item_of(match);
    item.text = xstrdup(text);
    ARRAY_APPEND(agenda, item);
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

/* The note in the index is an item's two times, or empty if nothing waits. */

static bool describe_waiting(const App *app, const StoredMatch *match, Buffer *note) {
    (void)app;
    AgendaItem item = item_of(match);
    if (item.urgency == WAITS_FOR_US)
        buffer_printf(note, "%lld %lld", (long long)item.deadline, (long long)item.since);
    return !respond_was_interrupted(match);
}

static bool recall_waiting(App *app, const char *name, const char *note, void *agenda) {
    AgendaItem item = {.urgency = WAITS_FOR_US};
    copy_text(item.name, sizeof item.name, name);
    (void)app;
    if (scan_field(&note, INT64_MAX, " ", &item.deadline) &&
        scan_number(&note, INT64_MAX, &item.since))
        ARRAY_APPEND((Agenda *)agenda, item);
    return true;
}

static bool add_if_waiting(App *app, StoredMatch *match, void *agenda) {
    (void)app;
    if (stored_awaits_us(match))
        agenda_add(agenda, match, "");
    return true;
}

bool agenda_add_waiting(App *app, unsigned flags, Agenda *agenda) {
    static const Shortcut waiting = {"waiting", describe_waiting, recall_waiting};
    bool ok = pick_each_by_index(app, flags, &waiting, add_if_waiting, agenda);
    agenda_sort(agenda);
    return ok;
}

void agenda_show(App *app, const Agenda *agenda) {
    int width = 0;
    for (size_t i = 0; i < agenda->count; i++) {
        int own = text_width(agenda->items[i].name);
        width = own > width && own <= NAME_COLUMNS ? own : width;
    }
    for (size_t i = 0; i < agenda->count; i++) {
        const AgendaItem *row = &agenda->items[i];
        int padding = width - text_width(row->name);
        buffer_add(&app->out, row->urgency == WAITS_FOR_US ? "* " : "  ");
        style_add(&app->out, app->style, row->urgency == WAITS_FOR_US ? INK_BOLD : "0", row->name);
        if (padding < 0) /* a name is typed back, so it is never cut */
            buffer_printf(&app->out, "\n%*s", 2 + width, "");
        buffer_printf(&app->out, "%*s  %s\n", padding < 0 ? 0 : padding, "", row->text);
    }
}

void agenda_release(Agenda *agenda) {
    for (size_t i = 0; i < agenda->count; i++)
        free(agenda->items[i].text);
    free(agenda->items);
    *agenda = (Agenda){0};
}
