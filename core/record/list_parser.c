#include "core/record/movelist.h"

#include "core/base/scan.h"
#include "core/rules/move_check.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

/* What a list's numbers count. Where passes are left out, they may or may not have been counted. */
typedef enum { ROUNDS, WRITTEN_PAIRS, PLIES, WRITTEN_MOVES, UNNUMBERED } Numbering;

/* How far one way of reading has come. */
typedef struct {
    Position position;
    unsigned word, plies, written;
    int number; /* the last */
} Place;

typedef struct {
    const MoveList *list;
    Numbering numbering;
    bool has_stops; /* every cell ends in one, so "3." may be a move */
    ParsedMoves at;
    ParsedMoves found[2];
    unsigned found_count;
    int numbers_seen;  /* the most that any way has taken */
    unsigned furthest; /* how far the way got that `error` is about */
    Error *error;
} Parser;

/* The failure worth telling got furthest, and of those is about a move, and the longest. */
static void note_failure(Parser *parser, const Place *place, unsigned words, const char *phrase,
                         Error *cause) {
    unsigned reach = 2 * (place->word + words) +
                     (cause->code != ERR_UNREADABLE_MOVE && cause->code != ERR_BAD_INPUT);
    if (reach <= parser->furthest)
        return;
    error_wrap(cause, cause->code, "line %u, ply %u, '%s'", parser->list->words[place->word].line,
               place->plies + 1, phrase);
    if (place->plies == 0 && cause->code == ERR_UNREADABLE_MOVE)
        error_hint(cause, "write moves as bar/3 or 3/9; if this line is a title, put # before it");
    *parser->error = *cause;
    parser->furthest = reach;
}

static void add_ply(Parser *parser, Place *place, Move move, const ListWord *word) {
    parser->at.moves[place->plies] = move;
    parser->at.words[place->plies++] = word;
    place->position = position_after(&place->position, move);
    place->written += word != NULL;
}

static bool is_number_due(Numbering numbering, const Place *place) {
    return numbering == ROUNDS          ? place->position.turn == WHITE || place->plies == 0
           : numbering == WRITTEN_PAIRS ? place->written % 2 == 0
                                        : numbering != UNNUMBERED;
}

/* Moves past the number that belongs here, if any. False where the list has it wrong. */
static bool take_number(Parser *parser, Place *place) {
    const ListWord *word = &parser->list->words[place->word];
    bool due = is_number_due(parser->numbering, place), marks = parser->list->words[0].marked;
    Error cause;
    if (due && word->number == place->number + 1) {
        place->word++;
        place->number++;
        parser->numbers_seen =
            place->number > parser->numbers_seen ? place->number : parser->numbers_seen;
        return true;
    }
    if (!due && parser->numbering == ROUNDS && word->resumes && word->number == place->number)
        place->word++;
    if (due)
        error_set(&cause, ERR_BAD_INPUT, "the move number %d belongs here", place->number + 1);
    else if (parser->numbering != UNNUMBERED && !position_must_pass(&place->position) && marks &&
             word->marked && word->number == place->number + 1 && word->begins_cell)
        error_set(&cause, ERR_NO_MOVE, "a move of %s's is missing before this number",
                  side_title(place->position.turn));
    else
        return true;
    note_failure(parser, place, 1, word->text, &cause);
    return false;
}

static void keep_parse(Parser *parser, unsigned plies) {
    const ParsedMoves *first = &parser->found[0];
    parser->at.count = plies;
    if (parser->found_count == 0 || first->count != plies ||
        memcmp(first->moves, parser->at.moves, plies * sizeof(Move)) != 0)
        parser->found[parser->found_count++] = parser->at;
}

static void try_from(Parser *parser, Place place);

/* A pass that is left out may have given the turn to the other side since the row began. */
static bool check_word(const Parser *parser, const Place *place, Error *cause) {
    const ListWord *word = &parser->list->words[place->word];
    Side turn = place->position.turn;
    bool follows_pass = place->plies > 0 && !parser->at.words[place->plies - 1];
    if (word->side != NOBODY && word->side != turn && !follows_pass)
        return FAIL(cause, ERR_NO_MOVE, "a move of %s's is missing before this one of %s's",
                    side_title(turn), side_title(word->side));
    return !word->marked || parser->has_stops ||
           FAIL(cause, ERR_BAD_INPUT, "a move belongs here, not a number");
}

static void try_moves(Parser *parser, const Place *place) {
    const ListWord *word = &parser->list->words[place->word];
    bool may_join = place->word + 1 < parser->list->count && !word[1].begins_cell;
    for (unsigned count = may_join ? 2 : 1; count > 0 && parser->found_count < 2; count--) {
        char phrase[2 * sizeof word->text];
        Place next = *place;
        Error cause;
        Move move;
        char *end = stpcpy(phrase, word->text);
        if (count == 2)
            stpcpy(stpcpy(end, " "), word[1].text);
        if (count == 2 && !looks_like_move(phrase))
            continue;
        if (check_word(parser, place, &cause) &&
            move_parse(phrase, &place->position, &move, &cause) &&
            move_check(&place->position, move, &cause)) {
            next.word += count;
            add_ply(parser, &next, move, word + count - 1);
            try_from(parser, next);
        } else {
            note_failure(parser, place, count, phrase, &cause);
        }
    }
}

static bool says_pass(const MoveList *list, unsigned word) {
    return word < list->count && scan_word(&(const char *){list->words[word].text}, "pass");
}

/* A pass that is left out may have left its number behind, or taken it along. */
static void try_from(Parser *parser, Place place) {
    const MoveList *list = parser->list;
    bool by_ply = parser->numbering == PLIES, passes = position_must_pass(&place.position);
    bool lost_its_number = by_ply && passes && place.word < list->count &&
                           list->words[place.word].number == place.number + 2;
    place.number += lost_its_number;
    if (place.word < list->count && !lost_its_number && !take_number(parser, &place))
        return;
    if (place.word == list->count) {
        keep_parse(parser, place.plies);
        return;
    }
    if (passes && (lost_its_number || !says_pass(list, place.word))) {
        add_ply(parser, &place, MOVE_PASS, NULL);
        if (by_ply || parser->numbering == ROUNDS) {
            try_from(parser, place);
            return;
        }
    }
    try_moves(parser, &place);
}

static const char *excerpt(const ParsedMoves *parsed, unsigned first) {
    const char *out = "no further move";
    for (unsigned i = first; i < parsed->count && i < first + 4; i++)
        out = formatted("%s%s%s", i > first ? out : "", i > first ? ", " : "",
                        move_text(parsed->moves[i]).text);
    return first + 4 < parsed->count ? formatted("%s, ...", out) : out;
}

static bool fail_ambiguous(const ParsedMoves found[2], unsigned last_line, Error *error) {
    unsigned ply = 0;
    while (ply < found[0].count && ply < found[1].count &&
           move_equal(found[0].moves[ply], found[1].moves[ply]))
        ply++;
    const ParsedMoves *longer = &found[ply == found[0].count];
    const ListWord *word = longer->words[ply];
    error_set(error, ERR_AMBIGUOUS_MOVE, "line %u, ply %u can be read in two ways: %s; or %s",
              word ? word->line : last_line, ply + 1, excerpt(&found[0], ply),
              excerpt(&found[1], ply));
    return FAIL_HINT(error, "write moves as bar/3 and 3/9, and their numbers as 1. and 2.");
}

/* A short list of entries is legal with its numbers taken for moves, so some sign must rule that
 * out: a third number, or a second among entries that are spelled out. */
bool movelist_parse(ParsedMoves *parsed, const MoveList *list, const Position *start,
                    bool may_be_numbered, Error *error) {
    Parser parser = {.list = list, .has_stops = true, .error = error};
    int telling = 3;
    for (const ListWord *word = list->words; word < list->words + list->count; word++) {
        bool ends_cell = word + 1 == list->words + list->count || word[1].begins_cell;
        parser.has_stops &= !ends_cell || strchr(word->text, '.');
        telling = text_find_any(word->text, "b|enter") ? 2 : telling;
    }
    may_be_numbered &= list->words[0].number == 1 || list->words[0].marked;
    for (parser.numbering = may_be_numbered ? ROUNDS : UNNUMBERED;
         parser.numbering <= UNNUMBERED && parser.found_count < 2; parser.numbering++)
        if (parser.numbering != UNNUMBERED || parser.numbers_seen < telling)
            try_from(&parser, (Place){*start});
    *parsed = parser.found[0];
    return parser.found_count == 1 ||
           (parser.found_count == 2 &&
            fail_ambiguous(parser.found, list->words[list->count - 1].line, error));
}
