#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cmd/cli/pick.h"
#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/page.h"
#include "cmd/view/picture.h"
#include "core/base/scan.h"
#include "core/record/record.h"

typedef enum { RECORD, SVG, PNG, HTML } Format;

static const char *const format_names[] = {"record", "svg", "png", "html"};

/* Without --format, the file's name says. */
static bool choose_format(App *app, const char *path, Format *format) {
    const char *named = args_value(&app->args, OPT_FORMAT),
               *suffix = path ? strrchr(path, '.') : NULL;
    int found = find_word(named    ? named
                          : suffix ? suffix + 1
                                   : "",
                          format_names, COUNT_OF(format_names));
    *format = found < 0 ? RECORD : (Format)found;
    if (named && found < 0)
        return command_misused(app, "export", "the formats are record, svg, png and html");
    if (args_has(&app->args, OPT_REVIEW) && *format != HTML)
        return command_misused(app, "export", "--review goes with --format html");
    if (*format == PNG && !path && (app->json || isatty(STDOUT_FILENO)))
        return command_misused(app, "export", "a PNG is not text, so name a file for it with -o");
    return true;
}

static bool render(App *app, Format format, Buffer *out) {
    const StoredMatch *file = &app->file;
    bool reviewed = args_has(&app->args, OPT_REVIEW);
    Review review;
    if ((reviewed && !think_check_allowed(app)) || !pick_ply(app) ||
        (reviewed && !think_review(app, &review)))
        return false;
    if (format == RECORD)
        record_write(out, &file->copy.log, &file->copy.game);
    else if (format == HTML)
        page_write(out, file, reviewed ? &review : NULL);
    else
        picture_draw(out, format == PNG ? PICTURE_PNG : PICTURE_SVG, &file->copy.log.header,
                     &file->copy.game);
    return buffer_check(out, &app->error);
}

/* In place, since the user may have named a link, a pipe or a device. */
static bool write_file(const char *path, const Buffer *contents, Error *error) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, SHARED_FILE);
    bool ok = (fd >= 0 && stream_write(fd, contents->data, contents->length)) ||
              FAIL_ERRNO(error, "write", path);
    return fd < 0 ? false : close(fd) == 0 ? ok : FAIL_ERRNO(error, "write", path);
}

bool cmd_export(App *app) {
    const char *path = args_value(&app->args, OPT_OUTPUT);
    Buffer contents = {0};
    Format format;
    path = path && strcmp(path, "-") == 0 ? NULL : path;
    bool ok = choose_format(app, path, &format) &&
              pick_match(app, args_shift(&app->args), stored_is_live) &&
              render(app, format, &contents) && (!path || write_file(path, &contents, &app->error));
    app_reply(app, cJSON_CreateObject());
    if (ok) {
        json_set_text(app->reply, "match", app->file.name);
        json_set_text(app->reply, "format", format_names[format]);
        json_set_text(app->reply, "text", path ? NULL : contents.data);
        buffer_add_bytes(&app->out, contents.data, path ? 0 : contents.length);
    }
    buffer_release(&contents);
    return ok;
}
