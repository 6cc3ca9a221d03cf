#include "store/match/index_line.h"

#include "core/base/scan.h"

bool index_line_find(const char **next, const char *name, IndexLine *line) {
    while (**next && strncmp(*next, name, strlen(name)) < 0) {
        *next += strcspn(*next, "\n");
        *next += **next == '\n';
    }
    const char **at = &line->note;
    *at = *next;
    return scan_text(at, name) && scan_text(at, " ") &&
           scan_hex(at, line->id.text, sizeof line->id.text) && scan_text(at, " ") &&
           scan_until(at, " \n", line->stamps, sizeof line->stamps) && scan_text(at, " ") &&
           scan_field(at, TIME_MAX, " ", &line->from) &&
           scan_field(at, TIME_MAX, " ", &line->until);
}

void index_line_add(Buffer *out, const char *name, const IndexLine *line) {
    buffer_printf(out, "%s %s %s %lld %lld %.*s\n", name, line->id.text, line->stamps,
                  (long long)line->from, (long long)line->until, (int)strcspn(line->note, "\n"),
                  line->note);
}
