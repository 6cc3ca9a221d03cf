/* The engine's reasons, each as one sentence. */
#ifndef CMD_VIEW_WHY_WORDS_H
#define CMD_VIEW_WHY_WORDS_H

#include "core/base/buffer.h"
#include "core/engine/why.h"

/* What speaks for the line's first move: "It builds a wall at home, on 20." */
const char *why_words_good(const Position *position, const Line *line);

/* What speaks against it. This does not give the better move away. */
const char *why_words_bad(const Position *position, const Line *line, const Line *better);

/* The same, but where nothing speaks against it, what the better move would have done. */
const char *why_words_mistake(const Position *position, const Line *line, const Line *better);

/* "3/9 bar/4 9/15": its moves from the one at `first`, and at most `most` of them. */
const char *why_words_moves(const Line *line, int first, int most);

#endif
