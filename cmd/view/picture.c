#include "cmd/view/picture.h"

#include <cairo-svg.h>
#include <errno.h>
#include <math.h>
#include <pango/pangocairo.h>
#include <qrencode.h>

#include "cmd/view/board.h"
#include "cmd/view/words.h"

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
    CONTEXT_HEIGHT = 40, /* below that */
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

static void use(const Pen *pen, Colour colour) {
    unsigned rgb = colour;
    cairo_set_source_rgb(pen->cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                         (rgb & 255) / 255.0);
}

static void fill(const Pen *pen, Colour colour) {
    use(pen, colour);
    cairo_fill(pen->cairo);
}

static void stroke(const Pen *pen, Colour colour, double width) {
    use(pen, colour);
    cairo_set_line_width(pen->cairo, width);
    cairo_stroke(pen->cairo);
}

/* Writes one line in a box `width` wide, whose left edge and middle are at `spot`. */
static void write_line(const Pen *pen, const char *text, Spot spot, int width,
                       PangoAlignment alignment, int size, Colour colour) {
    PangoFontDescription *font = pango_font_description_from_string("DejaVu Sans, Sans Bold");
    int height;
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    pango_layout_set_font_description(pen->layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(pen->layout, width * PANGO_SCALE);
    pango_layout_set_alignment(pen->layout, alignment);
    pango_layout_set_text(pen->layout, text, -1);
    pango_layout_get_pixel_size(pen->layout, NULL, &height);
    use(pen, colour);
    cairo_move_to(pen->cairo, spot.x, spot.y - height / 2.0);
    pango_cairo_show_layout(pen->cairo, pen->layout);
    cairo_new_path(pen->cairo);
}

static void write_centred(const Pen *pen, const char *text, Spot spot, int size, Colour colour) {
    spot.x -= HALF_WIDTH / 2.0;
    write_line(pen, text, spot, HALF_WIDTH, PANGO_ALIGN_CENTER, size, colour);
}

/* The spot `depth` pixels from the point's base towards the middle of the board. */
static Spot spot_on(int point, double depth) {
    bool top = point > POINT_COUNT / 2;
    int column = top ? point - POINT_COUNT / 2 - 1 : POINT_COUNT / 2 - point;
    return (Spot){SIDE_RIM + (column + 0.5) * POINT_WIDTH +
                      (column >= QUADRANT_SIZE ? BAR_WIDTH : 0),
                  NUMBER_RIM + (top ? depth : FIELD_HEIGHT - depth)};
}

/* Where the checker that is `level` from the bottom of a stack stands. */
static Spot place_on(int point, int level) {
    return spot_on(point, 4 + (2 * level + 1) * CHECKER_RADIUS);
}

static void circle(const Pen *pen, Spot centre, double radius) {
    cairo_new_sub_path(pen->cairo);
    cairo_arc(pen->cairo, centre.x, centre.y, radius, 0, 2 * M_PI);
}

/* A wall is its two checkers melted into one piece, so that it differs from a single in shape. */
static void draw_piece(const Pen *pen, Side side, Spot base, Spot top, double radius) {
    Colour body = side == WHITE ? SNOW : INK, edge = side == WHITE ? INK : SNOW;
    for (int layer = 0; layer < 2; layer++) {
        cairo_move_to(pen->cairo, base.x, base.y);
        cairo_line_to(pen->cairo, top.x, top.y);
        stroke(pen, layer ? body : edge, 2 * radius - 5 * layer);
    }
    circle(pen, base, radius * 0.55);
    circle(pen, top, radius * 0.55);
    stroke(pen, edge, 1.5);
}

static void draw_point(const Pen *pen, int point, bool marked) {
    Spot base = spot_on(point, 0), tip = spot_on(point, POINT_HEIGHT);
    cairo_move_to(pen->cairo, base.x - POINT_WIDTH / 2.0 + 1, base.y);
    cairo_line_to(pen->cairo, tip.x, tip.y);
    cairo_line_to(pen->cairo, base.x + POINT_WIDTH / 2.0 - 1, base.y);
    fill(pen, point % 2 ? DARK_POINT : LIGHT_POINT);
    write_centred(pen, formatted("%d", point), spot_on(point, -NUMBER_RIM / 2.0), 32,
                  marked ? GOLD : PAPER);
}

static void draw_field(const Pen *pen, Move last) {
    Spot middle = {SIDE_RIM + HALF_WIDTH / 2.0, NUMBER_RIM + FIELD_HEIGHT / 2.0};
    cairo_rectangle(pen->cairo, 0, 0, WIDTH, BOARD_HEIGHT);
    fill(pen, WOOD);
    for (int half = 0; half < 2; half++)
        cairo_rectangle(pen->cairo, SIDE_RIM + half * (HALF_WIDTH + BAR_WIDTH), NUMBER_RIM,
                        HALF_WIDTH, FIELD_HEIGHT);
    fill(pen, FELT);
    for (int point = 1; point <= POINT_COUNT; point++)
        draw_point(pen, point, point == last.from || point == last.to);
    write_centred(pen, "↑ both go clockwise", middle, 24, FAINT);
    middle.x += HALF_WIDTH + BAR_WIDTH;
    write_centred(pen, "bar → 1 … 24 → off", middle, 24, FAINT);
}

static int height_of(const Position *position, int point) {
    return (position_owner(position, point) != NOBODY) +
           ((position->walls & point_bit(point)) != 0);
}

/* A dotted ring where the checker was, and a solid one where it is. */
static void draw_last_move(const Pen *pen, const Position *position, Move last) {
    static const double dots[] = {0, 11};
    if (last.to != BAR && last.to != OFF) {
        circle(pen, place_on(last.to, height_of(position, last.to) - 1), CHECKER_RADIUS);
        stroke(pen, GOLD, 7);
    }
    if (last.from != BAR) {
        cairo_set_dash(pen->cairo, dots, COUNT_OF(dots), 0);
        circle(pen, place_on(last.from, height_of(position, last.from)), CHECKER_RADIUS - 3);
        stroke(pen, GOLD, 6);
        cairo_set_dash(pen->cairo, NULL, 0, 0);
    }
}

/* NULL where there is nothing to say of that player. */
static const char *standing_of(const Game *game, Side side) {
    if (game->phase != PHASE_FINISHED)
        return game_turn(game) == side ? "to move" : NULL;
    return game->winner == side ? "won" : game->winner == NOBODY ? "drawn" : NULL;
}

static void draw_player(const Pen *pen, const Header *header, const Game *game, Side side) {
    const Position *position = game_position(game);
    double y = BOARD_HEIGHT + 8 + ((int)side + 0.5) * PLAYER_HEIGHT;
    bool leads = position->last_scorer == side, threatens = leads && !game_is_over(game);
    const char *standing = standing_of(game, side);
    const char *bar = formatted("bar %d", position->bar[side]);
    const char *score = formatted("score %d", position->score[side]);
    draw_piece(pen, side, (Spot){44, y}, (Spot){44, y}, 23);
    write_line(pen, header->players[side], (Spot){82, y}, standing ? 216 : 370, PANGO_ALIGN_LEFT,
               32, INK);
    if (standing) {
        cairo_move_to(pen->cairo, 330, y);
        cairo_line_to(pen->cairo, 426, y);
        stroke(pen, FELT, 44);
        write_centred(pen, standing, (Spot){378, y}, 24, SNOW);
    }
    write_line(pen, bar, (Spot){466, y}, 130, PANGO_ALIGN_LEFT, 30, INK);
    if (leads) {
        cairo_move_to(pen->cairo, 636, y);
        cairo_line_to(pen->cairo, WIDTH - 44, y);
        stroke(pen, GOLD, PLAYER_HEIGHT - 4);
    }
    write_centred(pen, score, (Spot){716, threatens ? y - 11 : y}, 30, INK);
    if (threatens)
        write_centred(pen, "next point wins", (Spot){716, y + 16}, 19, INK);
}

static void draw(const Pen *pen, const Header *header, const Game *game) {
    const Position *position = game_position(game);
    use(pen, PAPER);
    cairo_paint(pen->cairo);
    cairo_set_line_cap(pen->cairo, CAIRO_LINE_CAP_ROUND);
    draw_field(pen, board_last_move(game));
    for (int point = 1; point <= POINT_COUNT; point++)
        if (height_of(position, point) > 0)
            draw_piece(pen, position_owner(position, point), place_on(point, 0),
                       place_on(point, height_of(position, point) - 1), CHECKER_RADIUS);
    draw_last_move(pen, position, board_last_move(game));
    draw_player(pen, header, game, WHITE);
    draw_player(pen, header, game, BLACK);
    write_line(pen, words_context(header, game),
               (Spot){SIDE_RIM, HEIGHT + CONTEXT_HEIGHT / 2.0 - 8}, WIDTH - 2 * SIDE_RIM,
               PANGO_ALIGN_LEFT, 22, INK);
}

static cairo_status_t collect(void *out, const unsigned char *bytes, unsigned length) {
    buffer_add_bytes(out, bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

void picture_draw(Buffer *out, PictureFormat format, const Header *header, const Game *game) {
    int height = HEIGHT + (words_context(header, game)[0] ? CONTEXT_HEIGHT : 0);
    cairo_surface_t *surface =
        format == PICTURE_SVG ? cairo_svg_surface_create_for_stream(collect, out, WIDTH, height)
                              : cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, height);
    /* Not Pango's shared font map, whose thread a forked worker would wait for in vain. */
    PangoFontMap *fonts = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(fonts);
    Pen pen = {cairo_create(surface), pango_layout_new(context)};
    pango_layout_set_ellipsize(pen.layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_auto_dir(pen.layout, false);
    draw(&pen, header, game);
    bool has_failed = cairo_status(pen.cairo) != CAIRO_STATUS_SUCCESS ||
                      (format == PICTURE_PNG && cairo_surface_write_to_png_stream(
                                                    surface, collect, out) != CAIRO_STATUS_SUCCESS);
    g_object_unref(pen.layout);
    g_object_unref(context);
    g_object_unref(fonts);
    cairo_destroy(pen.cairo);
    cairo_surface_finish(surface);
    if (has_failed || cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        out_of_memory(); /* nothing else can go wrong in drawing to a buffer */
    cairo_surface_destroy(surface);
}

#define INK_WHITE_ON_BLACK "38;5;231;48;5;16"

enum { MARGIN = 4 }; /* light modules around the code, as the standard asks */

static bool is_light(const QRcode *code, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < code->width && y < code->width;
    return !is_inside || !(code->data[y * code->width + x] & 1);
}

static void add_two_rows(Buffer *out, Style style, const QRcode *code, int y) {
    static const char *const blocks[] = {" ", "\u2584", "\u2580", "\u2588"};
    AUTO(Buffer) line = {0};
    for (int x = -MARGIN; x < code->width + MARGIN; x++)
        buffer_add(&line, blocks[2 * is_light(code, x, y) + is_light(code, x, y + 1)]);
    style_add(out, style, INK_WHITE_ON_BLACK, buffer_text(&line));
    buffer_add_char(out, '\n');
}

bool qr_draw(Buffer *out, Style style, const char *text, int *columns, Error *error) {
    QRcode *code = QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, 1);
    if (!code && errno == ERANGE)
        return FAIL(error, ERR_LIMIT, "the link is too long for a QR code");
    if (!code)
        out_of_memory();
    *columns = code->width + 2 * MARGIN;
    for (int y = -MARGIN; y < code->width + MARGIN; y += 2)
        add_two_rows(out, style, code, y);
    QRcode_free(code);
    return true;
}
