/* What a reply that is not certain most likely asks for. A guess is only ever asked about, so a
 * wrong one costs a mail and nothing else. */
#include "core/guest/opening.h"

typedef struct {
    const Game *shown;
    Kinds kinds; /* of the lines so far */
    GuestRequest request;
    bool from_point; /* its move is a guess from one number */
} Guess;

static bool is_number(const Word *word) {
    return word->kind == WORD_POINT || word->kind == WORD_SPELLED;
}

/* A whole move, or two numbers close together, as in "de 3 a 9". Returns its words, or 0. */
static size_t find_whole_move(const Guess *guess, const Line *line, size_t index, Move *move) {
    enum { REACH = 3 };
    const Word *word = &line->words[index];
    *move = word->move;
    if (word->kind == WORD_MOVE)
        return is_legal_move(guess->shown, *move);
    for (size_t next = 1; is_number(word) && next <= REACH && index + next < line->count; next++) {
        *move = (Move){word->move.to, word[next].move.to};
        if (is_number(&word[next]) && is_legal_move(guess->shown, *move))
            return next + 1;
    }
    return 0;
}

/* A new end for the move so far, an entry, or the one move that gets there. */
static bool find_move_to(const Guess *guess, uint8_t point, Move *move) {
    Points sources = position_sources(game_position(guess->shown), point);
    *move = (Move){guess->request.move.from, point};
    if (is_legal_move(guess->shown, *move))
        return true;
    move->from = count_points(sources) == 1 ? (uint8_t)first_point(sources) : BAR;
    return is_legal_move(guess->shown, *move);
}

static size_t count_unknown(const Line *line) {
    size_t count = 0;
    for (size_t i = 0; i < line->count; i++)
        count += line->words[i].kind == WORD_UNKNOWN;
    return count;
}

/* The first move counts, unless a later one is put as a correction. */
static void guess_move(Guess *guess, const Line *line) {
    enum { FEW = 4 };
    GuestRequest *request = &guess->request;
    bool corrects = (guess->kinds & (KIND(CORRECTION) | KIND(NO))) || count_unknown(line) == 0;
    bool points_count = count_unknown(line) <= FEW && !(line->kinds & KIND(FIGURE));
    for (size_t i = 0, length; i < line->count; i += length ? length : 1) {
        Move move;
        length = find_whole_move(guess, line, i, &move);
        bool is_point = !length && points_count && is_number(&line->words[i]) &&
                        find_move_to(guess, line->words[i].move.to, &move);
        bool is_denied = i > 0 && line->words[i - 1].kind == WORD_NOT;
        bool is_better = !request->has_move || corrects || (length && guess->from_point);
        if ((!length && !is_point) || is_denied || !is_better)
            continue;
        guess->from_point = is_point && (!request->has_move || guess->from_point);
        request->has_move = true;
        request->move = move;
    }
}

static void guess_wish(Guess *guess, const Line *line) {
    GuestRequest *request = &guess->request;
    for (const Word *word = line->words; word < line->words + line->count; word++) {
        request->wish = request->wish ? request->wish : wish_of(word->kind);
        if (request->wish == WISH_PAUSE && !request->span && !request->date[0])
            request_add_pause_end(request, word);
    }
}

/* Only the first word counts, since these are common ones. */
static Consent guess_consent(const Lines *lines, const Game *shown) {
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (const Word *word = line->words; word < line->words + line->count; word++)
            if (!(KIND_BIT(word->kind) & HARMLESS_KINDS))
                return consent_of(word->kind, shown);
    return CONSENT_NONE;
}

/* An offer that is named beside a negation is being turned down. */
static GuestRequest choose(const Guess *guess, Consent consent) {
    GuestRequest request = guess->request;
    const Game *shown = guess->shown;
    if (request.has_move && (!request.wish || (!guess->from_point && request.wish != WISH_PAUSE)))
        return (GuestRequest){.has_move = true, .move = request.move};
    request.has_move = false;
    bool negates = guess->kinds & (KIND(NOT) | KIND(NO) | KIND(DECLINE));
    if (request_names_offer(&request) && negates)
        request.consent = CONSENT_DECLINE;
    else if (!request.wish && !consent && (guess->kinds & KIND(ACCEPT)) && !negates)
        request.consent = game_awaits(shown, opponent(shown->host)) ? CONSENT_ACCEPT : CONSENT_NONE;
    else if (!request.wish)
        request.consent = consent;
    return request;
}

/* Where nothing legal is asked for: a move that the guest can be told the fault of, or the pass
 * that they have to make. */
static GuestRequest last_resort(const Lines *lines, const Game *shown) {
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (const Word *word = line->words; word < line->words + line->count; word++)
            if (word->kind == WORD_MOVE && !word->vague && !line->signed_off &&
                !is_legal_move(shown, word->move))
                return (GuestRequest){.has_move = true, .move = word->move};
    bool must_pass = game_turn(shown) == opponent(shown->host) && is_legal_move(shown, MOVE_PASS);
    return (GuestRequest){.has_move = must_pass && lines->count > 0, .move = MOVE_PASS};
}

GuestRequest guess_request(const Lines *lines, const Game *shown) {
    Guess guess = {shown};
    for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
        bool is_just_a_move = line->understood && (line->kinds & KIND(MOVE));
        if (line->signed_off && (!is_just_a_move || guess.request.has_move))
            continue;
        guess.kinds |= line->kinds;
        if (game_turn(shown) != shown->host)
            guess_move(&guess, line);
        guess_wish(&guess, line);
    }
    GuestRequest request = choose(&guess, guess_consent(lines, shown));
    return request_is_empty(&request) ? last_resort(lines, shown) : request;
}
