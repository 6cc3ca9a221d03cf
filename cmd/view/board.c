#include "cmd/view/board.h"

#include "cmd/view/words.h"
#include "core/text/columns.h"
#include "core/text/text.h"

/* In colour the board brings its own background, so it looks the same on any terminal. */
#define FELT "48;5;65"
static const char *const point_inks[2] = {"38;5;108;" FELT, "38;5;22;" FELT};
static const char *const checker_inks[2] = {"1;38;5;16;48;5;231", "1;38;5;231;48;5;16"};
static const char *const checkers[2][2] = {{"(w)", "[W]"}, {"(b)", "[B]"}}; /* by side, wall */

enum { HALF = 12, POINT_ROWS = 3, NAME_COLUMNS = 22, NARROW_NAME_COLUMNS = 12 };

typedef struct {
    const char *top[3], *bottom[3]; /* left, middle, right */
    const char *across, *down, *left, *up, *right;
} Frame;

static const Frame ascii_frame = {{"+", "+", "+"}, {"+", "+", "+"}, "-", "|", "<-", "^", "->"};
static const Frame unicode_frame = {{"╭", "┬", "╮"}, {"╰", "┴", "╯"}, "─", "│", "←", "↑", "→"};

/* By half (top first), by parity of the point, by row from the edge. */
static const char *const line_points[2][2][POINT_ROWS] = {
    {{"\\./", " . ", " . "}, {"\\:/", " : ", " : "}},
    {{"/.\\", " . ", " . "}, {"/:\\", " : ", " : "}},
};
static const char *const solid_points[2][POINT_ROWS] = {{"▜█▛", "▝█▘", " ┃ "},
                                                        {"▟█▙", "▗█▖", " ┃ "}};

typedef struct {
    Buffer *out;
    Style style;
    const Frame *frame;
    const Position *position;
    Move last;
} Canvas;

static int point_at(bool top, int column) {
    return top ? HALF + 1 + column : HALF - column;
}

static void add_gap(const Canvas *canvas) {
    if (!canvas->style.narrow)
        style_add(canvas->out, canvas->style, FELT, " ");
}

static void add_cell(const Canvas *canvas, int point, int row) {
    Side owner = position_owner(canvas->position, point);
    bool wall = canvas->position->walls & point_bit(point), bottom = point <= HALF;
    bool solid = canvas->style.colour && canvas->style.unicode;
    int height = owner == NOBODY ? 0 : 1 + wall;
    const char *ink = point_inks[point % 2];
    const char *text = solid ? solid_points[bottom][row] : line_points[bottom][point % 2][row];
    if (row < height) {
        ink = checker_inks[owner];
        text = checkers[owner][wall];
    } else if (row == height && (point == canvas->last.from || point == canvas->last.to)) {
        ink = "1;38;5;226;" FELT;
        text = point == canvas->last.from ? " * " : bottom ? "vvv" : "^^^";
    }
    style_add(canvas->out, canvas->style, ink, text);
}

/* A row of POINT_ROWS is the empty middle of the board. */
static void add_row(const Canvas *canvas, bool top, int row) {
    buffer_printf(canvas->out, "%s ", row == POINT_ROWS ? canvas->frame->up : " ");
    for (int column = 0; column < HALF; column++) {
        if (column % QUADRANT_SIZE == 0) {
            buffer_repeat(canvas->out, canvas->frame->down, column ? 2 : 1);
            add_gap(canvas);
        }
        if (row == POINT_ROWS)
            style_add(canvas->out, canvas->style, FELT, "   ");
        else
            add_cell(canvas, point_at(top, column), row);
        add_gap(canvas);
    }
    buffer_add(canvas->out, canvas->frame->down);
    if (row == 0 && !canvas->style.narrow)
        buffer_printf(canvas->out, top ? " %s off" : " %s bar",
                      top ? canvas->frame->right : canvas->frame->left);
    buffer_add_char(canvas->out, '\n');
}

static void add_edge(const Canvas *canvas, const char *const corners[3]) {
    int width = canvas->style.narrow ? 3 * QUADRANT_SIZE : 4 * QUADRANT_SIZE + 1;
    buffer_printf(canvas->out, "  %s", corners[0]);
    buffer_repeat(canvas->out, canvas->frame->across, width);
    buffer_repeat(canvas->out, corners[1], 2);
    buffer_repeat(canvas->out, canvas->frame->across, width);
    buffer_printf(canvas->out, "%s\n", corners[2]);
}

static void add_numbers(const Canvas *canvas, bool top) {
    int gap = !canvas->style.narrow;
    for (int column = 0; column < HALF; column++) {
        int before = column == 0 ? 3 + gap : column == QUADRANT_SIZE ? 3 + 2 * gap : 1 + gap;
        buffer_printf(canvas->out, "%*s%2d", before, "", point_at(top, column));
    }
    buffer_add_char(canvas->out, '\n');
}

Move board_last_move(const Game *game) {
    const Ply *last = game_last_played(game);
    return last ? last->move : MOVE_PASS;
}

void board_draw(Buffer *out, Style style, const Position *position, Move last) {
    const Canvas canvas = {out, style, style.unicode ? &unicode_frame : &ascii_frame, position,
                           last};
    add_numbers(&canvas, true);
    add_edge(&canvas, canvas.frame->top);
    for (int row = 0; row <= POINT_ROWS; row++)
        add_row(&canvas, true, row);
    for (int row = POINT_ROWS - 1; row >= 0; row--)
        add_row(&canvas, false, row);
    add_edge(&canvas, canvas.frame->bottom);
    add_numbers(&canvas, false);
}

void board_draw_row(Buffer *out, Style style, const Position *position) {
    const char *bar = (style.unicode ? unicode_frame : ascii_frame).down;
    for (int point = 1; point <= POINT_COUNT; point++) {
        Side owner = position_owner(position, point);
        bool wall = position->walls & point_bit(point);
        if (point == HALF + 1 && style_width(style) < PAGE_WIDTH)
            buffer_printf(out, "%s\n", bar);
        if (point % QUADRANT_SIZE == 1)
            buffer_add(out, bar);
        if (owner == NOBODY)
            buffer_printf(out, "%2d ", point);
        else
            style_add(out, style, checker_inks[owner], checkers[owner][wall]);
    }
    buffer_printf(out, "%s\n", bar);
}

void board_draw_emoji(Buffer *out, const Position *position) {
    static const char *const shapes[2][3] = {{"⚪", "⚫", "➖"}, {"⬜", "⬛", "➖"}};
    for (int point = 1; point <= POINT_COUNT; point++) {
        bool wall = position->walls & point_bit(point);
        buffer_add(out, shapes[wall][position_owner(position, point)]);
        if (point % QUADRANT_SIZE == 0)
            buffer_printf(out, " %d-%d\n", point - QUADRANT_SIZE + 1, point);
    }
    if (position->walls)
        buffer_add(out, "A square is a wall.\n");
}

static void add_score(Buffer *out, Style style, const Game *game, Side side) {
    const Position *position = game_position(game);
    buffer_printf(out, "  bar %2d  score ", position->bar[side]);
    if (position->last_scorer != side) {
        buffer_printf(out, " %d\n", position->score[side]);
        return;
    }
    style_add(out, style, INK_HIGHLIGHT, formatted("[%d]", position->score[side]));
    if (!game_is_over(game))
        buffer_add(out,
                   style.narrow ? "\n      wins with the next point" : " wins with the next point");
    buffer_add_char(out, '\n');
}

void board_add_scores(Buffer *out, Style style, const Header *header, const Game *game) {
    int white = text_width(header->players[WHITE]), black = text_width(header->players[BLACK]);
    int width = white > black ? white : black;
    int limit = style.narrow ? NARROW_NAME_COLUMNS : NAME_COLUMNS;
    FOR_EACH_SIDE (side) {
        buffer_add(out, "  ");
        style_add(out, style, checker_inks[side], checkers[side][false]);
        buffer_add_char(out, ' ');
        text_add_column(out, header->players[side], width < limit ? width : limit);
        add_score(out, style, game, side);
    }
    text_add_wrapped(out, "  ", words_context(header, game), style_width(style));
}

typedef struct {
    char text[40];
} Group;

/* "  3/  7 8 [9] 10", where the brackets mark a move that builds a wall. */
static Group group_text(const Position *position, int from, Points targets) {
    Group group = {"bar/"};
    if (from != BAR)
        snprintf(group.text, sizeof group.text, "%3d/", from);
    for (; targets; targets &= targets - 1) {
        int to = first_point(targets);
        size_t used = strlen(group.text), room = sizeof group.text - used;
        if (to == OFF)
            snprintf(group.text + used, room, " off");
        else
            snprintf(group.text + used, room,
                     position_owner(position, to) == NOBODY ? " %d" : " [%d]", to);
    }
    return group;
}

void board_add_moves(Buffer *out, Style style, const Position *position) {
    enum { GROUP_WIDTH = 26 };
    int columns = style_width(style) < 2 * GROUP_WIDTH ? 1 : style_width(style) / GROUP_WIDTH;
    int count = 0, padding = 0;
    bool builds = false;
    for (int from = BAR; from <= POINT_COUNT; from++) {
        Points targets = position_targets(position, position->turn, from);
        if (!targets)
            continue;
        Group group = group_text(position, from, targets);
        buffer_repeat(out, " ", count % columns ? padding : 2);
        buffer_printf(out, "%s%s", group.text, ++count % columns ? "" : "\n");
        padding = GROUP_WIDTH - (int)strlen(group.text);
        builds |= (targets & position->held[position->turn]) != 0;
    }
    buffer_add(out, count == 0 ? "  pass\n" : count % columns ? "\n" : "");
    if (builds)
        buffer_add(out, "  [ ] builds a wall\n");
}
