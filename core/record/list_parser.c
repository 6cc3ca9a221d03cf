/* Finding the game in a list's words.
 *
 * Spaces part moves but also stand inside them ("3 9"), and a numeral may be a move or its number.
 * So every way of reading the list is tried against the rules, and exactly one must be legal. */
#include "core/record/movelist.h"

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

/* What a list's numbers count. Where passes are left out, they may or may not have been counted. */
typedef enum { ROUNDS, WRITTEN_PAIRS, PLIES, WRITTEN_MOVES, UNNUMBERED } Numbering;

/* How far one reading has come. */
typedef struct {
    Position position;
    const ListWord *word;    /* the next */
    unsigned plies, written; /* the second leaves out the passes that the list does */
    int number;              /* the last */
} Place;

typedef struct {
    const ListWord *first, *end;
    Numbering numbering;
    bool has_stops;       /* every cell ends in a full stop, so "3." may be a move */
    ParsedMoves current;  /* the reading that is being tried */
    ParsedMoves found[2]; /* different legal readings; the search ends with the second */
    unsigned found_count;
    int numbers_seen; /* the most that any reading has taken */
    long furthest;    /* how far the reading got that `error` is about */
    Error *error;
} Parser;

/* Keeps the failure that is most worth telling: the one that got furthest, counting the `words` of
 * its phrase, and of those one that is about a move. */
static void note_failure(Parser *parser, const Place *place, int words, const char *phrase,
                         Error *cause) {
    ErrorCode code = cause->code;
    long reach = 2 * (place->word + words - parser->first) +
                 (code != ERR_UNREADABLE_MOVE && code != ERR_BAD_INPUT);
    if (reach <= parser->furthest)
        return;
    error_wrap(cause, code, "line %u, move %u, '%s'", place->word->line, place->plies + 1, phrase);
    if (place->plies == 0 && code == ERR_UNREADABLE_MOVE)
        error_hint(cause, "write moves as bar/3 or 3/9; if this line is a title, put # before it");
    *parser->error = *cause;
    parser->furthest = reach;
}

static void add_ply(Parser *parser, Place *place, Move move, const ListWord *word) {
    parser->current.moves[place->plies] = move;
    parser->current.words[place->plies++] = word;
    place->position = position_after(&place->position, move);
    place->written += word != NULL;
}

static bool is_number_due(Numbering numbering, const Place *place) {
    if (numbering == ROUNDS)
        return place->position.turn == WHITE || place->plies == 0;
    return numbering == WRITTEN_PAIRS ? place->written % 2 == 0 : numbering != UNNUMBERED;
}

/* Moves past the number that belongs here, if any. False where the list has it wrong. */
static bool take_number(Parser *parser, Place *place) {
    const ListWord *word = place->word;
    Numbering numbering = parser->numbering;
    int next = place->number + 1;
    Error cause;
    if (is_number_due(numbering, place)) {
        if (word->number == next) {
            place->word++;
            place->number = next;
            if (next > parser->numbers_seen)
                parser->numbers_seen = next;
            return true;
        }
        error_set(&cause, ERR_BAD_INPUT, "the number %d belongs here", next);
    } else if (numbering != UNNUMBERED && word->number == next && word->marked &&
               word->begins_cell && parser->first->marked &&
               !position_must_pass(&place->position)) {
        error_set(&cause, ERR_NO_MOVE, "a move of %s's is missing before this number",
                  side_title(place->position.turn));
    } else {
        if (numbering == ROUNDS && word->resumes && word->number == place->number)
            place->word++;
        return true;
    }
    note_failure(parser, place, 1, word->text, &cause);
    return false;
}

/* Checks that a move of the side to move may begin at the next word. A pass that is left out may
 * have given the turn to the other side since the row began. */
static bool check_word(const Parser *parser, const Place *place, Error *cause) {
    const ListWord *word = place->word;
    Side turn = place->position.turn;
    bool follows_pass = place->plies > 0 && !parser->current.words[place->plies - 1];
    if (word->side != NOBODY && word->side != turn && !follows_pass)
        return FAIL(cause, ERR_NO_MOVE, "a move of %s's is missing before this one of %s's",
                    side_title(turn), side_title(word->side));
    return !word->marked || parser->has_stops ||
           FAIL(cause, ERR_BAD_INPUT, "a move belongs here, not a number");
}

static void try_from(Parser *parser, Place place);

/* Takes `phrase`, which is the next so many words, as a move, and reads on from there. */
static void try_move(Parser *parser, Place place, int words, const char *phrase) {
    Error cause;
    Move move;
    if (!check_word(parser, &place, &cause) ||
        !move_parse(phrase, &place.position, &move, &cause) ||
        !move_check(&place.position, move, &cause)) {
        note_failure(parser, &place, words, phrase, &cause);
        return;
    }
    place.word += words;
    add_ply(parser, &place, move, place.word - 1);
    try_from(parser, place);
}

static void keep_reading(Parser *parser, unsigned plies) {
    ParsedMoves *current = &parser->current, *found = parser->found;
    current->count = plies;
    if (parser->found_count == 0 || found->count != plies ||
        memcmp(found->moves, current->moves, plies * sizeof(Move)) != 0)
        found[parser->found_count++] = *current;
}

/* Tries every reading of the rest of the list. A forced pass that is left out may have left its
 * number behind, or taken it along. */
static void try_from(Parser *parser, Place place) {
    STRING_SCOPE;
    const ListWord *end = parser->end;
    bool by_ply = parser->numbering == PLIES, must_pass = position_must_pass(&place.position);
    bool lost_number =
        by_ply && must_pass && place.word < end && place.word->number == place.number + 2;
    if (lost_number)
        place.number++;
    else if (place.word < end && !take_number(parser, &place))
        return;
    const ListWord *word = place.word;
    if (word == end) {
        keep_reading(parser, place.plies);
        return;
    }
    if (must_pass && (lost_number || text_find(word->text, "pass") != word->text)) {
        add_ply(parser, &place, MOVE_PASS, NULL);
        if (by_ply || parser->numbering == ROUNDS) {
            try_from(parser, place);
            return;
        }
    }
    if (word + 1 < end && !word[1].begins_cell) {
        const char *both = formatted("%s %s", word->text, word[1].text);
        if (looks_like_move(both))
            try_move(parser, place, 2, both);
    }
    if (parser->found_count < 2)
        try_move(parser, place, 1, word->text);
}

/* A few moves of a reading, from the ply `first` on. */
static const char *excerpt(const ParsedMoves *parsed, unsigned first) {
    unsigned last = first + 4;
    const char *list = "";
    for (unsigned i = first; i < parsed->count && i <= last; i++)
        list = formatted("%s, %s", list, i < last ? move_text(parsed->moves[i]).text : "...");
    return *list ? list + strlen(", ") : "no further move";
}

static bool fail_ambiguous(const Parser *parser) {
    const ParsedMoves *one = parser->found, *other = one + 1;
    unsigned ply = 0;
    while (ply < one->count && ply < other->count && move_equal(one->moves[ply], other->moves[ply]))
        ply++;
    const ListWord *word = (ply < one->count ? one : other)->words[ply];
    error_set(
        parser->error, ERR_AMBIGUOUS_MOVE, "line %u, move %u can be read in two ways: %s; or %s",
        word ? word->line : parser->end[-1].line, ply + 1, excerpt(one, ply), excerpt(other, ply));
    return FAIL_HINT(parser->error, "write moves as bar/3 and 3/9, and their numbers as 1. and 2.");
}

bool movelist_parse(ParsedMoves *parsed, const MoveList *list, const Position *start,
                    bool may_be_numbered, Error *error) {
    const ListWord *first = list->items, *end = first + list->count;
    Parser parser = {first, end, UNNUMBERED, .has_stops = true, .error = error};
    /* A short list of entries is also legal with its numbers taken for moves. A third number rules
     * that reading out, or a second among entries that are spelled out. */
    int enough_numbers = 3;
    FOR_EACH (word, list) {
        if ((word + 1 == end || word[1].begins_cell) && !strchr(word->text, '.'))
            parser.has_stops = false;
        if (text_find_any(word->text, "b|enter"))
            enough_numbers = 2;
    }
    if (may_be_numbered && (first->number == 1 || first->marked))
        parser.numbering = ROUNDS;
    for (; parser.numbering <= UNNUMBERED && parser.found_count < 2; parser.numbering++)
        if (parser.numbering != UNNUMBERED || parser.numbers_seen < enough_numbers)
            try_from(&parser, (Place){*start, first});
    *parsed = parser.found[0];
    if (parser.found_count == 2)
        return fail_ambiguous(&parser);
    return parser.found_count == 1;
}
