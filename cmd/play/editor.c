#include "cmd/play/editor.h"

#include <histedit.h>
#include <locale.h>
#include <unistd.h>
#include <utf8proc.h>

#include "cmd/play/paste.h"
#include "core/base/scan.h"
#include "core/text/columns.h"
#include "core/text/text.h"
#include "store/file.h"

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
