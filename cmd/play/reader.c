#include "cmd/play/reader.h"

#include <unistd.h>

#include "cmd/play/paste.h"
#include "core/base/scan.h"
#include "core/text/decode.h"

/* Nobody types the next line this soon. */
enum { WAIT_FOR_LINE = 200 };

void reader_open(Reader *reader, App *app, Completer *complete, void *context) {
    *reader = (Reader){app, .is_terminal = isatty(STDIN_FILENO), .is_at_start = true};
    if (reader->is_terminal && app_has_screen())
        reader->editor = editor_open(&reader->keys, style_width(app->style), complete, context);
}

void reader_close(Reader *reader) {
    editor_close(reader->editor);
    buffer_release(&reader->keys.bytes);
}

static void take(Keys *keys, size_t length, Buffer *text) {
    buffer_add_bytes(text, keys_text(keys), length);
    keys->used += length;
}

static void take_line(Keys *keys, Buffer *text) {
    take(keys, strcspn(keys_text(keys), "\n"), text);
    keys->used += keys_text(keys)[0] == '\n';
}

/* False where there is no more. */
static bool wait_for_line(Reader *reader, const char *prompt) {
    Keys *keys = &reader->keys;
    buffer_add(&reader->app->out, prompt);
    app_flush(reader->app);
    for (size_t seen = 0; !strchr(keys_text(keys) + seen, '\n') && keys_are_open(keys);) {
        seen = keys->bytes.length - keys->used;
        if (keys_read(keys, WAIT_FOREVER))
            reader->searched = 0;
    }
    if (!reader->is_terminal || !keys_text(keys)[0])
        buffer_add_char(&reader->app->out, '\n');
    return keys_text(keys)[0] && !keys->is_interrupted;
}

static Reading read_line(Reader *reader, const char *prompt, Buffer *text) {
    bool is_paste = false;
    if (!reader->editor) {
        bool has_line = wait_for_line(reader, prompt);
        take_line(&reader->keys, text);
        return has_line ? READ_LINE : READ_END;
    }
    app_flush(reader->app);
    if (editor_read(reader->editor, prompt, text, &is_paste))
        return is_paste ? READ_PASTE : READ_LINE;
    buffer_add_char(&reader->app->out, '\n');
    return READ_END;
}

/* The line that has been read, and all that has come after it, with a terminal's line ends made
 * plain. */
static bool join_rest(const Keys *keys, const Buffer *line, Buffer *all) {
    buffer_truncate(all, 0);
    buffer_printf(all, "%s\n%s", buffer_text(line), keys_text(keys));
    return text_decode(all, IGNORED);
}

/* For a terminal that does not mark pastes, or did not while a command ran. */
static bool take_unmarked_paste(Keys *keys, Buffer *text) {
    Buffer all = {0};
    keys_gather(keys, line_kind(buffer_text(text)) == LINE_TEXT ? WAIT_FOR_LINE : 0);
    while (join_rest(keys, text, &all) && paste_is_unfinished(all.data) &&
           keys_read(keys, WAIT_FOR_REST))
        keys_gather(keys, WAIT_FOR_LINE);
    bool is_paste = paste_length_on_terminal(buffer_text(&all)) > 0;
    buffer_release(is_paste ? text : &all);
    if (is_paste) {
        *text = all;
        keys->used = keys->bytes.length;
    }
    return is_paste;
}

static Reading read_from_pipe(Reader *reader, const char *prompt, Buffer *text) {
    Keys *keys = &reader->keys;
    if (!wait_for_line(reader, prompt))
        return READ_END;
    if (reader->searched < keys->bytes.length) {
        keys_gather(keys, WAIT_A_MOMENT);
        while (paste_goes_on_in_pipe(keys_text(keys)) && keys_read(keys, WAIT_FOREVER))
            keys_gather(keys, WAIT_A_MOMENT);
        reader->searched = paste_has_marks(keys_text(keys)) ? 0 : keys->bytes.length;
    }
    if (keys->has_overflowed)
        return READ_TOO_MUCH;
    size_t blanks = strspn(keys_text(keys), " \r\n");
    if (reader->is_at_start && !reader->searched &&
        line_kind(keys_text(keys) + blanks) == LINE_TEXT)
        keys->used += blanks; /* which would start a game against the computer */
    reader->is_at_start = false;
    size_t length = reader->searched ? 0 : paste_length_in_pipe(keys_text(keys));
    if (length > 0)
        take(keys, length, text);
    else
        take_line(keys, text);
    return length > 0 ? READ_PASTE : READ_LINE;
}

static void trim(Buffer *text) {
    size_t start = strspn(buffer_text(text), " \t");
    if (start > 0)
        memmove(text->data, text->data + start, text->length - start);
    size_t length = text->length - start;
    while (length > 0 && strchr(" \t\r", text->data[length - 1]))
        length--;
    buffer_truncate(text, length);
}

Reading reader_next(Reader *reader, const char *prompt, Buffer *text) {
    buffer_release(text);
    keys_catch_interrupt();
    Reading reading = (reader->is_terminal ? read_line : read_from_pipe)(reader, prompt, text);
    if (reading == READ_LINE && reader->is_terminal && take_unmarked_paste(&reader->keys, text))
        reading = READ_PASTE;
    if (reader->keys.has_overflowed)
        return READ_TOO_MUCH;
    if (reading == READ_LINE)
        trim(text);
    else if (reading == READ_PASTE && reader->is_terminal)
        (void)text_decode(text, IGNORED); /* for its line ends */
    return reading;
}

bool reader_drop_typed(Reader *reader) {
    Keys *keys = &reader->keys;
    if (!reader->is_terminal)
        return false;
    keys_catch_interrupt();
    keys_gather(keys, 0);
    const char *text = keys_text(keys) + strspn(keys_text(keys), " \r\n");
    if (!text[0] || paste_has_marks(text) || scan_text(&text, "quit"))
        return false;
    keys->used = keys->bytes.length;
    return true;
}

bool reader_ask(Reader *reader, const char *question, Buffer *answer) {
    buffer_release(answer);
    keys_catch_interrupt();
    bool is_line = read_line(reader, question, answer) == READ_LINE;
    trim(answer);
    if (reader->is_terminal)
        keys_gather(&reader->keys, WAIT_A_MOMENT);
    return is_line && !(reader->is_terminal && paste_has_marks(keys_text(&reader->keys)));
}
