#include "core/guest/reply.h"

#include "core/base/scan.h"
#include "core/guest/request.h"
#include "core/guest/word.h"
#include "core/rules/move_check.h"
#include "core/rules/notation.h"
#include "core/text/plain.h"
#include "core/text/text.h"

/* The grammar of a reply. Its opening is the lines, each understood to the last word, as far as its
 * request; only that can act. What follows it can cast doubt, the more readily the nearer it is. */

typedef struct {
    size_t start, end; /* its lines */
    Kinds kinds;       /* of its words */
    GuestRequest request;
    Certainty certainty; /* with REPLY_PROBABLE, the rest means nothing */
} Opening;

Opening opening_read(const Lines *lines, const Game *shown);

/* Whether the line below a certain opening may go on with its sentence, as "moment please" does
 * below "1". */
bool opening_runs_on(const Opening *opening, const Lines *lines);

/* What a reply that is not certain most likely asks for, if anything. It is in guess.c. */
GuestRequest guess_request(const Lines *lines, const Game *shown);

/* For those two. */
Wish wish_of(WordKind kind);
Consent consent_of(WordKind kind, const Game *shown);
bool is_legal_move(const Game *shown, Move move);
void request_add_pause_end(GuestRequest *request, const Word *word);

#define CONSENTS KINDS_BETWEEN(JOIN, DECLINE)
#define WISHES (KINDS_BETWEEN(DRAW, STOP) & ~PAUSE_ENDS)
#define PAUSE_ENDS (KIND(SPAN) | KIND(DATE))

/* Footers have these too. */
#define FOOTER_WORDS (KIND(STOP) | KIND(BOARD) | KIND(HELP))

Wish wish_of(WordKind kind) {
    static const Wish wishes[WORD_UNKNOWN + 1] = {
        [WORD_DRAW] = WISH_DRAW,      [WORD_TAKEBACK] = WISH_TAKEBACK,
        [WORD_RESIGN] = WISH_RESIGN,  [WORD_I_RESIGN] = WISH_RESIGN,
        [WORD_PAUSE] = WISH_PAUSE,    [WORD_RESUME] = WISH_RESUME,
        [WORD_CLAIM] = WISH_CLAIM,    [WORD_STOP] = WISH_STOP,
        [WORD_GIVE_UP] = WISH_GIVE_UP};
    return wishes[kind];
}

Consent consent_of(WordKind kind, const Game *shown) {
    static const Consent consents[WORD_UNKNOWN + 1] = {[WORD_OK] = CONSENT_YES,
                                                       [WORD_YES] = CONSENT_YES,
                                                       [WORD_NO] = CONSENT_NO,
                                                       [WORD_ACCEPT] = CONSENT_ACCEPT,
                                                       [WORD_DECLINE] = CONSENT_DECLINE};
    if (kind == WORD_PLAY_ON && shown->open[OFFER_DRAW][shown->host])
        return CONSENT_NO;
    return kind == WORD_JOIN && shown->phase == PHASE_INVITED ? CONSENT_YES : consents[kind];
}

bool is_legal_move(const Game *shown, Move move) {
    const Position *position = game_position(shown);
    return move_complete(position, &move, IGNORED) && move_check(position, move, IGNORED);
}

void request_add_pause_end(GuestRequest *request, const Word *word) {
    if (word->kind == WORD_SPAN)
        request->span = word->span;
    if (word->kind == WORD_DATE)
        memcpy(request->date, word->start, sizeof request->date - 1);
}

/* Building the request. Each of these returns false where the words contradict each other. */

static bool add_consent(GuestRequest *request, Consent consent) {
    bool agrees =
        !request->consent || consent_is_given(request->consent) == consent_is_given(consent);
    request->consent = consent > request->consent ? consent : request->consent;
    return agrees;
}

static bool repeats_move(const Word *word, const GuestRequest *request) {
    return word->kind == WORD_MOVE && request->has_move && move_equal(word->move, request->move);
}

static bool add_word(Opening *opening, const Word *word, const Game *shown) {
    GuestRequest *request = &opening->request;
    Consent consent = word->kind == WORD_OK ? CONSENT_NONE : consent_of(word->kind, shown);
    Kinds kind = KIND_BIT(word->kind), before = opening->kinds;
    opening->kinds |= kind;
    if (consent) /* a "no" after a move takes it back */
        return add_consent(request, consent) && !(word->kind == WORD_NO && request->has_move);
    if (kind & MOVE_KINDS) {
        bool agrees = !request->has_move || repeats_move(word, request);
        request->has_move = true;
        request->move = word->move;
        return agrees && !(before & KIND(PAUSE)); /* there it would be a length or a date */
    }
    if (kind & WISHES) {
        bool agrees = !request->wish || request->wish == wish_of(word->kind);
        request->wish = wish_of(word->kind);
        return agrees;
    }
    request->wants_board |= word->kind == WORD_BOARD;
    request->wants_help |= word->kind == WORD_HELP;
    request_add_pause_end(request, word);
    return !(kind & PAUSE_ENDS) || ((before & KIND(PAUSE)) && !(before & PAUSE_ENDS));
}

static bool add_lines(Opening *opening, const Lines *lines, const Game *shown) {
    for (size_t i = opening->start; i < opening->end; i++)
        for (size_t j = 0; j < lines->items[i].count; j++)
            if (!add_word(opening, &lines->items[i].words[j], shown))
                return false;
    GuestRequest *request = &opening->request;
    bool ok_answers =
        request_is_empty(request) || (request_names_offer(request) && !request->has_move);
    if ((opening->kinds & KIND(OK)) && ok_answers && !request->consent)
        request->consent = CONSENT_YES;
    return !request_is_empty(request);
}

/* Where the opening lies */

/* Whether the line is in the paragraph that ends the opening, or the first below that. */
static bool is_near(const Lines *lines, size_t end, size_t index) {
    for (size_t i = end; i < index; i++)
        if (lines->items[i].after_gap)
            return false;
    return !lines->items[index].signed_off;
}

/* A gateway's banner ends with a rule, and has nothing in it that could be a move. */
static size_t find_start(const Lines *lines) {
    for (size_t i = 0; i + 1 < lines->count; i++) {
        const Line *line = &lines->items[i], *next = line + 1;
        if (line_is_rule(line->text))
            return next->understood && (next->kinds & KIND(MOVE)) ? i + 1 : 0;
        if (line->signed_off || (line->kinds & (MOVE_KINDS | KIND(QUESTION) | KIND(CORRECTION))))
            break;
    }
    return 0;
}

static size_t find_end(const Lines *lines, size_t start) {
    size_t end = start;
    bool found = false;
    for (size_t i = start; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        if (!line->understood || (line->signed_off && start == 0))
            break;
        if (found && (!is_near(lines, end, i) || (line->after_gap && (line->kinds & FOOTER_WORDS))))
            break;
        if (line->kinds & REQUEST_KINDS & ~(found ? KIND(OK) : 0))
            end = i + 1;
        found |= (line->kinds & REQUEST_KINDS & ~KIND(OK)) != 0;
    }
    return end;
}

/* Doubts within the opening */

/* "I choose" goes with a move, and "I offer" with a draw. */
static bool words_belong(const Opening *opening, const Game *shown) {
    const GuestRequest *request = &opening->request;
    Wish wish = request->wish;
    bool plays = request->has_move || shown->phase == PHASE_INVITED;
    bool offers = wish == WISH_DRAW || request->consent >= CONSENT_ACCEPT;
    bool asks = offers || wish == WISH_TAKEBACK || wish == WISH_PAUSE || request->wants_board ||
                request->wants_help;
    Kinds strays = (plays ? 0 : KIND(OF_MOVE) | KIND(JOIN)) |
                   (shown->open[OFFER_DRAW][shown->host] ? 0 : KIND(PLAY_ON)) |
                   (asks ? 0 : KIND(OF_WISH)) | (offers ? 0 : KIND(OF_DRAW)) |
                   (wish == WISH_STOP ? 0 : KIND(OF_STOP));
    return !(opening->kinds & strays);
}

static bool parts_belong(const GuestRequest *request) {
    Wish wish = request->wish;
    bool follows_move = wish == WISH_NONE || wish == WISH_DRAW || wish == WISH_PAUSE ||
                        wish == WISH_RESUME || (wish == WISH_TAKEBACK && request->consent);
    bool follows_no = wish == WISH_NONE || request_names_offer(request);
    return (follows_move || !request->has_move) && (follows_no || request->consent != CONSENT_NO);
}

/* "Resign, please", and "Resign!" from someone who waits for a move. */
static bool orders_host(const Opening *opening, const Game *shown) {
    Kinds urging =
        KIND(PLEASE) | KIND(HOST) | (game_turn(shown) == shown->host ? KIND(EXCLAIM) : 0);
    return (opening->kinds & (KIND(RESIGN) | KIND(GIVE_UP))) && (opening->kinds & urging);
}

/* "Draw?" makes an offer, but answers none. */
static bool only_wonders(const Opening *opening, const Game *shown) {
    const GuestRequest *request = &opening->request;
    bool answers =
        request->consent || (request->wish == WISH_DRAW && shown->open[OFFER_DRAW][shown->host]);
    return (opening->kinds & KIND(QUESTION)) && answers;
}

/* A lone 9 cannot be an entry, and may be short for the one move that gets there. */
static bool is_half_a_move(const Opening *opening, const Game *shown) {
    return (opening->kinds & KIND(POINT)) &&
           count_points(position_sources(game_position(shown), opening->request.move.to)) == 1;
}

/* "Thanks!" above a footer's "Unsubscribe". */
static bool is_footer(const Opening *opening, const Lines *lines) {
    bool has_text_above = false;
    for (size_t i = opening->start; i + 1 < opening->end; i++)
        has_text_above |= (lines->items[i].kinds & (COURTESIES | KIND(OK))) != 0;
    return opening->request.wish == WISH_STOP && has_text_above;
}

static bool is_sound(const Opening *opening, const Lines *lines, const Game *shown) {
    return words_belong(opening, shown) && parts_belong(&opening->request) &&
           !orders_host(opening, shown) && !only_wonders(opening, shown) &&
           !is_half_a_move(opening, shown) && !is_footer(opening, lines);
}

/* Doubts from below */

/* Near the opening any second number casts doubt; further down only a whole legal move does. */
static bool has_rival(const Line *line, const Opening *opening, const Game *shown, bool near) {
    if ((line->kinds & (KIND(FIGURE) | KIND(DATE))) && !(line->kinds & KIND(CORRECTION)))
        return false;
    for (const Word *word = line->words; word < line->words + line->count; word++)
        if ((KIND_BIT(word->kind) & MOVE_KINDS) && !repeats_move(word, &opening->request) &&
            (near || (word->kind == WORD_MOVE && is_legal_move(shown, word->move))))
            return true;
    return false;
}

/* The words that cast doubt from the first line of the next paragraph. */
static Kinds doubting_kinds(const Opening *opening, const Game *shown) {
    const GuestRequest *request = &opening->request;
    Kinds kinds = KIND(CORRECTION) | KIND(NO) | KIND(DECLINE) | (WISHES & ~FOOTER_WORDS);
    bool yes_is_talk = request->has_move && !request->consent && !request->wish &&
                       !game_has_offer_for(shown, opponent(shown->host));
    kinds |= yes_is_talk ? 0 : CONSENTS;
    return kinds | (request->wish == WISH_PAUSE ? PAUSE_ENDS | KIND(OF_WISH) : 0);
}

/* A postscript, or a correction below the writer's name, is as near as the next line is. */
static bool is_afterthought(const Line *line, Kinds above) {
    bool below_name = line[-1].signed_off || (above & (KIND(GUEST) | KIND(SIGN_OFF)));
    return !line->signed_off &&
           (line->kinds & (KIND(POSTSCRIPT) | (below_name ? KIND(CORRECTION) : 0)));
}

static bool is_doubted(const Opening *opening, const Lines *lines, const Game *shown) {
    const Kinds in_paragraph = KINDS_BETWEEN(QUESTION, SPELLED) | KIND(STOP);
    Kinds repeated = opening->kinds & (CONSENTS | WISHES), above = 0;
    size_t end = opening->end; /* of what is about the request, understood or not */
    bool same_paragraph = true;
    for (size_t i = end; i < lines->count; above |= lines->items[i++].kinds) {
        const Line *line = &lines->items[i];
        bool near = is_near(lines, end, i) || is_afterthought(line, above);
        same_paragraph &= !line->after_gap;
        Kinds doubting = doubting_kinds(opening, shown) | (same_paragraph ? in_paragraph : 0);
        if (near && (line->kinds & doubting & ~repeated))
            return true;
        if (!line->signed_off && has_rival(line, opening, shown, near))
            return true;
        if (near && (line->kinds & REQUEST_KINDS & ~(KIND(OK) | FOOTER_WORDS | PAUSE_ENDS))) {
            end = i + 1;
            same_paragraph = true;
        }
    }
    return false;
}

static bool stands_alone(const Opening *opening, const Lines *lines) {
    const Kinds polite = KINDS_BETWEEN(MARK, GUEST) & ~KIND(CASUAL);
    if (opening->start > 0 || (opening->kinds & KIND(CASUAL)) || lines->count == MAX_LINES)
        return false;
    for (size_t i = opening->end; i < lines->count; i++)
        if (lines->items[i].is_signature ? lines->items[i].says_more
                                         : (lines->items[i].kinds & ~polite) != 0)
            return false;
    return true;
}

/* "OK" and "Draw?" often begin a thought that goes on, and "OK, thanks" may be just a nod. */
static Certainty weigh(const Opening *opening, const Lines *lines) {
    bool only_ok = (opening->kinds & REQUEST_KINDS) == KIND(OK);
    if (!stands_alone(opening, lines))
        return only_ok || (opening->kinds & KIND(QUESTION)) ? REPLY_PROBABLE : REPLY_CERTAIN;
    return only_ok && (opening->kinds & COURTESIES) ? REPLY_CERTAIN : REPLY_ALONE;
}

/* A last line that does not fit with those above it is judged as any other line below. */
Opening opening_read(const Lines *lines, const Game *shown) {
    size_t start = find_start(lines);
    for (size_t end = find_end(lines, start); end > start; end--) {
        Opening opening = {start, end};
        if ((lines->items[end - 1].kinds & REQUEST_KINDS) && add_lines(&opening, lines, shown) &&
            is_sound(&opening, lines, shown) && !is_doubted(&opening, lines, shown))
            opening.certainty = weigh(&opening, lines);
        if (opening.certainty != REPLY_PROBABLE)
            return opening;
    }
    return (Opening){0};
}

/* Sentences that run on */

static bool ends_sentence(const Word *word) {
    return *word->start == '.' ? word->kind == WORD_BREAK
                               : KIND_BIT(word->kind) & (KIND(EXCLAIM) | KIND(QUESTION));
}

static bool begins_no_sentence(const Word *word) {
    const char *text = formatted("%.*s", (int)(word->end - word->start), word->start);
    return is_among(text, "is isn't was wasn't looks seems or but ist est es");
}

/* A phone gives every line a capital, so below a lone word or number any words may go on with it.
 * A whole move is seldom part of a sentence, and may have a nickname below it. */
bool opening_runs_on(const Opening *opening, const Lines *lines) {
    if (opening->end == lines->count)
        return false;
    const Line *next = &lines->items[opening->end];
    const Word *last = &next[-1].words[next[-1].count - 1], *first = next->words;
    bool begins_with_prose = first->kind == WORD_UNKNOWN && !line_is_rule(next->text);
    bool begins_anew =
        KIND_BIT(first->kind) & (KINDS_BETWEEN(GREETING, SIGN_OFF) | KINDS_BETWEEN(OK, YES));
    if (next->understood || begins_anew || ends_sentence(last) ||
        (next->is_signature && !begins_with_prose))
        return false;
    bool is_lower_case =
        begins_with_prose && character_is_lower_case(text_next(&(const char *){first->start}));
    if (begins_no_sentence(first))
        return true;
    if (next[-1].kinds & KIND(MOVE))
        return is_lower_case && next->count > 1 && !next->after_gap;
    return is_lower_case || !next->after_gap;
}

/* What a reply that is not certain most likely asks for. A guess is only ever asked about, so a
 * wrong one costs a mail and nothing else. */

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

static void add_part(Buffer *out, const char *text, size_t length) {
    if (length > 0 && out->length <= MAX_REMARK_BYTES)
        buffer_printf(out, "%s%.*s", out->length ? " " : "", (int)length, text);
}

/* Adds what a clause of the opening says to the host, such as "good luck". */
static void add_clause(Buffer *out, const Word *first, const Word *last) {
    const Kinds friendly = COURTESIES | KIND(CASUAL);
    Kinds kinds = 0;
    for (const Word *word = first; word <= last; word++)
        kinds |= KIND_BIT(word->kind);
    for (const Word *word = first; (kinds & REQUEST_KINDS) && word <= last; word++)
        if (KIND_BIT(word->kind) & COURTESIES)
            add_part(out, word->start, (size_t)(word->end - word->start));
    if ((kinds & REQUEST_KINDS) || !(kinds & (friendly | KIND(OF_MOVE))))
        return;
    last -= last > first && last->kind == WORD_BREAK && *last->start != '.';
    add_part(out, first->start, (size_t)(last->end - first->start));
}

static void add_clauses(Buffer *out, const Line *line) {
    const Word *first = line->words, *end = line->words + line->count;
    for (const Word *word = first; word < end; word++) {
        if (word + 1 < end && word->kind != WORD_BREAK && word->kind != WORD_EXCLAIM)
            continue;
        if (*word->start != ':') /* "My move:" says nothing by itself */
            add_clause(out, first, word);
        first = word + 1;
    }
}

static void finish_remark(Buffer *remark) {
    if (remark->length > MAX_REMARK_BYTES) {
        buffer_truncate(remark, text_prefix(remark->data, MAX_REMARK_BYTES - strlen("...")));
        buffer_add(remark, "...");
    }
}

static void write_remark(Buffer *out, const Lines *lines, const Opening *opening) {
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        if (i >= opening->start && i < opening->end)
            add_clauses(out, line);
        else if (!line->is_signature)
            add_part(out, line->text, strlen(line->text));
    }
    finish_remark(out);
}

/* With a space for each sign, so that "ben.jones" is two names. One letter is none. */
static void add_names(Buffer *out, const char *names) {
    AUTO(Buffer) plain = {0};
    plain_add(&plain, names);
    for (const char *at = buffer_text(&plain); *at;) {
        const char *start = at, *end = at;
        while (character_is_letter(text_next(&at)))
            end = at;
        if (end - start > 1)
            buffer_printf(out, "%.*s ", (int)(end - start), start);
    }
}

/* A signature that casts doubt on a move would cast it on the "yes" too, for ever. So below that
 * answer's paragraph only a correction counts. */
static Opening read_answer(Lines *lines, const Game *shown) {
    size_t count = lines->count, end = 1;
    while (end < count && !lines->items[end].after_gap)
        end++;
    for (const Line *line = lines->items + end; line < lines->items + count; line++)
        if (!line->is_signature &&
            ((line->kinds & KIND(CORRECTION)) || line->words[0].kind == WORD_NO))
            return (Opening){0};
    lines->count = end;
    Opening opening = opening_read(lines, shown);
    lines->count = count;
    return request_is_yes_or_no(&opening.request) ? opening : (Opening){0};
}

/* "9" and "3/9?" tell the host nothing. */
static bool is_just_a_move(const Lines *lines) {
    const Kinds terse = KINDS_BETWEEN(MARK, PLEASE) | KIND(OF_MOVE) | MOVE_KINDS | KIND(QUESTION);
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        if (!line->is_signature && (line->kinds & ~terse))
            return false;
    return true;
}

/* What the reply could mean for an earlier one. */
static void weigh_as_second(GuestReply *reply, const Lines *lines) {
    Kinds kinds = 0;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        kinds |= line->is_signature ? 0 : line->kinds;
    reply->retracts = (kinds & (KIND(CORRECTION) | KIND(NO) | KIND(DECLINE))) ||
                      ((kinds & KIND(NOT)) && (kinds & (REQUEST_KINDS | KIND(OF_MOVE))));
    reply->is_courtesy = !(kinds & ~KINDS_BETWEEN(MARK, GUEST));
}

static void read_lines(GuestReply *reply, Lines *lines, const ReplyContext *context) {
    const Opening none = {0};
    Opening opening = opening_read(lines, context->shown);
    if (opening.certainty == REPLY_PROBABLE && context->answers_question && lines->count > 0)
        opening = read_answer(lines, context->shown);
    weigh_as_second(reply, lines);
    write_remark(&reply->text, lines, &none);
    /* Else a signature that we do not know would have us ask for ever. */
    bool is_answer = context->answers_question && request_is_yes_or_no(&opening.request);
    if (opening.certainty == REPLY_PROBABLE || context->is_doubtful ||
        (!is_answer && opening_runs_on(&opening, lines)) ||
        (context->host_has_asked && (opening.kinds & KIND(POINT)))) {
        reply->request = guess_request(lines, context->shown);
        if (!is_just_a_move(lines))
            write_remark(&reply->remark, lines, &none);
        return;
    }
    reply->request = opening.request;
    reply->certainty = opening.certainty;
    write_remark(&reply->remark, lines, &opening);
}

bool guest_reply_read(GuestReply *reply, char *text, const ReplyContext *context) {
    AUTO(Buffer) host = {0}, guest = {0};
    AUTO(Names) own = {0};
    Lines *lines = NULL;
    add_names(&host, context->original.name);
    add_names(&guest, context->guest_names);
    WordContext words = {game_position(context->shown), buffer_text(&host), buffer_text(&guest)};
    if (quote_strip(text, &context->original, &own))
        lines = lines_read(&own, &words);
    bool ok = lines;
    if (ok)
        read_lines(reply, lines, context);
    lines_free(lines);
    return ok;
}

bool guest_reply_corrects(const GuestReply *reply, const GuestRequest *earlier, bool ends_game) {
    const GuestRequest *later = &reply->request;
    if (reply->retracts || (reply->certainty == REPLY_PROBABLE && later->wish == WISH_TAKEBACK))
        return true;
    if (ends_game)
        return !reply->is_courtesy &&
               !(reply->certainty == REPLY_ALONE && later->wish == earlier->wish &&
                 later->consent == earlier->consent && !later->has_move);
    return later->has_move && earlier->has_move && !move_equal(later->move, earlier->move);
}

void guest_reply_release(GuestReply *reply) {
    buffer_release(&reply->remark);
    buffer_release(&reply->text);
}
