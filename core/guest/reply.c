/* The grammar of a reply. Its opening is the lines as far as its request, each understood to the
 * last word, and only the opening can act. What follows it can cast doubt, the more readily the
 * nearer it is. A reply without a certain opening gets a guess, which is only ever asked about. */
#include "core/guest/reply.h"

#include "core/guest/word.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

#define POLITE_KINDS KINDS_BETWEEN(WORD_MARK, WORD_GUEST)
#define COURTESIES (WORD_COURTESY | WORD_SIGN_OFF)
#define CONSENTS KINDS_BETWEEN(WORD_JOIN, WORD_DECLINE)
#define WISHES KINDS_BETWEEN(WORD_DRAW, WORD_STOP)
#define PAUSE_ENDS (WORD_SPAN | WORD_DATE)

/* Requests that the footers of mail programs and lists have too. */
#define FOOTER_WORDS (WORD_STOP | WORD_BOARD | WORD_HELP)

typedef struct {
    const Game *shown;
    Lines lines, below; /* its own lines, and all that follow them */
    bool after_banner;
    Kinds kinds; /* of its words */
    GuestRequest request;
    Certainty certainty; /* REPLY_PROBABLE where the reply has no certain opening */
} Opening;

static bool host_offers_draw(const Game *shown) {
    return shown->open[OFFER_DRAW][shown->host];
}

static bool is_legal_move(const Game *shown, Move move) {
    const Position *position = game_position(shown);
    Error error;
    return move_complete(position, &move, &error) && move_check(position, move, &error);
}

static Consent consent_of(Kinds kind, const Game *shown) {
    if ((kind & (WORD_OK | WORD_YES)) || (kind == WORD_JOIN && shown->phase == PHASE_INVITED))
        return CONSENT_YES;
    if (kind == WORD_NO || (kind == WORD_PLAY_ON && host_offers_draw(shown)))
        return CONSENT_NO;
    if (kind == WORD_ACCEPT)
        return CONSENT_ACCEPT;
    return kind == WORD_DECLINE ? CONSENT_DECLINE : CONSENT_NONE;
}

static void add_pause_end(GuestRequest *request, const Word *word) {
    if (word->kind == WORD_SPAN)
        request->span = word->span;
    if (word->kind == WORD_DATE)
        memcpy(request->date, word->start, sizeof request->date - 1);
}

/* Building the opening's request */

/* Whether the word is a move or a point, and does not just repeat the request's move. */
static bool is_other_move(const Word *word, const GuestRequest *request) {
    return word->kind == WORD_POINT ||
           (word->kind == WORD_MOVE &&
            !(request->has_move && move_equal(word->move, request->move)));
}

/* False where the word contradicts those before it. */
static bool add_word(Opening *opening, const Word *word) {
    GuestRequest *request = &opening->request, old = *request;
    Kinds kind = word->kind, before = opening->kinds;
    Consent consent = consent_of(kind, opening->shown);
    opening->kinds |= kind;
    if (consent && kind != WORD_OK) {
        if (consent > old.consent)
            request->consent = consent;
        if (kind == WORD_NO && old.has_move) /* a "no" after a move takes it back */
            return false;
        return !old.consent || consent_is_given(old.consent) == consent_is_given(consent);
    }
    if (kind & MOVE_KINDS) {
        request->has_move = true;
        request->move = word->move;
        /* After "pause" it would be a length or a date. */
        return !(old.has_move && is_other_move(word, &old)) && !(before & WORD_PAUSE);
    }
    if (word->wish) {
        request->wish = word->wish;
        return !old.wish || old.wish == word->wish;
    }
    request->wants_board |= kind == WORD_BOARD;
    request->wants_help |= kind == WORD_HELP;
    add_pause_end(request, word);
    return !(kind & PAUSE_ENDS) || ((before & WORD_PAUSE) && !(before & PAUSE_ENDS));
}

/* False where the words contradict each other, or ask for nothing. "OK" is a yes only by itself, or
 * beside the name of an offer. */
static bool build_request(Opening *opening) {
    GuestRequest *request = &opening->request;
    FOR_EACH (line, &opening->lines)
        FOR_EACH (word, line)
            if (!add_word(opening, word))
                return false;
    if ((opening->kinds & WORD_OK) && !request->consent && !request->has_move &&
        (request_is_empty(request) || request_names_offer(request)))
        request->consent = CONSENT_YES;
    return !request_is_empty(request);
}

/* Doubts within the opening */

/* Whether some word lacks the request that it goes with, as "I choose" needs a move and "I offer"
 * a draw. Beside any other wish, "I offer you" would be an offer to the host. */
static bool has_stray_word(const Opening *opening) {
    const GuestRequest *request = &opening->request;
    Wish wish = request->wish;
    bool plays = request->has_move || opening->shown->phase == PHASE_INVITED;
    bool offers = wish == WISH_DRAW || request->consent >= CONSENT_ACCEPT;
    bool asks = offers || (opening->kinds & (WORD_TAKEBACK | WORD_PAUSE | WORD_BOARD | WORD_HELP));
    Kinds strays = (plays ? 0 : WORD_OF_MOVE | WORD_JOIN) |
                   (host_offers_draw(opening->shown) ? 0 : WORD_PLAY_ON) |
                   (asks ? 0 : WORD_OF_WISH) | (offers ? 0 : WORD_OF_DRAW) |
                   (wish == WISH_STOP ? 0 : WORD_OF_STOP);
    return opening->kinds & strays;
}

static bool is_doubtful(Opening *opening) {
    const GuestRequest *request = &opening->request;
    const Game *shown = opening->shown;
    Kinds kinds = opening->kinds;
    /* Some wishes make no sense after a move, or after a "no". */
    Kinds after_move =
        WORD_DRAW | WORD_PAUSE | WORD_RESUME | (request->consent ? WORD_TAKEBACK : 0);
    if (request->has_move && (kinds & WISHES & ~after_move))
        return true;
    if (request->consent == CONSENT_NO && request->wish && !request_names_offer(request))
        return true;
    /* "Resign, please" may be an order to the host, as may "Resign!" from a guest who waits. */
    Kinds urging = WORD_PLEASE | WORD_HOST | (game_turn(shown) == shown->host ? WORD_EXCLAIM : 0);
    if ((kinds & (WORD_RESIGN | WORD_GIVE_UP)) && (kinds & urging))
        return true;
    /* "Draw?" makes an offer, but answers none. */
    bool answers = request->consent || ((kinds & WORD_DRAW) && host_offers_draw(shown));
    if ((kinds & WORD_QUESTION) && answers)
        return true;
    /* A lone 9 cannot be an entry, and may be short for the one move that gets there. */
    if ((kinds & WORD_POINT) &&
        count_points(position_sources(game_position(shown), request->move.to)) == 1)
        return true;
    /* An "Unsubscribe" on a line below "Thanks!" may be a footer's. */
    FOR_EACH (line, &opening->lines)
        if ((kinds & WORD_STOP) && (line->kinds & (COURTESIES | WORD_OK)) &&
            line + 1 < opening->below.items)
            return true;
    return has_stray_word(opening);
}

/* Doubts from the lines below */

/* Whether the line has a move that competes with the opening's. Near the opening any other number
 * does; further down, only a whole legal move. */
static bool has_rival(const Opening *opening, const Line *line, bool is_near) {
    if (line->signed_off ||
        ((line->kinds & (WORD_FIGURE | WORD_DATE)) && !(line->kinds & WORD_CORRECTION)))
        return false;
    FOR_EACH (word, line)
        if (is_other_move(word, &opening->request) &&
            (is_near || (word->kind == WORD_MOVE && is_legal_move(opening->shown, word->move))))
            return true;
    return false;
}

/* The kinds of word that cast doubt on the opening from a line near it. */
static Kinds doubting_kinds(const Opening *opening, bool same_paragraph) {
    const GuestRequest *request = &opening->request;
    const Game *shown = opening->shown;
    Kinds kinds = WORD_CORRECTION | WORD_NO | WORD_DECLINE | (WISHES & ~WORD_STOP);
    /* A "yes" is mere talk below a bare move, unless there is an offer to answer. */
    if (!request->has_move || request->consent || request->wish ||
        game_has_offer_for(shown, opponent(shown->host)))
        kinds |= CONSENTS;
    if (request->wish == WISH_PAUSE)
        kinds |= PAUSE_ENDS | WORD_OF_WISH;
    if (same_paragraph)
        kinds |= KINDS_BETWEEN(WORD_QUESTION, WORD_SPELLED) | WORD_STOP;
    Kinds repeated = opening->kinds & (CONSENTS | WISHES);
    return kinds & ~repeated;
}

/* A line is near if it is in the paragraph of the last line about the request, or the first below
 * that. A postscript, and a correction below the writer's name, are near wherever they stand. */
static bool is_doubted_below(Opening *opening) {
    Kinds above = 0;
    bool same_paragraph = true;
    FOR_EACH (line, &opening->below) {
        bool below_name = line[-1].signed_off || (above & (WORD_GUEST | WORD_SIGN_OFF));
        bool is_afterthought = line->kinds & (WORD_POSTSCRIPT | (below_name ? WORD_CORRECTION : 0));
        bool is_near = !line->signed_off && (same_paragraph || is_afterthought);
        if (line->after_gap)
            same_paragraph = false;
        if (has_rival(opening, line, is_near) ||
            (is_near && (line->kinds & doubting_kinds(opening, same_paragraph))))
            return true;
        if (is_near && (line->kinds & (MOVE_KINDS | CONSENTS | (WISHES & ~WORD_STOP))))
            same_paragraph = true;
        above |= line->kinds;
    }
    return false;
}

/* Whether the opening is all that was written, but for courtesies and a signature. */
static bool stands_alone(Opening *opening) {
    FOR_EACH (line, &opening->below)
        if (line->is_signature ? line->says_more : line->kinds & (~POLITE_KINDS | WORD_CASUAL))
            return false;
    return !opening->after_banner && !(opening->kinds & WORD_CASUAL) &&
           opening->lines.count + opening->below.count < MAX_LINES;
}

/* "OK" and "Draw?" often begin a thought that goes on, and "OK, thanks" may be just a nod. */
static Certainty weigh(Opening *opening) {
    Kinds kinds = opening->kinds;
    bool only_ok = (kinds & REQUEST_KINDS) == WORD_OK;
    if (is_doubtful(opening) || is_doubted_below(opening))
        return REPLY_PROBABLE;
    if (!stands_alone(opening))
        return only_ok || (kinds & WORD_QUESTION) ? REPLY_PROBABLE : REPLY_CERTAIN;
    return only_ok && (kinds & COURTESIES) ? REPLY_CERTAIN : REPLY_ALONE;
}

/* Finding the opening */

static Lines lines_from(Lines lines, size_t start) {
    return (Lines){lines.items + start, lines.count - start};
}

/* A gateway's banner that quote.c does not know ends with a rule, has nothing in it that could be
 * a move, and has a plain move below it. Returns how many lines it has, or 0. */
static size_t count_banner_lines(Lines lines) {
    for (size_t count = 1; count < lines.count; count++) {
        const Line *line = &lines.items[count - 1], *next = line + 1;
        if (text_is_rule(line->text))
            return next->is_understood && (next->kinds & WORD_MOVE) ? count : 0;
        if (line->signed_off || (line->kinds & (MOVE_KINDS | WORD_QUESTION | WORD_CORRECTION)))
            break;
    }
    return 0;
}

/* The most lines that the opening can have. Once a request has been found, only a line near it can
 * add to it. A banner's rule looks like the start of a signature, so that is ignored below one. */
static size_t count_opening_lines(Lines lines, bool after_banner) {
    size_t count = 0;
    bool found = false, past_gap = false;
    FOR_EACH (line, &lines) {
        bool is_far =
            past_gap || line->signed_off || (line->after_gap && (line->kinds & FOOTER_WORDS));
        if (!line->is_understood || (line->signed_off && !after_banner) || (found && is_far))
            break;
        past_gap |= line->after_gap;
        if (line->kinds & REQUEST_KINDS & ~(found ? WORD_OK : 0)) {
            count = (size_t)(line + 1 - lines.items);
            past_gap = false;
        }
        found |= line->kinds & REQUEST_KINDS & ~WORD_OK;
    }
    return count;
}

/* Returns the longest opening that is certain, or {0}. A last line that does not fit with those
 * above it is judged as any other line below. */
static Opening find_opening(Lines all, const Game *shown) {
    size_t banner = count_banner_lines(all);
    Lines lines = lines_from(all, banner);
    for (size_t count = count_opening_lines(lines, banner); count > 0; count--) {
        Opening opening = {
            shown, {lines.items, count}, lines_from(lines, count), .after_banner = banner};
        if ((lines.items[count - 1].kinds & REQUEST_KINDS) && build_request(&opening))
            opening.certainty = weigh(&opening);
        if (opening.certainty != REPLY_PROBABLE)
            return opening;
    }
    return (Opening){0};
}

/* Returns the opening if it is a yes or no to our question, or {0}. A signature that casts doubt on
 * a move would cast it on the "yes" too, for ever. So below the first paragraph only a correction
 * counts. */
static Opening find_answer(Lines lines, const Game *shown) {
    Lines paragraph = {lines.items};
    bool is_below = false;
    FOR_EACH (line, &lines) {
        is_below |= line->after_gap;
        if (!is_below)
            paragraph.count++;
        else if (!line->is_signature &&
                 ((line->kinds & WORD_CORRECTION) || line->items[0].kind == WORD_NO))
            return (Opening){0};
    }
    Opening opening = find_opening(paragraph, shown);
    return request_is_yes_or_no(&opening.request) ? opening : (Opening){0};
}

static const char *text_between(const Word *first, const Word *last) {
    return formatted("%.*s", (int)(last->end - first->start), first->start);
}

static bool is_full_stop(const Word *word) {
    return word->kind == WORD_BREAK && *word->start == '.';
}

/* Whether the line below the opening may go on with its sentence, as "moment please" does below
 * "1". A phone gives every line a capital, so below a lone word or number any words may do so. A
 * whole move is seldom part of a sentence, and may have a nickname below it. */
static bool runs_on(const Opening *opening) {
    const Line *next = opening->below.items, *line = next - 1;
    if (opening->below.count == 0 || next->is_understood)
        return false;
    const Word *last = &line->items[line->count - 1], *first = next->items;
    bool ends_sentence = is_full_stop(last) || (last->kind & (WORD_EXCLAIM | WORD_QUESTION));
    bool begins_anew =
        first->kind & (WORD_GREETING | COURTESIES | KINDS_BETWEEN(WORD_OK, WORD_YES));
    bool is_plain_signature =
        next->is_signature && (first->kind != WORD_UNKNOWN || text_is_rule(next->text));
    if (ends_sentence || begins_anew || is_plain_signature)
        return false;
    if (is_among(text_between(first, first), "is isn't was wasn't looks seems or but ist est es"))
        return true;
    if (line->kinds & WORD_MOVE)
        return first->is_prose && next->count > 1 && !next->after_gap;
    return first->is_prose || !next->after_gap;
}

/* Guessing. A wrong guess costs a mail and nothing else. */

typedef struct {
    const Game *shown;
    Kinds kinds; /* of the lines so far */
    GuestRequest request;
    bool from_point; /* the request's move is guessed from one number */
} Guess;

static bool is_number(const Word *word) {
    return word->kind & (WORD_POINT | WORD_SPELLED);
}

/* Looks at `word` for a legal move: a whole one, or two numbers close together, as in "de 3 a 9".
 * Returns the move's last word, or NULL. */
static const Word *find_whole_move(const Game *shown, const Line *line, const Word *word,
                                   Move *move) {
    enum { REACH = 3 };
    *move = word->move;
    if (word->kind == WORD_MOVE && is_legal_move(shown, *move))
        return word;
    for (const Word *last = word + 1;
         is_number(word) && last - word <= REACH && last < line->items + line->count; last++) {
        *move = (Move){word->move.to, last->move.to};
        if (is_number(last) && is_legal_move(shown, *move))
            return last;
    }
    return NULL;
}

/* Takes a lone point for a new end of the move so far, or else for the end of the one move that
 * gets there, or for an entry. False where that is not legal. */
static bool find_move_to(const Guess *guess, uint8_t point, Move *move) {
    Points sources = position_sources(game_position(guess->shown), point);
    *move = (Move){guess->request.move.from, point};
    if (!is_legal_move(guess->shown, *move))
        move->from = count_points(sources) == 1 ? (uint8_t)first_point(sources) : BAR;
    return is_legal_move(guess->shown, *move);
}

/* The first move counts, unless a later one is put as a correction. */
static void guess_move(Guess *guess, const Line *line) {
    enum { FEW = 4 };
    GuestRequest *request = &guess->request;
    bool corrects = (guess->kinds & (WORD_CORRECTION | WORD_NO)) || line->unknown_count == 0;
    bool may_have_points = line->unknown_count <= FEW && !(line->kinds & WORD_FIGURE);
    FOR_EACH (word, line) {
        Move move;
        const Word *last = find_whole_move(guess->shown, line, word, &move);
        bool is_point = !last && may_have_points && is_number(word) &&
                        find_move_to(guess, word->move.to, &move);
        bool is_denied = word > line->items && word[-1].kind == WORD_NOT;
        bool is_better = !request->has_move || corrects || (last && guess->from_point);
        if ((last || is_point) && !is_denied && is_better) {
            guess->from_point = is_point && (!request->has_move || guess->from_point);
            request->has_move = true;
            request->move = move;
        }
        if (last)
            word = last;
    }
}

/* The first wish counts, and of a pause the first end. */
static void guess_wish(GuestRequest *request, const Line *line) {
    FOR_EACH (word, line) {
        if (!request->wish)
            request->wish = word->wish;
        if (request->wish == WISH_PAUSE && !request->span && !request->date[0])
            add_pause_end(request, word);
    }
}

/* Words such as "no" are common, so they count only as the first word that is not harmless. An
 * "accept" counts anywhere, if nothing negates it and the match waits for the guest. */
static Consent guess_consent(const Guess *guess, Lines lines) {
    const Game *shown = guess->shown;
    bool negates = guess->kinds & (WORD_NOT | WORD_NO | WORD_DECLINE);
    if (guess->request.wish) /* an offer that is named beside a negation is being turned down */
        return negates && request_names_offer(&guess->request) ? CONSENT_DECLINE : CONSENT_NONE;
    Kinds first = 0;
    FOR_EACH (line, &lines)
        FOR_EACH (word, line)
            if (!first)
                first = word->kind & ~HARMLESS_KINDS;
    Consent consent = consent_of(first, shown);
    bool accepts =
        (guess->kinds & WORD_ACCEPT) && !negates && game_awaits(shown, opponent(shown->host));
    return !consent && accepts ? CONSENT_ACCEPT : consent;
}

/* Where nothing legal is asked for: a move whose fault the guest can be told, or the pass that they
 * have to make. */
static GuestRequest last_resort(Lines lines, const Game *shown) {
    FOR_EACH (line, &lines)
        FOR_EACH (word, line)
            if (word->kind == WORD_MOVE && !word->is_vague && !line->signed_off &&
                !is_legal_move(shown, word->move))
                return (GuestRequest){.has_move = true, .move = word->move};
    bool must_pass = game_turn(shown) == opponent(shown->host) && is_legal_move(shown, MOVE_PASS);
    return (GuestRequest){.has_move = must_pass && lines.count > 0, .move = MOVE_PASS};
}

/* What the reply most likely asks for, if anything. A move wins over a wish, unless it comes from
 * one number or may be the end of a pause. */
static GuestRequest guess_request(Lines lines, const Game *shown) {
    Guess guess = {shown};
    GuestRequest *request = &guess.request;
    FOR_EACH (line, &lines) {
        bool is_plain_move = line->is_understood && (line->kinds & WORD_MOVE);
        if (line->signed_off && (!is_plain_move || request->has_move))
            continue;
        guess.kinds |= line->kinds;
        if (game_turn(shown) != shown->host)
            guess_move(&guess, line);
        guess_wish(request, line);
    }
    if (request->has_move && (!request->wish || (!guess.from_point && request->wish != WISH_PAUSE)))
        return (GuestRequest){.has_move = true, .move = request->move};
    request->has_move = false;
    request->consent = guess_consent(&guess, lines);
    return request_is_empty(request) ? last_resort(lines, shown) : *request;
}

/* The remark */

static void add_part(Buffer *out, const char *text) {
    if (out->length <= MAX_REMARK_BYTES)
        buffer_printf(out, "%s%s", out->length ? " " : "", text);
}

/* Adds what a clause of the opening says to the host, such as "good luck". Of a clause with the
 * request in it, only the courtesies are kept. */
static void add_clause(Buffer *out, const Word *first, const Word *last, Kinds kinds) {
    if (kinds & REQUEST_KINDS) {
        for (const Word *word = first; word <= last; word++)
            if (word->kind & COURTESIES)
                add_part(out, text_between(word, word));
    } else if (kinds & (COURTESIES | WORD_CASUAL | WORD_OF_MOVE)) {
        bool ends_in_comma = last->kind == WORD_BREAK && !is_full_stop(last);
        add_part(out, text_between(first, last - ends_in_comma));
    }
}

static void add_clauses(Buffer *out, const Line *line) {
    const Word *first = line->items;
    Kinds kinds = 0;
    FOR_EACH (word, line) {
        kinds |= word->kind;
        if (word + 1 < line->items + line->count && !(word->kind & (WORD_BREAK | WORD_EXCLAIM)))
            continue;
        if (*word->start != ':') /* "My move:" says nothing by itself */
            add_clause(out, first, word, kinds);
        first = word + 1;
        kinds = 0;
    }
}

/* The lines as one remark, without the signature or the request of an opening. */
static const char *remark_of(Lines lines) {
    AUTO(Buffer) parts = {0}, remark = {0};
    FOR_EACH (line, &lines)
        if (line->in_opening)
            add_clauses(&parts, line);
        else if (!line->is_signature)
            add_part(&parts, line->text);
    text_add_tidy(&remark, buffer_text(&parts));
    const char *text = buffer_text(&remark);
    if (remark.length <= MAX_REMARK_BYTES)
        return formatted("%s", text);
    return formatted("%.*s...", (int)text_prefix(text, MAX_REMARK_BYTES - strlen("...")), text);
}

/* The whole reply */

/* The opening on which we may act, or {0}. */
static Opening find_certain_opening(Lines lines, const ReplyContext *context) {
    Opening opening = find_opening(lines, context->shown);
    if (opening.certainty == REPLY_PROBABLE && context->answers_question)
        opening = find_answer(lines, context->shown);
    /* An answer to our question may run on, or an unknown signature would have us ask for ever. */
    bool is_answer = context->answers_question && request_is_yes_or_no(&opening.request);
    if (opening.certainty == REPLY_PROBABLE || context->is_doubtful ||
        (!is_answer && runs_on(&opening)) ||
        (context->host_has_asked && (opening.kinds & WORD_POINT)))
        return (Opening){0};
    return opening;
}

GuestReply reply_read(const char *text, const ReplyContext *context) {
    AUTO(Names) own = {0};
    quote_strip(text, &context->original, &own);
    Lines lines = lines_read(&own, game_position(context->shown), context->original.name,
                             context->guest_names);
    Opening opening = find_certain_opening(lines, context);
    Kinds kinds = 0;
    FOR_EACH (line, &lines)
        if (!line->is_signature)
            kinds |= line->kinds;
    GuestReply reply = {
        .request = opening.certainty ? opening.request : guess_request(lines, context->shown),
        .certainty = opening.certainty,
        .text = remark_of(lines),
        .retracts = (kinds & (WORD_CORRECTION | WORD_NO | WORD_DECLINE)) ||
                    ((kinds & WORD_NOT) && (kinds & (REQUEST_KINDS | WORD_OF_MOVE))),
        .is_courtesy = !(kinds & ~POLITE_KINDS),
    };
    FOR_EACH (line, &opening.lines)
        line->in_opening = true;
    /* An uncertain "9" or "3/9?" tells the host nothing. */
    Kinds terse = KINDS_BETWEEN(WORD_MARK, WORD_PLEASE) | WORD_OF_MOVE | MOVE_KINDS | WORD_QUESTION;
    reply.remark = opening.certainty || (kinds & ~terse) ? remark_of(lines) : "";
    free(lines.items);
    return reply;
}

bool reply_corrects(const GuestReply *reply, const GuestRequest *earlier, bool ends_game) {
    const GuestRequest *later = &reply->request;
    if (reply->retracts || (reply->certainty == REPLY_PROBABLE && later->wish == WISH_TAKEBACK))
        return true;
    if (!ends_game)
        return later->has_move && earlier->has_move && !move_equal(later->move, earlier->move);
    bool repeats = reply->certainty == REPLY_ALONE && later->wish == earlier->wish &&
                   later->consent == earlier->consent && !later->has_move;
    return !reply->is_courtesy && !repeats;
}
