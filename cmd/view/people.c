#include "cmd/view/people.h"

#include "cmd/view/state.h"

void people_add_entry(Buffer *out, Style style, const Person *person) {
    const Contact *contact = &person->contact;
    unsigned count = 0;
    buffer_printf(out, "%s: you have won %u, lost %u and drawn %u; %zu being played\n",
                  style_inked(style, INK_BOLD, contact->name), person->record.won,
                  person->record.lost, person->record.drawn, person->matches.count);
    if (contact->is_blocked)
        buffer_add(out, "  blocked: you get no invitation, remark or alert from them\n");
    if (contact->key.text[0]) {
        buffer_add(out, "  key ");
        text_add_clean(out, contact->key.text);
        buffer_add_char(out, '\n');
    }
    FOR_EACH (route, &contact->routes)
        buffer_printf(out, "  %u. %s%s\n", ++count, route_label(route).text,
                      route_leads_to(route, &contact->guest) ? " (as a guest)" : "");
    if (count == 0)
        buffer_add(out, "  no route, so turns are pasted\n");
}

void people_add_details(Buffer *out, Style style, const Person *person, const KeyText *ours) {
    const KeyText *theirs = &person->contact.key;
    AUTO(Buffer) names = {0};
    people_add_entry(out, style, person);
    FOR_EACH_NAME (name, &person->matches)
        buffer_printf(&names, "%s %s", names.length ? "," : "Being played:", name);
    style_add_sentence(out, style, "%s", buffer_text(&names));
    /* A fingerprint has White's key first. */
    ChainSignature as_white[] = {{.key = *ours}, {.key = *theirs}};
    ChainSignature as_black[] = {as_white[1], as_white[0]};
    if (ours->text[0] && theirs->text[0])
        buffer_printf(out,
                      "Fingerprints, which they should see too:\n"
                      "  %s with you as White\n  %s with you as Black\n",
                      fingerprint_of(as_white).text, fingerprint_of(as_black).text);
}

cJSON *people_json(const Person *person) {
    const Contact *contact = &person->contact;
    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "name", contact->name);
    state_set_optional(object, "key", contact->key.text);
    state_set_optional(object, "guest", contact->guest.text);
    json_set_bool(object, "blocked", contact->is_blocked);
    json_set(object, "routes", state_routes(&contact->routes));
    json_set_number(object, "won", person->record.won);
    json_set_number(object, "lost", person->record.lost);
    json_set_number(object, "drawn", person->record.drawn);
    cJSON *matches = cJSON_AddArrayToObject(object, "matches");
    FOR_EACH_NAME (name, &person->matches)
        json_append(matches, json_text(name));
    return object;
}
