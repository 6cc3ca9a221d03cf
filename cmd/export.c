#include <unistd.h>

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/page.h"
#include "cmd/view/picture.h"
#include "core/base/scan.h"
#include "core/record/record.h"
#include "store/user_file.h"

typedef enum { RECORD, SVG, PNG, HTML } Format;

static const char *const format_names[] = {"record", "svg", "png", "html"};

/* A record may be called anything, except what other programs would open as something else. */
#define OTHER_FORMATS                                                                              \
    "gif jpg jpeg webp avif heic bmp tif tiff ico apng svgz pdf ps eps mp4 webm doc docx odt rtf " \
    "xls xlsx ods csv json xml zip gz"

static bool format_of_name(App *app, const char *path, Format *format) {
    const char *suffix = path && strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
    *format = is_among(suffix, "svg")        ? SVG
              : is_among(suffix, "png")      ? PNG
              : is_among(suffix, "html htm") ? HTML
                                             : RECORD;
    if (!is_among(suffix, OTHER_FORMATS))
        return true;
    error_set(&app->error, ERR_USAGE, "a .%s file cannot be written", suffix);
    return FAIL_HINT(&app->error, "end the name in .png, .svg, .html, or .txt for a record");
}

static bool format_of_option(App *app, const char *name, Format *format) {
    int found = find_keyword(name, format_names, COUNT_OF(format_names));
    *format = (Format)found;
    return found >= 0 || app_misused(app, "the formats are record, svg, png and html");
}

static bool choose_format(App *app, const char *path, Format *format) {
    const char *named = args_value(&app->args, OPT_FORMAT);
    if (!(named ? format_of_option(app, named, format) : format_of_name(app, path, format)))
        return false;
    if (args_has(&app->args, OPT_REVIEW) && *format != HTML)
        return app_misused(app, "--review goes with --format html");
    if (*format == PNG && !path && (app->json || isatty(STDOUT_FILENO)))
        return app_misused(app, "a PNG is not text, so name a file for it with -o");
    return true;
}

static bool render(App *app, StoredMatch *match, Format format, Buffer *out) {
    bool reviewed = args_has(&app->args, OPT_REVIEW);
    Review review;
    if ((reviewed && !think_check_allowed(app, match)) || !pick_ply(app, match))
        return false;
    if (reviewed && !think_review(app, &match->game, &review))
        return false;
    if (format == RECORD)
        record_write(out, &match->copy.log, &match->game);
    else if (format == HTML)
        page_write_replay(out, match, reviewed ? &review : NULL);
    else
        picture_draw(out, format == PNG ? PICTURE_PNG : PICTURE_SVG, &match->copy.log.header,
                     &match->game);
    return true;
}

static bool export(App *app, StoredMatch *match, Format format, const char *path) {
    AUTO(Buffer) contents = {0};
    bool ok = render(app, match, format, &contents) &&
              (!path || output_write(path, &contents, SHARED_FILE, &app->error));
    if (ok) {
        app_reply(app, cJSON_CreateObject());
        json_set_text(app->reply, "match", match->name);
        json_set_text(app->reply, "format", format_names[format]);
        json_set_text(app->reply, "text", path ? NULL : contents.data);
        buffer_add_bytes(&app->out, contents.data, path ? 0 : contents.length);
    }
    return ok;
}

bool cmd_export(App *app) {
    const char *path = args_value(&app->args, OPT_OUTPUT);
    AUTO(StoredMatch) match = {0};
    Format format;
    path = path && strcmp(path, "-") == 0 ? NULL : path;
    if (!choose_format(app, path, &format))
        return false;
    return pick_match(app, args_shift(&app->args), stored_is_live, &match) &&
           export(app, &match, format, path);
}
