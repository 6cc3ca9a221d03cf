#include "store/match/held.h"

#include "core/base/scan.h"
#include "core/match/clock.h"

/* ntfy.sh stores what it is sent in batches, a second and a half apart. */
enum { LISTING_SECONDS = 5 };

Id held_mark(const char *place, const char *text) {
    AUTO(Buffer) letters = {0};
    buffer_printf(&letters, "%s ", place);
    for (; *text; text++)
        if (is_letter(*text) || is_digit(*text))
            buffer_add_char(&letters, *text);
    return id_of(letters.data);
}

bool held_shows(const Held *held, Id state) {
    return same_text(held->state.text, state.text);
}

bool held_is_gone(const Held *held) {
    return held->state.text[0] && !held->mark.text[0];
}

bool held_has_run_out(const Held *held, Time now) {
    return held_is_gone(held) || (held->until && now >= held->until);
}

bool held_needs_renewal(const Held *held, Time time) {
    return held_is_gone(held) || (held->until && time - held->posted > held->until - time);
}

bool held_is_lost(const Held *held, const Loss *loss) {
    bool is_new = held->until && llabs(loss->time - held->posted) < LISTING_SECONDS;
    return !is_new && same_text(held->mark.text, loss->mark.text);
}

void held_doubt(Held *held) {
    if (!held->mark.text[0])
        held->mark = id_of("");
}
