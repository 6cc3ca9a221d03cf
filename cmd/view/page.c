#include "cmd/view/page.h"

#include <sodium.h>

#include "cmd/view/page_data.h"
#include "core/base/scan.h"
#include "core/text/text.h"

enum { MAX_REPLAY_BYTES = 199000 };

extern const char page_frame[], page_style[], page_script[]; /* by way of the Makefile */

static void add_source_hash(Buffer *out, const char *source) {
    Hash hash = hash_of(source, strlen(source));
    char text[sodium_base64_ENCODED_LEN(sizeof hash.bytes, sodium_base64_VARIANT_ORIGINAL)];
    buffer_printf(out, "'sha256-%s'",
                  sodium_bin2base64(text, sizeof text, hash.bytes, sizeof hash.bytes,
                                    sodium_base64_VARIANT_ORIGINAL));
}

/* The page is published before its relay is known, so that may be any server. */
static void add_policy(Buffer *out, bool connects) {
    buffer_add(out, "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
                    "require-trusted-types-for 'script'; style-src ");
    add_source_hash(out, page_style);
    buffer_add(out, "; script-src ");
    add_source_hash(out, page_script);
    buffer_add(out, connects ? "; connect-src https: http:" : "");
}

static void fill_frame(Buffer *out, const char *title, const char *game) {
    for (const char *at = page_frame; *at;) {
        if (scan_text(&at, "@POLICY@"))
            add_policy(out, !game[0]);
        else if (scan_text(&at, "@TITLE@"))
            text_add_html(out, title);
        else if (scan_text(&at, "@STYLE@"))
            buffer_add(out, page_style);
        else if (scan_text(&at, "@SCRIPT@"))
            buffer_add(out, page_script);
        else if (scan_text(&at, "@GAME@"))
            text_add_html(out, game);
        else
            buffer_add_char(out, *at++);
    }
}

void page_write_replay(Buffer *out, const StoredMatch *match, const Review *review) {
    const Header *header = &match->copy.log.header;
    const char *title =
        formatted("Grasshopper: %s v %s", header->players[WHITE], header->players[BLACK]);
    Detail detail = {game_entries(&match->game), MAX_PLIES};
    size_t start = out->length;
    do {
        AUTO(Buffer) game = {0};
        json_print(&game, page_data_game(match, review, detail));
        buffer_truncate(out, start);
        fill_frame(out, title, buffer_text(&game));
    } while (out->length - start > MAX_REPLAY_BYTES && detail_shrink(&detail));
}

void page_write_event(Buffer *out, const char *name, cJSON *table) {
    cJSON *root = cJSON_CreateObject();
    AUTO(Buffer) data = {0};
    json_set(root, "table", table);
    json_print(&data, root);
    fill_frame(out, formatted("Grasshopper: %s", name), buffer_text(&data));
}

void page_write_for_links(Buffer *out) {
    fill_frame(out, "Grasshopper", "");
}
