#include "cmd/view/board.h"

/* In colour the board brings its own background, so it looks the same on any terminal. */
#define FELT "48;5;65"
#define MARK "1;38;5;226;" FELT /* for the last move */
static const char *const point_inks[2] = {"38;5;108;" FELT, "38;5;22;" FELT};
static const char *const checker_inks[2] = {"1;38;5;16;48;5;231", "1;38;5;231;48;5;16"};

/* By side, and then single or wall. */
static const char *const checkers[2][2] = {{"(w)", "[W]"}, {"(b)", "[B]"}};

enum {
    HALF = 12,
    POINT_ROWS = 3,
    NAME_COLUMNS = 22,
    NARROW_NAME_COLUMNS = 12,
    GROUP_COLUMNS = 26 /* for one checker's moves */
};

/* The lines above and below the points: wide or narrow, and then in ASCII or Unicode. */
static const struct {
    const char *top, *bottom;
} frames[2][2] = {
    {{"    13  14  15  16  17  18     19  20  21  22  23  24\n"
      "  +-------------------------++-------------------------+\n",
      "  +-------------------------++-------------------------+\n"
      "    12  11  10   9   8   7      6   5   4   3   2   1\n"},
     {"    13  14  15  16  17  18     19  20  21  22  23  24\n"
      "  ╭─────────────────────────┬┬─────────────────────────╮\n",
      "  ╰─────────────────────────┴┴─────────────────────────╯\n"
      "    12  11  10   9   8   7      6   5   4   3   2   1\n"}},
    {{"   13 14 15 16 17 18   19 20 21 22 23 24\n"
      "  +------------------++------------------+\n",
      "  +------------------++------------------+\n"
      "   12 11 10  9  8  7    6  5  4  3  2  1\n"},
     {"   13 14 15 16 17 18   19 20 21 22 23 24\n"
      "  ╭──────────────────┬┬──────────────────╮\n",
      "  ╰──────────────────┴┴──────────────────╯\n"
      "   12 11 10  9  8  7    6  5  4  3  2  1\n"}},
};

/* The rows of a point from its base, for the top half and then the bottom. Those made of lines
 * alternate, since they have no colour to tell neighbours apart. */
static const char *const line_points[2][2][POINT_ROWS] = {
    {{"\\./", " . ", " . "}, {"\\:/", " : ", " : "}},
    {{"/.\\", " . ", " . "}, {"/:\\", " : ", " : "}},
};
static const char *const solid_points[2][POINT_ROWS] = {{"▜█▛", "▝█▘", " ┃ "},
                                                        {"▟█▙", "▗█▖", " ┃ "}};

Move board_last_move(const Game *game) {
    const Ply *last = game_last_played(game);
    return last ? last->move : MOVE_PASS;
}

int board_height(const Position *position, int point) {
    if (position->walls & point_bit(point))
        return 2;
    return position_owner(position, point) != NOBODY;
}

static const char *checker_text(Style style, Side side, int height) {
    return style_inked(style, checker_inks[side], checkers[side][height - 1]);
}

/* Rows count from the point's base. Row POINT_ROWS is the empty middle of the board. */
static const char *cell_text(Style style, const Position *position, Move last, int point, int row) {
    int height = board_height(position, point);
    bool bottom = point <= HALF;
    if (row < height)
        return checker_text(style, position_owner(position, point), height);
    if (row == POINT_ROWS)
        return style_inked(style, FELT, "   ");
    if (row == height && point == last.from)
        return style_inked(style, MARK, " * ");
    if (row == height && point == last.to)
        return style_inked(style, MARK, bottom ? "vvv" : "^^^");
    return style_inked(style, point_inks[point % 2],
                       style.colour && style.unicode ? solid_points[bottom][row]
                                                     : line_points[bottom][point % 2][row]);
}

static void add_row(Buffer *out, Style style, const Position *position, Move last, bool top,
                    int row) {
    /* In ASCII and in Unicode, and then for the bottom and the top */
    static const char *const exits[2][2] = {{" <- bar", " -> off"}, {" ← bar", " → off"}};
    const char *rim = style.unicode ? "│" : "|", *up = style.unicode ? "↑ " : "^ ";
    const char *gap = style.narrow ? "" : style_inked(style, FELT, " ");
    buffer_add(out, row == POINT_ROWS ? up : "  ");
    for (int column = 0; column < HALF; column++) {
        if (column % QUADRANT_SIZE == 0)
            buffer_printf(out, "%s%s%s", column ? rim : "", rim, gap);
        int point = top ? HALF + 1 + column : HALF - column;
        buffer_printf(out, "%s%s", cell_text(style, position, last, point, row), gap);
    }
    buffer_printf(out, "%s%s\n", rim, row == 0 && !style.narrow ? exits[style.unicode][top] : "");
}

void board_draw(Buffer *out, Style style, const Position *position, Move last) {
    STRING_SCOPE;
    buffer_add(out, frames[style.narrow][style.unicode].top);
    for (int row = 0; row <= POINT_ROWS; row++)
        add_row(out, style, position, last, true, row);
    for (int row = POINT_ROWS - 1; row >= 0; row--)
        add_row(out, style, position, last, false, row);
    buffer_add(out, frames[style.narrow][style.unicode].bottom);
}

void board_draw_row(Buffer *out, Style style, const Position *position) {
    const char *rim = style.unicode ? "│" : "|";
    for (int point = 1; point <= POINT_COUNT; point++) {
        int height = board_height(position, point);
        if (point == HALF + 1 && style_width(style) < PAGE_WIDTH)
            buffer_printf(out, "%s\n", rim);
        if (point % QUADRANT_SIZE == 1)
            buffer_add(out, rim);
        buffer_add(out, height > 0 ? checker_text(style, position_owner(position, point), height)
                                   : formatted("%2d ", point));
    }
    buffer_printf(out, "%s\n", rim);
}

void board_draw_emoji(Buffer *out, const Position *position) {
    /* By height, and then by side */
    static const char *const shapes[3][3] = {{[NOBODY] = "➖"}, {"⚪", "⚫"}, {"⬜", "⬛"}};
    for (int point = 1; point <= POINT_COUNT; point++) {
        buffer_add(out, shapes[board_height(position, point)][position_owner(position, point)]);
        if (point % QUADRANT_SIZE == 0)
            buffer_printf(out, " %d-%d\n", point - QUADRANT_SIZE + 1, point);
    }
    if (position->walls)
        buffer_add(out, "A square is a wall.\n");
}

void board_add_scores(Buffer *out, Style style, const Header *header, const Game *game) {
    const Position *position = game_position(game);
    int white = text_width(header->players[WHITE]), black = text_width(header->players[BLACK]);
    int width = white > black ? white : black;
    int limit = style.narrow ? NARROW_NAME_COLUMNS : NAME_COLUMNS;
    FOR_EACH_SIDE (side) {
        const char *score = formatted(" %d", position->score[side]), *threat = "";
        if (position->last_scorer == side) {
            score = style_inked(style, INK_HIGHLIGHT, formatted("[%d]", position->score[side]));
            if (!game_is_over(game))
                threat =
                    style.narrow ? "\n      wins with the next point" : " wins with the next point";
        }
        buffer_printf(out, "  %s ", checker_text(style, side, 1));
        text_add_column(out, header->players[side], width < limit ? width : limit);
        buffer_printf(out, "  bar %2d  score %s%s\n", position->bar[side], score, threat);
    }
    text_add_wrapped(out, "  ", words_context(header, game), style_width(style));
}

void board_add_game(Buffer *out, Style style, const Header *header, const Game *game) {
    board_draw(out, style, game_position(game), board_last_move(game));
    buffer_add_char(out, '\n');
    board_add_scores(out, style, header, game);
}

/* "  3/ 7 8 [9] 10", where the brackets mark a move that builds a wall. */
static const char *group_text(const Position *position, int from, Points targets) {
    const char *text = from == BAR ? "bar/" : formatted("%3d/", from);
    for (; targets; targets &= targets - 1) {
        int to = first_point(targets);
        if (to == OFF)
            return formatted("%s off", text);
        text = formatted(board_height(position, to) ? "%s [%d]" : "%s %d", text, to);
    }
    return text;
}

void board_add_moves(Buffer *out, Style style, const Position *position) {
    int per_line = style_width(style) < 2 * GROUP_COLUMNS ? 1 : style_width(style) / GROUP_COLUMNS;
    int count = 0, padding = 0;
    Points all_targets = 0;
    for (int from = BAR; from <= POINT_COUNT; from++) {
        Points targets = position_targets(position, position->turn, from);
        if (!targets)
            continue;
        const char *group = group_text(position, from, targets);
        if (count % per_line == 0)
            buffer_add(out, count > 0 ? "\n  " : "  ");
        else
            buffer_repeat(out, " ", padding);
        buffer_add(out, group);
        padding = GROUP_COLUMNS - (int)strlen(group);
        all_targets |= targets;
        count++;
    }
    buffer_add(out, count > 0 ? "\n" : "  pass\n");
    if (all_targets & position->held[position->turn])
        buffer_add(out, "  [ ] builds a wall\n");
}
