#include "cmd/view/people.h"

#include "cmd/view/state.h"
#include "core/text/columns.h"
#include "core/text/text.h"

void people_add_entry(Buffer *out, Style style, const Person *person) {
    const Contact *contact = &person->contact;
    style_add(out, style, INK_BOLD, contact->name);
    buffer_printf(out, ": you have won %u, lost %u and drawn %u; %zu being played\n",
                  person->record.won, person->record.lost, person->record.drawn,
                  person->matches.count);
    if (contact->key.text[0]) {
        buffer_add(out, "  key ");
        text_add_clean(out, contact->key.text);
        buffer_add_char(out, '\n');
    }
    for (size_t i = 0; i < contact->routes.count; i++) {
        const Route *route = &contact->routes.items[i];
        buffer_printf(out, "  %zu. %s%s\n", i + 1, route_label(route).text,
                      route_leads_to(route, &contact->guest) ? " (as a guest)" : "");
    }
    if (contact->routes.count == 0)
        buffer_add(out, "  no route, so turns are pasted\n");
}

/* A fingerprint has White's key first. */
static void add_fingerprints(Buffer *out, const KeyText *ours, const KeyText *theirs) {
    ChainSignature as_white[] = {{.key = *ours}, {.key = *theirs}};
    ChainSignature as_black[] = {{.key = *theirs}, {.key = *ours}};
    buffer_printf(out, "Fingerprints, which they should see too:\n  %s with you as White\n",
                  fingerprint_of(as_white).text);
    buffer_printf(out, "  %s with you as Black\n", fingerprint_of(as_black).text);
}

void people_add_details(Buffer *out, Style style, const Person *person, const KeyText *ours) {
    AUTO(Buffer) names = {0};
    people_add_entry(out, style, person);
    for (size_t i = 0; i < person->matches.count; i++)
        buffer_printf(&names, "%s %s", i ? "," : "Being played:", person->matches.items[i]);
    text_add_wrapped(out, "", buffer_text(&names), style_width(style));
    if (ours->text[0] && person->contact.key.text[0])
        add_fingerprints(out, ours, &person->contact.key);
}

cJSON *people_json(const Person *person) {
    const Contact *contact = &person->contact;
    cJSON *object = cJSON_CreateObject(), *matches = cJSON_CreateArray();
    json_set_text(object, "name", contact->name);
    json_set_text(object, "key", contact->key.text[0] ? contact->key.text : NULL);
    json_set_text(object, "guest", contact->guest.text[0] ? contact->guest.text : NULL);
    json_set(object, "routes", state_routes(&contact->routes));
    json_set_number(object, "won", person->record.won);
    json_set_number(object, "lost", person->record.lost);
    json_set_number(object, "drawn", person->record.drawn);
    for (size_t i = 0; i < person->matches.count; i++)
        json_append(matches, json_text(person->matches.items[i]));
    json_set(object, "matches", matches);
    return object;
}
