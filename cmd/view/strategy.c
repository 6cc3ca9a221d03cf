#include "cmd/view/strategy.h"

#include "cmd/view/board.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"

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

bool strategy_add(Buffer *out, Style style, Error *error) {
    text_add_wrapped(out, "",
                     "Five principles, from the engine's games against itself. Below each is a "
                     "board, from point 1 to 24, with White (w) to move and no score yet.",
                     style_width(style));
    for (size_t i = 0; i < COUNT_OF(principles); i++) {
        Position position;
        if (!position_parse(principles[i].position, &position, error))
            return false;
        buffer_add_char(out, '\n');
        text_add_wrapped(out, "", principles[i].words, style_width(style));
        board_draw_row(out, style, &position);
    }
    return true;
}
