#include "cmd/play/reader.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>
#include <utf8proc.h>

#include "cmd/play/paste.h"
#include "cmd/sync/inbox.h"
#include "core/base/scan.h"
#include "core/text/columns.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/file.h"

enum { CONTROL_D = 4 };

static volatile sig_atomic_t was_interrupted;

static void note_interrupt(int number) {
    if (number == SIGINT)
        was_interrupted = 1;
}

void keys_catch_interrupt(void) {
    was_interrupted = 0;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
              NULL);
}

const char *keys_text(const Keys *keys) {
    return buffer_text(&keys->bytes) + keys->used;
}

bool keys_are_open(const Keys *keys) {
    return !keys->has_ended && !keys->is_interrupted && !keys->has_overflowed;
}

/* `last_null` stands for a null byte that ends what is read. */
static bool read_more(Keys *keys, int wait, char last_null) {
    char chunk[16384];
    if (keys->used == keys->bytes.length) {
        buffer_truncate(&keys->bytes, 0);
        keys->used = 0;
    }
    if (!keys_are_open(keys))
        return false;
    int ready = was_interrupted ? 0 : poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, wait);
    keys->is_interrupted = was_interrupted;
    if (keys->is_interrupted || ready == 0 || (ready < 0 && errno == EINTR))
        return false;
    ssize_t length = read(STDIN_FILENO, chunk, sizeof chunk);
    if (length > 0 && chunk[length - 1] == '\0')
        chunk[length - 1] = last_null;
    for (ssize_t i = 0; i < length; i++)
        if (chunk[i] == '\0') /* which would hide all after it */
            chunk[i] = '?';
    if (length > 0)
        buffer_add_bytes(&keys->bytes, chunk, (size_t)length);
    keys->has_overflowed = keys->bytes.length - keys->used > MAX_INPUT_BYTES;
    keys->has_ended = length <= 0;
    return !keys->has_ended;
}

bool keys_read(Keys *keys, int wait) {
    return read_more(keys, wait, '?');
}

void keys_read_typed_ahead(Keys *keys) {
    if (read_more(keys, 0, CONTROL_D))
        keys_gather(keys, WAIT_A_MOMENT);
}

void keys_gather(Keys *keys, int wait) {
    while (keys_read(keys, wait))
        continue;
}

#define MARK_PASTES "\033[?2004h"
#define STOP_MARKING "\033[?2004l"
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

enum { HISTORY_LINES = 200, LONGEST_KEY = 3 /* bytes */ };

struct Editor {
    EditLine *line;
    HistoryW *history;
    Keys *keys;
    Completer *complete;
    void *context;
    const char *prompt;
    int width; /* to which a list of words is folded */
    Buffer paste;
    bool is_abandoned; /* Ctrl-C has ended a line that was begun */
};

static Editor *editor_of(EditLine *line) {
    void *editor = NULL;
    el_wget(line, EL_CLIENTDATA, &editor);
    return editor;
}

static char *give_prompt(EditLine *line) {
    return (char *)editor_of(line)->prompt;
}

static void add_wide(Buffer *out, const wchar_t *text, const wchar_t *end) {
    for (utf8proc_uint8_t bytes[4]; text < end && *text != L'\n'; text++)
        buffer_add_bytes(out, bytes, (size_t)utf8proc_encode_char((utf8proc_int32_t)*text, bytes));
}

/* Pastes */

/* A short line goes in as if typed, so it can be read before Enter plays it. */
static void take_marked_paste(Editor *editor) {
    Keys *keys = editor->keys;
    Buffer *paste = &editor->paste;
    keys->used += strlen(PASTE_START);
    while (!strstr(keys_text(keys), PASTE_END) && keys_read(keys, 5 * WAIT_FOR_REST))
        keys_gather(keys, WAIT_A_MOMENT);
    const char *text = keys_text(keys), *end = strstr(text, PASTE_END);
    buffer_add_bytes(paste, text, end ? (size_t)(end - text) : strlen(text));
    keys->used += end ? (size_t)(end - text) + strlen(PASTE_END) : strlen(text);
    text = buffer_text(paste) + strspn(buffer_text(paste), " \r\n");
    end = text + strcspn(text, "\r\n");
    if (end[strspn(end, " \r\n")] || paste->length > MAX_LINE_BYTES || paste_has_marks(text)) {
        keys->used += strspn(keys_text(keys), "\r\n");
        return;
    }
    Buffer typed = {0};
    text_add_tidy(&typed, text);
    buffer_add(&typed, keys_text(keys));
    buffer_release(&keys->bytes);
    buffer_release(paste);
    keys->bytes = typed;
    keys->used = 0;
}

/* After Ctrl-Z, the shell has had the terminal. */
static void take_terminal_back(EditLine *line) {
    el_set(line, EL_PREP_TERM, 0);
    el_set(line, EL_PREP_TERM, 1);
    (void)stream_write(STDOUT_FILENO, "\r" MARK_PASTES, strlen("\r" MARK_PASTES));
    el_set(line, EL_REFRESH);
}

/* All of a paste is read here, while the terminal is raw: later it would cut long lines. */
static bool wait_for_key(Editor *editor) {
    Keys *keys = editor->keys;
    if (keys_text(keys)[0])
        return true;
    while (!keys_read(keys, WAIT_FOREVER)) {
        if (!keys_are_open(keys))
            return false;
        take_terminal_back(editor->line);
    }
    const char *text = keys_text(keys);
    bool is_one_key = strlen(text) <= LONGEST_KEY && !strpbrk(text + 1, "\r\n") &&
                      (text[0] != '\033' || strpbrk(text, "ABCD")) && text_next(&text) > 0;
    if (!is_one_key)
        keys_gather(keys, WAIT_A_MOMENT);
    return true;
}

/* libedit would put the end of a key that it does not know into the line. Returns whether it was
 * one. */
static bool skip_unknown_key(Keys *keys) {
    const char *text = keys_text(keys);
    if (!scan_text(&text, "\033["))
        return false;
    size_t length = strspn(text, ASCII_DIGITS ";");
    length += text[length] != '\0';
    const char *key = formatted("%.*s", (int)length, text);
    bool is_known = is_among(key, "a b c d h f 1~ 3~ 4~ 1;5c 1;5d");
    keys->used += is_known ? 0 : strlen("\033[") + length;
    return !is_known;
}

static int give_key(EditLine *line, wchar_t *key) {
    Editor *editor = editor_of(line);
    Keys *keys = editor->keys;
    while (editor->paste.length == 0 && wait_for_key(editor)) {
        const char *text = keys_text(keys), *rest = text;
        if (strncmp(text, PASTE_START, strlen(PASTE_START)) == 0) {
            take_marked_paste(editor);
            continue;
        }
        if (skip_unknown_key(keys))
            continue;
        int32_t character = text_next(&rest);
        keys->used += (size_t)(rest - text);
        *key = character < 0 ? 0xFFFD : (wchar_t)character;
        return 1;
    }
    editor->is_abandoned =
        keys->is_interrupted && el_wline(line)->lastchar > el_wline(line)->buffer;
    *key = L'\n';
    return editor->paste.length > 0;
}

/* Completion */

/* Keeps the words that begin with `start`, and returns how many bytes they have in common. */
static size_t narrow_down(Names *words, const char *start) {
    size_t common = 0;
    for (size_t i = words->count; i-- > 0;)
        if (strncmp(words->items[i], start, strlen(start)) != 0) {
            free(words->items[i]);
            array_remove(words->items, &words->count, i, sizeof *words->items);
        }
    for (bool same = words->count > 0; same; common += same)
        for (size_t i = 0; same && i < words->count; i++)
            same = words->items[i][common] && words->items[i][common] == words->items[0][common];
    return words->count > 0 ? text_prefix(words->items[0], common) : 0;
}

static void list_words(const Names *words, int width) {
    AUTO(Buffer) all = {0}, lines = {0};
    for (size_t i = 0; i < words->count; i++)
        buffer_printf(&all, "%s ", words->items[i]);
    buffer_add_char(&lines, '\n');
    text_add_wrapped(&lines, "  ", buffer_text(&all), width);
    (void)stream_write(STDOUT_FILENO, lines.data, lines.length); /* it is only a help */
}

static unsigned char complete_word(EditLine *line, int key) {
    (void)key;
    Editor *editor = editor_of(line);
    const LineInfoW *info = el_wline(line);
    const wchar_t *start = info->cursor;
    AUTO(Buffer) before = {0}, word = {0};
    AUTO(Names) words = {0};
    while (start > info->buffer && start[-1] != L' ')
        start--;
    add_wide(&before, info->buffer, start);
    add_wide(&word, start, info->cursor);
    if (!keys_text(editor->keys)[0]) /* else the tab is part of a paste */
        editor->complete(editor->context, buffer_text(&before), &words);
    size_t common = narrow_down(&words, buffer_text(&word));
    unsigned char result = words.count > 0 ? CC_REDISPLAY : CC_ERROR;
    if (words.count == 1 || common > word.length)
        el_insertstr(line, formatted("%.*s%s", (int)(common - word.length),
                                     words.items[0] + word.length, words.count == 1 ? " " : ""));
    else if (words.count > 1)
        list_words(&words, editor->width);
    result = words.count == 1 || common > word.length ? CC_REFRESH : result;
    return result;
}

/* The editor */

static bool bind_keys(EditLine *line) {
    static const char *const bindings[][2] = {
        {"^I", "complete"},
        {"^W", "ed-delete-prev-word"},
        {"\\e[1~", "ed-move-to-beg"},
        {"\\e[4~", "ed-move-to-end"},
        {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1;5C", "em-next-word"},
        {"\\e[1;5D", "ed-prev-word"},
        {"\\ex", "ed-unassigned"},
    };
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL) != 0)
            return false;
    return true;
}

static bool set_up(Editor *editor) {
    HistEventW event;
    EditLine *line = editor->line = el_init("grasshopper", stdin, stdout, stderr);
    editor->history = history_winit();
    if (!line || !editor->history)
        return false;
    return history_w(editor->history, &event, H_SETSIZE, HISTORY_LINES) >= 0 &&
           el_wset(line, EL_CLIENTDATA, editor) == 0 && el_set(line, EL_EDITOR, "emacs") == 0 &&
           el_wset(line, EL_HIST, history_w, editor->history) == 0 &&
           el_set(line, EL_PROMPT, give_prompt) == 0 && el_set(line, EL_SIGNAL, 1) == 0 &&
           el_wset(line, EL_GETCFN, give_key) == 0 &&
           el_wset(line, EL_ADDFN, L"complete", L"Complete a word", complete_word) == 0 &&
           bind_keys(line);
}

/* libedit drops what its locale has no letter for. All else runs in the locale "C". */
static void use_utf8(void) {
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
}

Editor *editor_open(Keys *keys, int width, Completer *complete, void *context) {
    Editor *editor = xmalloc(sizeof *editor);
    *editor = (Editor){.keys = keys, .width = width, .complete = complete, .context = context};
    use_utf8();
    bool ok = set_up(editor);
    setlocale(LC_CTYPE, "C");
    if (!ok)
        editor_close(editor);
    return ok ? editor : NULL;
}

void editor_close(Editor *editor) {
    if (editor && editor->line)
        el_end(editor->line);
    if (editor && editor->history)
        history_wend(editor->history);
    free(editor);
}

/* Ctrl-C gives up a line that has been begun, and asks again. */
static const wchar_t *get_line(Editor *editor, int *count) {
    for (;;) {
        editor->is_abandoned = false;
        el_set(editor->line, EL_PREP_TERM, 1); /* before the prompt invites a key */
        keys_read_typed_ahead(editor->keys);
        const wchar_t *line = el_wgets(editor->line, count);
        if (!editor->is_abandoned)
            return line;
        (void)stream_write(STDOUT_FILENO, "\n", 1);
        editor->keys->is_interrupted = false;
        keys_catch_interrupt();
    }
}

bool editor_read(Editor *editor, const char *prompt, Buffer *text, bool *is_paste) {
    HistEventW event;
    int count = 0;
    use_utf8();
    editor->prompt = prompt;
    el_resize(editor->line);
    (void)stream_write(STDOUT_FILENO, MARK_PASTES, strlen(MARK_PASTES));
    const wchar_t *line = get_line(editor, &count);
    (void)stream_write(STDOUT_FILENO, STOP_MARKING, strlen(STOP_MARKING));
    bool has_line = line && count > 0 && line[count - 1] == L'\n';
    *is_paste = editor->paste.length > 0;
    if (*is_paste)
        buffer_add(text, buffer_text(&editor->paste));
    else if (has_line)
        add_wide(text, line, line + count);
    if (has_line && !*is_paste && count > 1)
        history_w(editor->history, &event, H_ENTER, line);
    buffer_release(&editor->paste);
    setlocale(LC_CTYPE, "C");
    return has_line;
}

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
