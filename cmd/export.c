/* export: a match as a record, a picture or a page. */
#include <unistd.h>

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/page.h"
#include "cmd/view/picture.h"
#include "core/record/record.h"
#include "core/text/decode.h"
#include "store/backup/backup.h"

enum { RECORD, SVG, PNG, HTML };
static const char *const format_names[] = {"record", "svg", "png", "html"};

/* A record may be called anything, except what other programs would open as something else. */
#define OTHER_FORMATS                                                                              \
    "gif jpg jpeg webp avif heic bmp tif tiff ico apng svgz pdf ps eps mp4 webm doc docx odt rtf " \
    "xls xlsx ods csv json xml zip gz"

/* The format that --format names, or else that which the file's name suggests. */
static bool choose_format(App *app, const char *path, int *format) {
    const char *name = app_value(app, OPT_FORMAT);
    if (!name) {
        const char *suffix = path && strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
        if (is_among(suffix, OTHER_FORMATS))
            return app_refuse(app, ERR_USAGE, formatted("a .%s file cannot be written", suffix),
                              "end the name in .png, .svg, .html, or .txt for a record");
        name = is_among(suffix, "svg png")    ? suffix
               : is_among(suffix, "html htm") ? "html"
                                              : "record";
    }
    *format = find_keyword(name, format_names, COUNT_OF(format_names));
    return *format >= 0 || app_misused(app, "the formats are record, svg, png and html");
}

bool export_write(const char *path, const Buffer *contents, Error *error) {
    AUTO(Buffer) old = {0};
    if (file_read(path, MAX_BACKUP_BYTES, &old, IGNORED) && text_decode(&old, IGNORED) &&
        looks_like_backup(buffer_text(&old))) {
        error_set(error, ERR_NAME_TAKEN, "'%.700s' is a backup, and is not replaced", path);
        return FAIL_HINT(error, "choose another name");
    }
    return output_write(path, contents, SHARED_FILE, error);
}

bool cmd_export(App *app) {
    const char *path = app_value(app, OPT_OUTPUT);
    bool reviewed = app_has(app, OPT_REVIEW);
    int format;
    if (path && same_text(path, "-"))
        path = NULL;
    if (!choose_format(app, path, &format))
        return false;
    if (reviewed && format != HTML)
        return app_misused(app, "a review is a web page, so add -o FILE.html");
    if (app_has(app, OPT_REMARKS) && (format == SVG || format == PNG))
        return app_misused(app, "a picture has no remarks");
    if (format == PNG && !path && (app->json || isatty(STDOUT_FILENO)))
        return app_misused(app, "a PNG is not text, so name a file for it with -o");

    AUTO(StoredMatch) match = {0};
    Review review;
    if (!pick_match(app, app_shift(app), stored_is_live, &match) ||
        (reviewed && !think_check_allowed(app, &match)) || !pick_ply(app, &match) ||
        (reviewed && !think_review(app, &match.game, &review)))
        return false;

    AUTO(Buffer) contents = {0};
    if (format == RECORD)
        record_write(&contents, &match.copy.log, &match.game);
    else if (format == HTML)
        page_write_replay(&contents, &match, reviewed ? &review : NULL, app_has(app, OPT_REMARKS));
    else
        picture_draw(&contents, format == PNG ? PICTURE_PNG : PICTURE_SVG, stored_header(&match),
                     &match.game);
    if (!path)
        buffer_add_bytes(&app->out, contents.data, contents.length);
    else if (!export_write(path, &contents, &app->error))
        return false;
    json_set_text(app->reply, "match", match.name);
    json_set_text(app->reply, "format", format_names[format]);
    json_set_text(app->reply, "text", path ? NULL : contents.data);
    return true;
}
