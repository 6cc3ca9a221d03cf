/* `rules` teaches the rules in two screens, and the principles of good play in one. Each board is a
 * real position, and each example a move that the rules allow. */
#include "cmd/commands.h"

enum { WORDS_WIDTH = 34 };

typedef struct {
    const char *position, *move;
    const char *paragraphs[2];
} Lesson;

static const Lesson lessons[] = {
    {"..wb../....../....../......:w:13-13:0-0:-",
     "3/11",
     {"ENTER a checker from the bar on an empty point of 1-6. Black has played bar/4.",
      "Or ADVANCE one into the next group, to any empty point there: from 3, to any of 7-12. White "
      "has just played 3/11. Nothing is ever hit."}},
    {".bwb../..w.../....../......:w:12-12:0-0:-",
     "3/9",
     {"BUILD A WALL by landing on your own checker exactly six points ahead, as White has with "
      "3/9.",
      "A single is BLOCKED by a wall of either colour. Black's 2 and 4 can now reach only 7 and "
      "8."}},
    {"b...../..W.../.B..../......:w:12-11:0-0:-",
     "9/16",
     {"The top checker of a wall HOPS over any walls into the next group, and leaves a single "
      "behind.",
      "White had a wall on 9, and with 9/16 has hopped over Black's wall on 14."}},
    {"b...../..b.../...w../.W.w..:w:10-12:0-0:-",
     "20/off",
     {"BEAR OFF a wall from 19-24 to score, as White has with 20/off.",
      "Score twice with no score by your opponent in between, and you WIN. White will, by 16/22 "
      "and 22/off, unless Black scores first."}},
};

/* tests/bench/selfplay.c measures what each principle is worth. */
static const struct {
    const char *words, *position;
} principles[] = {
    {"ENTER WHILE YOU CAN. Whoever fills 1-6 shuts the other out, and has more moves to spare "
     "later. Play bar/1, not 10/16.",
     "....../.b.w../....../......:w:13-13:0-0:-"},
    {"BUILD A WALL IN FRONT OF SINGLES, so that they have no move. Here it holds Black's 3 and 4. "
     "Play 1/7, not 7/17.",
     "w.bb../wwbbww/b...../......:w:9-9:0-0:-"},
    {"KEEP THAT WALL, and move something else. It holds only until its top checker leaves. Play "
     "2/8, not 9/13.",
     "bwbbbb/bwW.../....../......:w:10-8:0-0:-"},
    {"MOVE FROM THE BACK. A single in 19-24 never moves again, and can be joined from one point "
     "only. Play 4/8, not 13/19.",
     "wwbw.b/w...../w.b..b/......:w:9-10:0-0:-"},
    {"WAIT TO SCORE until a second wall is on its way. Once your opponent has answered, their next "
     "point wins. Play bar/4, not 21/off.",
     "www.bb/b...../...b../b.W...:w:9-9:0-0:-"},
};

/* Adds the first line of `*text`, padded to `width` bytes, and moves past it. */
static void take_line(Buffer *out, const char **text, int width) {
    int length = (int)strcspn(*text, "\n");
    buffer_printf(out, "%-*.*s", width, length, *text);
    *text += length;
    scan_text(text, "\n");
}

static bool add_lesson(App *app, const Lesson *lesson) {
    AUTO(Buffer) words = {0}, board = {0};
    Buffer *out = &app->out;
    Style narrow = {app->style.colour, app->style.unicode, .narrow = true};
    int width = style_width(app->style);
    bool side_by_side = width == PAGE_WIDTH;
    Position position;
    Move move;
    if (!position_parse(lesson->position, &position, &app->error) ||
        !move_parse(lesson->move, &position, &move, &app->error) ||
        !move_check(&position, move, &app->error))
        return false;
    position = position_after(&position, move);
    board_draw(&board, narrow, &position, move);
    for (size_t i = 0; i < COUNT_OF(lesson->paragraphs); i++) {
        buffer_add_char(&words, '\n');
        text_add_wrapped(&words, "", lesson->paragraphs[i], side_by_side ? WORDS_WIDTH : width);
    }

    /* The words go on the left, since they are ASCII and so can be padded by their length. */
    const char *text = words.data, *picture = board.data;
    if (!side_by_side)
        buffer_printf(out, "%s\n%s", text + 1, picture);
    while (side_by_side && *picture) {
        take_line(out, &text, WORDS_WIDTH + 2);
        take_line(out, &picture, 0);
        buffer_add_char(out, '\n');
    }
    buffer_add_char(out, '\n');
    return true;
}

static bool add_rules(App *app) {
    app_say(app, "Grasshopper is a race without dice. White (w) and Black (b) each have 14 "
                 "checkers on the bar, and BOTH go from point 1 towards 24, through four groups of "
                 "six points, the quadrants: 1-6, 7-12, 13-18 and 19-24. A turn is one move:");
    app_print(app, "\n");
    for (size_t i = 0; i < COUNT_OF(lessons); i++)
        if (!add_lesson(app, &lessons[i]))
            return false;
    app_print(app, "With no move you pass, and if neither side has one the game is drawn.\n");
    if (app->at_prompt)
        app_print(app, "To learn how to play well: rules strategy\n");
    else
        app_print(app, "To learn how to play well: grasshopper rules strategy\n"
                       "Try it against the computer: grasshopper play\n");
    return true;
}

static bool add_strategy(App *app) {
    app_say(app, "Five principles, from the engine's games against itself. Below each is a "
                 "board, from point 1 to 24, with White (w) to move and no score yet.");
    for (size_t i = 0; i < COUNT_OF(principles); i++) {
        Position position;
        if (!position_parse(principles[i].position, &position, &app->error))
            return false;
        app_print(app, "\n");
        app_say(app, "%s", principles[i].words);
        board_draw_row(&app->out, app->style, &position);
    }
    return true;
}

bool cmd_rules(App *app) {
    const char *topic = app_shift(app);
    if (topic && !is_among(topic, "strategy"))
        return app_misused(app, "rules has one other topic, which is strategy");
    if (!(topic ? add_strategy(app) : add_rules(app)))
        return false;
    json_set_buffer(app->reply, "text", &app->out);
    pager_show(app);
    return true;
}
