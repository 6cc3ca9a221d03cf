#include "cmd/view/picture.h"

#include <cairo-svg.h>
#include <errno.h>
#include <pango/pangocairo.h>
#include <qrencode.h>

/* In pixels. */
enum {
    POINT_WIDTH = 64,
    POINT_HEIGHT = 176,
    CHECKER_RADIUS = 28,
    SIDE_RIM = 20,
    NUMBER_RIM = 52,
    BAR_WIDTH = 32,
    FIELD_HEIGHT = 420,
    PLAYER_HEIGHT = 68,
    HALF_WIDTH = QUADRANT_SIZE * POINT_WIDTH,
    WIDTH = 2 * SIDE_RIM + 2 * HALF_WIDTH + BAR_WIDTH,
    BOARD_HEIGHT = 2 * NUMBER_RIM + FIELD_HEIGHT,
    HEIGHT = BOARD_HEIGHT + 2 * PLAYER_HEIGHT + 16,
    CONTEXT_HEIGHT = 40, /* added at the bottom, for a series or an event */
};

typedef enum {
    WOOD = 0x4A2F1D,
    FELT = 0x2F6B4F,
    LIGHT_POINT = 0xC9B58A,
    DARK_POINT = 0xA8553A,
    FAINT = 0x8FC2A6,
    PAPER = 0xF7F1E3,
    INK = 0x1D1D20,
    SNOW = 0xFFFFFF,
    GOLD = 0xFFD23F,
} Colour;

typedef struct {
    cairo_t *cairo;
    PangoLayout *layout;
} Pen;

typedef struct {
    double x, y;
} Spot;

/* Shapes and text */

static void use(Pen pen, Colour rgb) {
    cairo_set_source_rgb(pen.cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                         (rgb & 255) / 255.0);
}

static void fill(Pen pen, Colour colour) {
    use(pen, colour);
    cairo_fill(pen.cairo);
}

static void stroke(Pen pen, Colour colour, double width) {
    use(pen, colour);
    cairo_set_line_width(pen.cairo, width);
    cairo_stroke(pen.cairo);
}

/* These two only add to the path, for fill or stroke. A stroked line has round ends. */
static void line(Pen pen, double from_x, double from_y, double to_x, double to_y) {
    cairo_move_to(pen.cairo, from_x, from_y);
    cairo_line_to(pen.cairo, to_x, to_y);
}

static void circle(Pen pen, Spot centre, double radius) {
    cairo_new_sub_path(pen.cairo);
    cairo_arc(pen.cairo, centre.x, centre.y, radius, 0, 2 * G_PI);
}

/* Writes one line in a box `width` wide, whose left edge is at `x` and whose middle is at `y`. */
static void write_line(Pen pen, const char *text, double x, double y, int width, int size,
                       Colour colour) {
    g_autoptr(PangoFontDescription) font =
        pango_font_description_from_string(formatted("DejaVu Sans, Sans Bold %dpx", size));
    int height;
    pango_layout_set_font_description(pen.layout, font);
    pango_layout_set_width(pen.layout, width * PANGO_SCALE);
    pango_layout_set_text(pen.layout, text, -1);
    pango_layout_get_pixel_size(pen.layout, NULL, &height);
    use(pen, colour);
    cairo_move_to(pen.cairo, x, y - height / 2.0);
    pango_cairo_show_layout(pen.cairo, pen.layout);
    cairo_new_path(pen.cairo);
}

static void write_centred(Pen pen, const char *text, double x, double y, int size, Colour colour) {
    pango_layout_set_alignment(pen.layout, PANGO_ALIGN_CENTER);
    write_line(pen, text, x - HALF_WIDTH / 2.0, y, HALF_WIDTH, size, colour);
    pango_layout_set_alignment(pen.layout, PANGO_ALIGN_LEFT);
}

/* The board */

/* The spot `depth` pixels from the point's base towards the middle of the board. */
static Spot spot_on(int point, double depth) {
    bool top = point > POINT_COUNT / 2;
    int column = top ? point - POINT_COUNT / 2 - 1 : POINT_COUNT / 2 - point;
    return (Spot){SIDE_RIM + (column + 0.5) * POINT_WIDTH +
                      (column >= QUADRANT_SIZE ? BAR_WIDTH : 0),
                  NUMBER_RIM + (top ? depth : FIELD_HEIGHT - depth)};
}

/* The centre of the top checker in a stack of that height. */
static Spot place_on(int point, int height) {
    return spot_on(point, 4 + (2 * height - 1) * CHECKER_RADIUS);
}

/* A wall is its two checkers melted into one piece, so that it differs from a single in shape. */
static void draw_piece(Pen pen, Side side, Spot base, Spot top, double radius) {
    Colour edge = side == WHITE ? INK : SNOW;
    line(pen, base.x, base.y, top.x, top.y);
    stroke(pen, edge, 2 * radius);
    line(pen, base.x, base.y, top.x, top.y);
    stroke(pen, side == WHITE ? SNOW : INK, 2 * radius - 5);
    circle(pen, base, radius * 0.55);
    circle(pen, top, radius * 0.55);
    stroke(pen, edge, 1.5);
}

static void draw_field(Pen pen, Move last) {
    cairo_rectangle(pen.cairo, 0, 0, WIDTH, BOARD_HEIGHT);
    fill(pen, WOOD);
    for (int x = SIDE_RIM; x < WIDTH - SIDE_RIM; x += HALF_WIDTH + BAR_WIDTH)
        cairo_rectangle(pen.cairo, x, NUMBER_RIM, HALF_WIDTH, FIELD_HEIGHT);
    fill(pen, FELT);
    for (int point = 1; point <= POINT_COUNT; point++) {
        Spot base = spot_on(point, 0);
        double reach = POINT_WIDTH / 2.0 - 1;
        line(pen, base.x - reach, base.y, base.x, spot_on(point, POINT_HEIGHT).y);
        cairo_line_to(pen.cairo, base.x + reach, base.y);
        fill(pen, point % 2 ? DARK_POINT : LIGHT_POINT);
        write_centred(pen, formatted("%d", point), base.x, spot_on(point, -NUMBER_RIM / 2.0).y, 32,
                      point == last.from || point == last.to ? GOLD : PAPER);
    }
    double x = SIDE_RIM + HALF_WIDTH / 2.0, y = BOARD_HEIGHT / 2.0;
    write_centred(pen, "↑ both go clockwise", x, y, 24, FAINT);
    write_centred(pen, "bar → 1 … 24 → off", WIDTH - x, y, 24, FAINT);
}

/* The last move has a dotted ring where the checker was, and a solid one where it is. */
static void draw_board(Pen pen, const Position *position, Move last) {
    static const double dots[] = {0, 11};
    draw_field(pen, last);
    for (int point = 1; point <= POINT_COUNT; point++)
        if (board_height(position, point) > 0)
            draw_piece(pen, position_owner(position, point), place_on(point, 1),
                       place_on(point, board_height(position, point)), CHECKER_RADIUS);
    if (last.to != BAR && last.to != OFF) {
        circle(pen, place_on(last.to, board_height(position, last.to)), CHECKER_RADIUS);
        stroke(pen, GOLD, 7);
    }
    if (last.from != BAR) {
        cairo_set_dash(pen.cairo, dots, COUNT_OF(dots), 0);
        circle(pen, place_on(last.from, board_height(position, last.from) + 1), CHECKER_RADIUS - 3);
        stroke(pen, GOLD, 6);
        cairo_set_dash(pen.cairo, NULL, 0, 0);
    }
}

/* NULL where there is nothing to say of that player. */
static const char *standing_of(const Game *game, Side side) {
    if (game->phase != PHASE_FINISHED)
        return game_turn(game) == side ? "to move" : NULL;
    return game->winner == side ? "won" : game->winner == NOBODY ? "drawn" : NULL;
}

static void draw_player(Pen pen, const char *name, const Game *game, Side side) {
    const Position *position = game_position(game);
    const char *standing = standing_of(game, side);
    double y = BOARD_HEIGHT + 8 + (side + 0.5) * PLAYER_HEIGHT;
    bool leads = position->last_scorer == side, threatens = leads && !game_is_over(game);
    Spot checker = {44, y};
    draw_piece(pen, side, checker, checker, 23);
    write_line(pen, name, 82, y, standing ? 216 : 370, 32, INK);
    if (standing) {
        line(pen, 330, y, 426, y);
        stroke(pen, FELT, 44);
        write_centred(pen, standing, 378, y, 24, SNOW);
    }
    write_line(pen, formatted("bar %d", position->bar[side]), 466, y, 130, 30, INK);
    if (leads) {
        line(pen, 636, y, WIDTH - 44, y);
        stroke(pen, GOLD, PLAYER_HEIGHT - 4);
    }
    write_centred(pen, formatted("score %d", position->score[side]), 716, threatens ? y - 11 : y,
                  30, INK);
    if (threatens)
        write_centred(pen, "next point wins", 716, y + 16, 19, INK);
}

static cairo_status_t collect(void *out, const unsigned char *bytes, unsigned length) {
    buffer_add_bytes(out, bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

/* Nothing else can go wrong in drawing to a buffer. */
static void check_memory(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS)
        out_of_memory();
}

void picture_draw(Buffer *out, PictureFormat format, const Header *header, const Game *game) {
    const char *context = words_context(header, game);
    int height = context[0] ? HEIGHT + CONTEXT_HEIGHT : HEIGHT;
    cairo_surface_t *surface =
        format == PICTURE_SVG ? cairo_svg_surface_create_for_stream(collect, out, WIDTH, height)
                              : cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, height);
    /* Pango's shared font map has a thread, which a forked worker would wait for in vain. */
    g_autoptr(PangoFontMap) fonts = pango_cairo_font_map_new();
    PangoContext *pango = pango_font_map_create_context(fonts);
    Pen pen = {cairo_create(surface), pango_layout_new(pango)};
    pango_layout_set_ellipsize(pen.layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_auto_dir(pen.layout, false);
    cairo_set_line_cap(pen.cairo, CAIRO_LINE_CAP_ROUND);

    use(pen, PAPER);
    cairo_paint(pen.cairo);
    draw_board(pen, game_position(game), board_last_move(game));
    FOR_EACH_SIDE (side)
        draw_player(pen, header->players[side], game, side);
    write_line(pen, context, SIDE_RIM, HEIGHT + 12, WIDTH - 2 * SIDE_RIM, 22, INK);
    check_memory(cairo_status(pen.cairo));
    if (format == PICTURE_PNG)
        check_memory(cairo_surface_write_to_png_stream(surface, collect, out));

    g_object_unref(pen.layout);
    g_object_unref(pango);
    cairo_destroy(pen.cairo);
    cairo_surface_finish(surface);
    check_memory(cairo_surface_status(surface));
    cairo_surface_destroy(surface);
}

/* QR codes */

#define INK_WHITE_ON_BLACK "38;5;231;48;5;16"

enum { MARGIN = 4 }; /* light modules around the code, as the standard asks */

static bool is_light(const QRcode *code, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < code->width && y < code->width;
    return !is_inside || !(code->data[y * code->width + x] & 1);
}

bool qr_draw(Buffer *out, Style style, const char *text, int *columns, Error *error) {
    /* By whether the upper module is light, and then the lower */
    static const char *const blocks[2][2] = {{" ", "\u2584"}, {"\u2580", "\u2588"}};
    QRcode *code = QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, 1);
    if (!code && errno == ERANGE)
        return FAIL(error, ERR_LIMIT, "the link is too long for a QR code");
    if (!code)
        out_of_memory();
    int end = code->width + MARGIN;
    *columns = MARGIN + end;
    for (int y = -MARGIN; y < end; y += 2) {
        AUTO(Buffer) row = {0};
        for (int x = -MARGIN; x < end; x++)
            buffer_add(&row, blocks[is_light(code, x, y)][is_light(code, x, y + 1)]);
        buffer_printf(out, "%s\n", style_inked(style, INK_WHITE_ON_BLACK, row.data));
    }
    QRcode_free(code);
    return true;
}
