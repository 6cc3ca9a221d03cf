/* Reading a line on a terminal with libedit: history, editing and completion. It also knows the
 * marks that a terminal puts around a paste. */
#ifndef CMD_PLAY_EDITOR_H
#define CMD_PLAY_EDITOR_H

#include "cmd/play/keys.h"
#include "core/base/names.h"
#include "core/base/sizes.h"

enum { MAX_LINE_BYTES = 2 * MAX_REMARK_BYTES };

typedef struct Editor Editor;

/* Adds the words that may follow `before`, which is the line up to the word at the cursor. */
typedef void Completer(void *context, const char *before, Names *words);

/* NULL where it cannot be set up. It reads through `keys`. */
Editor *editor_open(Keys *keys, int width, Completer *complete, void *context);
void editor_close(Editor *editor);

/* Adds a line without its end; or, setting `*is_paste`, a paste that is more than a short line.
 * False at Ctrl-C on an empty line, or the end of the input. */
bool editor_read(Editor *editor, const char *prompt, Buffer *text, bool *is_paste);

#endif
