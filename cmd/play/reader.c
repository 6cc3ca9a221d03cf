/* There are three layers here: `keys` holds the bytes that have come, the editor feeds them to
 * libedit and takes out what the terminal has marked as a paste, and reader_next finds the pastes
 * that nothing has marked. */
#include "cmd/play/reader.h"

#include <errno.h>
#include <glib.h>
#include <histedit.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "cmd/play/paste.h"
#include "cmd/sync/inbox.h"
#include "core/text/decode.h"
#include "core/text/text.h"

/* A terminal's "bracketed paste" mode. */
#define MARK_PASTES "\033[?2004h"
#define STOP_MARKING "\033[?2004l"
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

enum { HISTORY_LINES = 200, LONGEST_KEY = 3 /* bytes */, CONTROL_D = 4 };

/* In milliseconds. */
enum {
    WAIT_FOREVER = -1,
    WAIT_A_MOMENT = 50,
    WAIT_FOR_LINE = 200, /* nobody types the next line this soon */
    WAIT_FOR_REST = 1000,
};

static App *app;

/* The bytes that have come on standard input. */
static struct {
    Buffer bytes;
    const char *next; /* the first that has not been used yet */
    bool is_terminal;
    bool has_begun;      /* a line or paste has been taken from the pipe */
    bool has_no_paste;   /* those in hand have been searched for one */
    bool has_ended;      /* the input */
    bool has_overflowed; /* more has come at once than can be held, so it is cut somewhere */
    bool is_interrupted; /* by Ctrl-C; nothing is read until this is cleared */
} keys = {.next = ""};

static struct {
    EditLine *line; /* NULL where lines are read without editing */
    HistoryW *history;
    Completer *complete;
    void *context;
    const char *prompt;
    Buffer paste;
    bool is_abandoned; /* Ctrl-C has ended a line that was begun */
} editor;

/* Reading bytes */

static volatile sig_atomic_t was_interrupted;

static void note_interrupt(int number) {
    if (number == SIGINT)
        was_interrupted = 1;
}

/* SIGCONT is caught so that coming back from Ctrl-Z ends a wait too, and the line is redrawn. */
void reader_catch_interrupt(void) {
    struct sigaction action = {.sa_handler = note_interrupt};
    was_interrupted = 0;
    sigaction(SIGINT, &action, NULL);
    action.sa_flags = SA_RESTART;
    sigaction(SIGCONT, &action, NULL);
}

static bool more_may_come(void) {
    return !keys.has_ended && !keys.is_interrupted && !keys.has_overflowed;
}

/* Waits that long for more bytes, and returns whether any came. A null byte would hide all that
 * follows it, so it becomes a question mark, or `last_null` where it is the last byte. */
static bool read_chunk(int wait, char last_null) {
    char chunk[16384];
    if (!more_may_come())
        return false;
    int ready = was_interrupted ? 0 : poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, wait);
    keys.is_interrupted = was_interrupted;
    if (keys.is_interrupted || ready == 0 || (ready < 0 && errno == EINTR))
        return false;
    ssize_t length = read(STDIN_FILENO, chunk, sizeof chunk);
    keys.has_ended = length <= 0;
    if (keys.has_ended)
        return false;
    for (ssize_t i = 0; i < length; i++)
        if (!chunk[i])
            chunk[i] = (char)(i == length - 1 ? last_null : '?');

    size_t used = 0;
    if (*keys.next)
        used = (size_t)(keys.next - keys.bytes.data);
    else
        buffer_release(&keys.bytes);
    buffer_add_bytes(&keys.bytes, chunk, (size_t)length);
    keys.next = keys.bytes.data + used;
    keys.has_overflowed = keys.bytes.length - used > MAX_INPUT_BYTES;
    keys.has_no_paste = false;
    return true;
}

/* Reads on until nothing more comes for that long. */
static void gather(int wait) {
    while (read_chunk(wait, '?'))
        continue;
}

/* Waits that long for more bytes, and then reads all that follow them closely. */
static bool read_burst(int wait) {
    if (!read_chunk(wait, '?'))
        return false;
    gather(WAIT_A_MOMENT);
    return true;
}

static void take(size_t length, Buffer *text) {
    buffer_add_bytes(text, keys.next, length);
    keys.next += length;
}

static void take_line(Buffer *text) {
    take(strcspn(keys.next, "\n"), text);
    scan_text(&keys.next, "\n");
}

/* Giving keys to libedit */

/* If the terminal cannot be written to, the next output of a command will say so. */
static void write_to_terminal(const char *text) {
    (void)stream_write(STDOUT_FILENO, text, strlen(text));
}

/* A paste of one short line goes in as if typed, so that it can be read before Enter plays it. */
static void take_marked_paste(void) {
    while (!strstr(keys.next, PASTE_END) && read_burst(5 * WAIT_FOR_REST))
        continue;
    const char *end = strstr(keys.next, PASTE_END);
    take(end ? (size_t)(end - keys.next) : strlen(keys.next), &editor.paste);
    scan_text(&keys.next, PASTE_END);
    const char *text = editor.paste.data + strspn(editor.paste.data, " \r\n");
    end = text + strcspn(text, "\r\n");
    if (end[strspn(end, " \r\n")] || editor.paste.length > MAX_LINE_BYTES ||
        paste_has_marks(text)) {
        keys.next += strspn(keys.next, "\r\n");
        return;
    }
    Buffer typed = {0};
    text_add_tidy(&typed, text);
    buffer_add(&typed, keys.next);
    buffer_release(&editor.paste);
    buffer_release(&keys.bytes);
    keys.bytes = typed;
    keys.next = typed.data;
}

/* All of a paste is read here, while the terminal is raw: later it would cut long lines. */
static bool wait_for_key(void) {
    if (*keys.next)
        return true;
    while (!read_chunk(WAIT_FOREVER, '?')) {
        if (!more_may_come())
            return false;
        /* We are back from Ctrl-Z, so the shell has had the terminal. */
        el_set(editor.line, EL_PREP_TERM, 0);
        el_set(editor.line, EL_PREP_TERM, 1);
        write_to_terminal("\r" MARK_PASTES);
        el_set(editor.line, EL_REFRESH);
    }
    const char *text = keys.next;
    bool is_one_key = strlen(text) <= LONGEST_KEY && !strpbrk(text + 1, "\r\n") &&
                      (*text != '\033' || strpbrk(text, "ABCD")) && text_next(&text) > 0;
    if (!is_one_key)
        gather(WAIT_A_MOMENT);
    return true;
}

/* libedit would put the end of an escape sequence that it does not know into the line. Returns
 * whether one has been skipped. */
static bool skip_unknown_key(void) {
    const char *key = keys.next;
    if (!scan_text(&key, "\033["))
        return false;
    size_t length = strspn(key, ASCII_DIGITS ";");
    if (key[length])
        length++;
    if (is_among(formatted("%.*s", (int)length, key), "a b c d h f 1~ 3~ 4~ 1;5c 1;5d"))
        return false;
    keys.next = key + length;
    return true;
}

/* A marked paste ends the line, as Enter would. Returns 0 where there is no more input. */
static int give_key(EditLine *line, wchar_t *key) {
    while (!editor.paste.length && wait_for_key()) {
        if (scan_text(&keys.next, PASTE_START)) {
            take_marked_paste();
        } else if (!skip_unknown_key()) {
            int32_t character = text_next(&keys.next);
            *key = (wchar_t)(character < 0 ? 0xFFFD : character);
            return 1;
        }
    }
    editor.is_abandoned = keys.is_interrupted && el_wline(line)->lastchar > el_wline(line)->buffer;
    *key = '\n';
    return editor.paste.length > 0;
}

static char *give_prompt(EditLine *line) {
    (void)line;
    return (char *)editor.prompt;
}

/* Adds libedit's wide characters as UTF-8, up to `end` or the end of the line. */
static void add_wide(Buffer *out, const wchar_t *text, const wchar_t *end) {
    for (char bytes[6]; text < end && *text != '\n'; text++)
        buffer_add_bytes(out, bytes, (size_t)g_unichar_to_utf8((gunichar)*text, bytes));
}

/* Tab adds what all the words that fit have in common, and lists them where that is nothing. */
static unsigned char complete_word(EditLine *line, int key) {
    (void)key;
    AUTO(Buffer) typed = {0}, list = {0}, folded = {0};
    AUTO(Names) words = {0};
    if (*keys.next) /* the tab is part of a paste */
        return CC_ERROR;
    add_wide(&typed, el_wline(line)->buffer, el_wline(line)->cursor);
    const char *text = buffer_text(&typed), *space = strrchr(text, ' ');
    const char *start = space ? space + 1 : text, *first = NULL;
    editor.complete(editor.context, formatted("%.*s", (int)(start - text), text), &words);

    size_t count = 0, common = 0, known = strlen(start);
    FOR_EACH_NAME (word, &words) {
        if (strncmp(word, start, known) != 0)
            continue;
        if (++count == 1) {
            first = word;
            common = strlen(word);
        }
        while (strncmp(word, first, common) != 0)
            common--;
        buffer_printf(&list, "%s ", word);
    }
    if (!first)
        return CC_ERROR;
    common = text_prefix(first, common);
    if (count == 1 || common > known) {
        el_insertstr(
            line, formatted("%.*s%s", (int)(common - known), first + known, count == 1 ? " " : ""));
        return CC_REFRESH;
    }
    buffer_add(&folded, "\n");
    text_add_wrapped(&folded, "  ", list.data, style_width(app->style));
    write_to_terminal(folded.data);
    return CC_REDISPLAY;
}

/* The editor */

/* libedit drops what its locale has no letter for. All else runs in the locale "C". */
static void use_utf8(void) {
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
}

/* A setting that libedit refuses costs only that convenience, so the results are not checked. */
static void open_editor(void) {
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
    use_utf8();
    EditLine *line = editor.line = memory_check(el_init("grasshopper", stdin, stdout, stderr));
    editor.history = memory_check(history_winit());
    history_w(editor.history, &(HistEventW){0}, H_SETSIZE, HISTORY_LINES);
    el_set(line, EL_EDITOR, "emacs");
    el_wset(line, EL_HIST, history_w, editor.history);
    el_set(line, EL_PROMPT, give_prompt);
    el_set(line, EL_SIGNAL, 1);
    el_wset(line, EL_GETCFN, give_key);
    el_wset(line, EL_ADDFN, L"complete", L"Complete a word", complete_word);
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    setlocale(LC_CTYPE, "C");
}

/* Ctrl-C gives up a line that has been begun, and asks again. */
static const wchar_t *get_wide_line(int *count) {
    for (;;) {
        editor.is_abandoned = false;
        el_set(editor.line, EL_PREP_TERM, 1); /* raw before the prompt invites a key */
        /* A Ctrl-D that was typed before the terminal was raw has become a null byte. */
        if (read_chunk(0, CONTROL_D))
            gather(WAIT_A_MOMENT);
        const wchar_t *line = el_wgets(editor.line, count);
        if (!editor.is_abandoned)
            return line;
        write_to_terminal("\n");
        keys.is_interrupted = false;
        reader_catch_interrupt();
    }
}

static Reading edit_line(const char *prompt, Buffer *text) {
    int count = 0;
    Reading reading = READ_LINE;
    app_flush(app);
    use_utf8();
    editor.prompt = prompt;
    el_resize(editor.line);
    write_to_terminal(MARK_PASTES);
    const wchar_t *line = get_wide_line(&count);
    write_to_terminal(STOP_MARKING);
    editor.prompt = ""; /* the caller's string may not last */
    if (!line || count <= 0 || line[count - 1] != '\n') {
        app_print(app, "\n");
        reading = READ_END;
    } else if (editor.paste.length) {
        buffer_add(text, editor.paste.data);
        reading = READ_PASTE;
    } else if (count > 1) {
        add_wide(text, line, line + count);
        history_w(editor.history, &(HistEventW){0}, H_ENTER, line);
    }
    buffer_release(&editor.paste);
    setlocale(LC_CTYPE, "C");
    return reading;
}

/* Lines and pastes */

bool reader_open(App *owner, Completer *complete, void *context) {
    app = owner;
    editor.complete = complete;
    editor.context = context;
    keys.is_terminal = isatty(STDIN_FILENO);
    if (keys.is_terminal && app_has_screen())
        open_editor();
    return keys.is_terminal;
}

void reader_close(void) {
    if (editor.line) {
        el_end(editor.line);
        history_wend(editor.history);
    }
    buffer_release(&keys.bytes);
}

/* Prompts without the editor. Returns false where there is no more input. */
static bool wait_for_line(const char *prompt) {
    buffer_add(&app->out, prompt);
    app_flush(app);
    for (size_t seen = 0; !strchr(keys.next + seen, '\n') && more_may_come();) {
        seen += strlen(keys.next + seen);
        read_chunk(WAIT_FOREVER, '?');
    }
    if (!keys.is_terminal || !*keys.next) /* no Enter has been echoed */
        app_print(app, "\n");
    return *keys.next && !keys.is_interrupted;
}

static Reading read_line(const char *prompt, Buffer *text) {
    if (editor.line)
        return edit_line(prompt, text);
    bool has_line = wait_for_line(prompt);
    take_line(text);
    return has_line ? READ_LINE : READ_END;
}

/* Some terminals do not mark pastes, and none does while a command runs. So a line is the start of
 * a paste if it looks like one together with what follows it at once. */
static Reading read_from_terminal(const char *prompt, Buffer *text) {
    AUTO(Buffer) all = {0};
    Reading reading = read_line(prompt, text);
    if (reading == READ_PASTE)
        (void)text_decode(text, IGNORED); /* a terminal ends lines with CR */
    if (reading != READ_LINE)
        return reading;
    int wait = line_kind(buffer_text(text)) == LINE_TEXT ? WAIT_FOR_LINE : 0;
    do {
        gather(wait);
        wait = WAIT_FOR_LINE;
        buffer_release(&all);
        buffer_printf(&all, "%s\n%s", buffer_text(text), keys.next);
    } while (text_decode(&all, IGNORED) && paste_is_unfinished(all.data) &&
             read_chunk(WAIT_FOR_REST, '?'));
    if (!paste_length_on_terminal(buffer_text(&all)))
        return READ_LINE;
    buffer_release(text);
    buffer_add(text, all.data);
    keys.next = "";
    return READ_PASTE;
}

static Reading read_from_pipe(const char *prompt, Buffer *text) {
    if (!wait_for_line(prompt))
        return READ_END;
    if (!keys.has_no_paste) {
        gather(WAIT_A_MOMENT);
        while (paste_goes_on_in_pipe(keys.next) && read_burst(WAIT_FOREVER))
            continue;
        keys.has_no_paste = !paste_has_marks(keys.next);
    }
    if (keys.has_overflowed)
        return READ_TOO_MUCH;
    /* An empty line above the first paste would start a game against the computer. */
    const char *start = keys.next + strspn(keys.next, " \r\n");
    if (!keys.has_begun && !keys.has_no_paste && line_kind(start) == LINE_TEXT)
        keys.next = start;
    keys.has_begun = true;
    size_t length = keys.has_no_paste ? 0 : paste_length_in_pipe(keys.next);
    if (length) {
        take(length, text);
        return READ_PASTE;
    }
    take_line(text);
    return READ_LINE;
}

/* Returns the text, which is never NULL afterwards. */
static char *trim(Buffer *text) {
    buffer_add(text, "");
    buffer_truncate(text, strlen(g_strstrip(text->data)));
    return text->data;
}

Reading reader_next(const char *prompt, Buffer *text) {
    reader_catch_interrupt();
    Reading reading =
        keys.is_terminal ? read_from_terminal(prompt, text) : read_from_pipe(prompt, text);
    if (reading == READ_LINE)
        trim(text);
    return keys.has_overflowed ? READ_TOO_MUCH : reading;
}

const char *reader_ask(const char *question) {
    AUTO(Buffer) answer = {0};
    reader_catch_interrupt();
    Reading reading = read_line(question, &answer);
    if (keys.is_terminal) {
        gather(WAIT_A_MOMENT);
        if (paste_has_marks(keys.next))
            return NULL;
    }
    return reading == READ_LINE ? formatted("%s", trim(&answer)) : NULL;
}

bool reader_drop_typed(void) {
    if (!keys.is_terminal)
        return false;
    reader_catch_interrupt();
    gather(0);
    const char *text = keys.next + strspn(keys.next, " \r\n");
    if (!*text || paste_has_marks(text) || scan_text(&text, "quit"))
        return false;
    keys.next = "";
    return true;
}
