#include "core/guest/word.h"

#include "core/rules/notation.h"
#include "core/text/text.h"

typedef struct {
    Kinds kind;
    const char *phrases; /* in lower case, with "|" between them */
    Wish wish;
    bool is_vague;
} Meaning;

/* Every word that a reply is read with. The longest phrase wins, and then the first.
 *
 * Harmless words are skipped in any order, so add only those from which no harmful sentence can be
 * built: "I'll go" is here, but with "I", "go" and "on" apart, "I go on 3/9" would be played. */
static const Meaning vocabulary[] = {
    {WORD_MARK, "'|‘|*|_|`|[|]|)|•|·"},
    {WORD_BREAK, ",|.|;|:|(|-|–|—|、|。|،"},
    {WORD_EXCLAIM, "!|¡"},
    {WORD_FILLER, "then|so|well|now|and|this time|right,|right then|good,|great,|cool,"},
    {WORD_PLEASE, "please|pls|plz|bitte|por favor|s'il te plaît|s'il vous plaît|пожалуйста"},
    {WORD_GREETING,
     "hi|hi there|hi again|hello|hello again|hey|hiya|dear|morning|good morning|good afternoon|"
     "good evening|hallo|moin|servus|liebe|lieber|guten morgen|guten tag|guten abend|bonjour|"
     "bonsoir|salut|coucou|cher|chère|hola|querida|querido|buenos días|olá|oi|bom dia|ciao|"
     "buongiorno|hoi|beste|hej|hei|cześć|ahoj|szia|merhaba|привет|здравствуйте|добрый день|"
     "привіт|こんにちは|你好|안녕하세요"},
    {WORD_COURTESY,
     "thanks|thank you|thx|many thanks|thanks a lot|thank you very much|thanks for the game|"
     "thank you for the game|thanks for waiting|thanks for the invitation|thanks for the invite|"
     "sorry|apologies|sorry for the wait|sorry for the delay|sorry about the delay|"
     "sorry for the late reply|sorry to keep you waiting|apologies for the delay|good luck|gl|"
     "have fun|well played|well done|wp|gg|good game|nice game|great game|good move|nice move|"
     "great move|nice one|good one|congratulations|congrats|you win|looking forward to it|"
     "can't wait|no rush|no hurry|no problem|no worries|how are you?|hope you are well|"
     "hope you're well|merry christmas|happy new year|take care|bye|ta|have a good weekend|"
     "have a nice weekend|have a good day|have a nice day|danke|viel glück|merci|bonne chance|"
     "gracias|buena suerte|grazie|obrigado|obrigada|bedankt|tack|спасибо|удачи|👍|"
     "🤝|🙏|👏|🍀|👋|ty|see you soon|talk soon|enjoy"},
    {WORD_SIGN_OFF,
     "cheers|best|all the best|best wishes|regards|best regards|kind regards|yours|sincerely|"
     "love|gruß|grüße|viele grüße|liebe grüße|mit freundlichen grüßen|lg|vg|mfg|cordialement|"
     "bien à toi|amitiés|saludos|un saludo|un abrazo|saluti|abraço|groeten|groetjes|"
     "met vriendelijke groet|mvh|hälsningar|pozdrawiam|с уважением|warm regards"},
    {WORD_CASUAL,
     "lol|ha|haha|hehe|hm|hmm|hmmm|um|oh|ah|wow|nice|ouch|phew|finally|anyway|nice try|take that|"
     "here goes|here you go|here we go|\"|“|”|„|«|»|「|」|x|xx|...|:)|:-)|;)|;-)|:d|:-d|:p|"
     "😀|😃|😄|😁|😊|🙂|☺|😉|😎|😅|😂|🤞|💪|🎲|🦗|❤"},

    {WORD_OF_MOVE,
     "move|play|playing|enter|enter on|i play|i move|i go|i choose|i pick|i enter|i'll play|"
     "i'll move|i'll go|i'll go with|i'll go for|i'll take|i'm going with|i'm going for|"
     "going with|enter at|it is|is my move|i'll try|i'll do|i will play|i will move|i will go|"
     "i'm playing|i am playing|let's try|let's go with|let's do|let me try|my move|my move is|"
     "my next move is|my first move is|here is my move|here's my move|for me|your turn|your move|"
     "your go|over to you|à toi|moving|i'm moving|going for|i take|i select|i opt for|"
     "i'll choose|i'll pick|i shall play|i want to play|my choice is|is my choice|my reply is|"
     "my answer is|next move|my turn|my checker"},
    {WORD_OF_WISH,
     "i'd like|i'd like to|i would like|i would like to|i ask for|ask for|ask|request|how about|"
     "a|the|your|my last move|the last move|invitation|invite|challenge|for|until|till|"
     "what about|the game|the match|my clock"},
    {WORD_OF_DRAW,
     "offer|offering|i offer|i offer you|i am offering|i'm offering|i'd like to offer|"
     "i'd like to offer you|may i offer|i propose|i suggest|shall we|would you like|do you want|"
     "want|fancy|call it|let's call it|can we call it"},
    {WORD_OF_STOP,
     "mailing|emailing|e-mailing|sending|writing|me|to me|these|those|all|mail|mails|email|"
     "emails|e-mail|e-mails|messages|any more|anymore|the mail|the mails|the emails"},

    {WORD_OK, "ok|okay|alright|all right|fine|that's fine|fine by me|deal|sounds fun|sounds good|"
              "sounds great"},
    {WORD_JOIN,
     "i'm in|i am in|count me in|let's play|let's go|i'd love to|i'd like to play|"
     "i would like to play|love to|happy to|i'd be happy to|happy to play|let's do it|game on|"
     "you're on|bring it on"},
    {WORD_PLAY_ON,
     "play on|let's play on|i'll play on|let's keep playing|i'd rather play on|i want to play on|"
     "let's carry on|let's continue"},
    {WORD_YES,
     "yes|y|yeah|yep|yup|sure|of course|gladly|with pleasure|go ahead|why not|correct|"
     "that's right|ja|gerne|oui|volontiers|d'accord|sí|sì|sim|tak|да|はい|yes indeed|sure thing|"
     "absolutely|certainly|definitely|happily|gern|sehr gerne|avec plaisir|claro|volentieri|"
     "graag|конечно|с удовольствием"},
    {WORD_YES, "si|evet|igen|ano|kyllä|ναι|так|是|好|네|✅|✔", .is_vague = true},
    {WORD_NO,
     "no|nope|nah|nein|non|não|nee|nej|нет|いいえ|no way|but no|not interested|not this time|"
     "not for me|i'd rather not"},
    {WORD_NO, "nie|nei|hayır|όχι|ні|不|아니요", .is_vague = true},
    {WORD_ACCEPT, "accept|accepted|i accept|agree|agreed|i agree|granted|i agree to"},
    {WORD_DECLINE, "decline|declined|i decline|refuse|i refuse"},
    {WORD_DRAW, "draw", WISH_DRAW},
    {WORD_DRAW, "remis|nulle|tablas|patta|empate|ничья", WISH_DRAW, .is_vague = true},
    {WORD_TAKEBACK,
     "takeback|take back|take-back|take back my move|undo|can i take that back|can i take it back",
     WISH_TAKEBACK},
    {WORD_TAKEBACK, "take it back|take that back", WISH_TAKEBACK, .is_vague = true},
    {WORD_RESIGN, "resign", WISH_RESIGN},
    {WORD_I_RESIGN,
     "i resign|i concede|i hereby resign|i must resign|i resign the game|i resign this game",
     WISH_RESIGN},
    {WORD_I_RESIGN,
     "give up|resigns|resigning|concede|surrender|gebe auf|abandonne|j'abandonne|me rindo|"
     "mi arrendo|desisto|сдаюсь",
     WISH_RESIGN, .is_vague = true},
    {WORD_GIVE_UP,
     "resign the series|resign series|i resign the series|resign the whole series|"
     "i resign the whole series|give up the series|i give up the series",
     WISH_GIVE_UP},
    {WORD_PAUSE, "pause|pause until further notice", WISH_PAUSE},
    {WORD_RESUME, "resume|unpause", WISH_RESUME},
    {WORD_RESUME, "i'm back|i am back", WISH_RESUME, .is_vague = true},
    {WORD_CLAIM, "claim|i claim|claim a win on time", WISH_CLAIM},
    {WORD_STOP,
     "stop|unsubscribe|no more mail|no more mails|no more email|no more emails|don't mail me|"
     "don't email me|do not mail me|do not email me|don't send me|do not send me|"
     "i want to unsubscribe",
     WISH_STOP},
    {WORD_STOP,
     "remove me|take me off|leave me alone|abmelden|désabonner|отписаться|don't want any more",
     WISH_STOP, .is_vague = true},
    {WORD_BOARD, "board"},
    {WORD_HELP, "help|rules"},

    {WORD_QUESTION, "?|¿|؟"},
    {WORD_NOT, "not|never|don't|dont|won't|can't|cannot|nicht|kein|pas|jamais|nunca|niet|не"},
    {WORD_DOUBT,
     "oh no|maybe|perhaps|unless|when|score|yeah right|january|february|march|april|june|july|"
     "august|september|october|november|december|🤔|if|would|might|wäre|serait|sería|sarebbe|"
     "бы|mistake|thinking|tempting"},
    {WORD_CORRECTION,
     "wait|hold on|hang on|oops|whoops|actually|mean|meant|instead|rather|scratch|ignore|"
     "disregard|cancel|correction|typo|changed|second thought|second thoughts|kidding|joking|"
     "joke|jk|asking|allowed|legal|not yet|not sure|not my move|don't play|warte|stopp|quatsch|"
     "erlaubt|attends|plutôt|permis|espera|mejor|permitido|aspetta|wacht|стоп|подожди|шутка|"
     "можно|🚫|❌|✖|❎|⛔|🛑|👎|🙅|on reflection|"
     "wrong|never mind|nevermind|forget that|forget it|my mistake|a mistake|by mistake|my bad|"
     "too soon|let me think|by accident|error|falsch|falscher|erreur"},
    {WORD_POSTSCRIPT, "ps|p.s"},
    {WORD_SMALL_PRINT,
     "confidential|confidentiality|disclaimer|addressee|intended recipient|viruses|antivirus|"
     "virus-free|no virus|vertrauliche|virenfrei|confidentiel|confidentielles|confidencial|"
     "destinataire|destinatario|vertrouwelijk"},
    {WORD_FIGURE, "windows|iphone|ipad|ios|android|galaxy|blackberry|pixel|tel|phone|mobile|fax"},
    {WORD_UNKNOWN, "no idea|no choice|no luck|no doubt|no wonder"},
};

/* What the meaning of a word can depend on. All text is in plain form. */
typedef struct {
    const Position *position;
    const char *host, *guest; /* their names, with "|" after each */
    const char *line;
} WordContext;

/* Phrases and names */

static int32_t peek(const char *at) {
    return text_next(&at);
}

/* Whether the word whose last character so far is `last` goes on at `at`. Many scripts put no
 * spaces around a Latin word, so a change of script ends a word too. */
static bool continues_word(int32_t last, const char *at) {
    enum { AFTER_LATIN = 0x370 };
    if (!character_is_letter(last))
        return false;
    if (*at == '\'')
        return is_letter(at[1]);
    return character_is_letter(peek(at)) && (last < AFTER_LATIN) == (peek(at) < AFTER_LATIN);
}

/* Extends the word to the longest of the phrases that stands at its start as whole words. False if
 * none of them is longer than the word is already. */
static bool extend_to_phrase(Word *word, const char *phrases) {
    const char *start = word->start, *old_end = word->end;
    while (*phrases) {
        size_t length = strcspn(phrases, "|");
        const char *end = start;
        if (scan_caseless(&end, phrases, length) && end > word->end &&
            !continues_word(peek(start + text_prefix(start, (size_t)(end - start) - 1)), end))
            word->end = end;
        phrases += length + (phrases[length] != '\0');
    }
    return word->end > old_end;
}

/* Reads a known phrase, a player's name, a run of letters, or else one character. */
static Word read_text(const char *start, const WordContext *context) {
    Word word = {start, start, WORD_UNKNOWN};
    for (const Meaning *row = vocabulary; row < vocabulary + COUNT_OF(vocabulary); row++)
        if (extend_to_phrase(&word, row->phrases))
            word = (Word){start, word.end, row->kind, .is_vague = row->is_vague, .wish = row->wish};
    if (word.end > start)
        return word;
    if (extend_to_phrase(&word, context->host))
        word.kind = WORD_HOST;
    else if (extend_to_phrase(&word, context->guest))
        word.kind = WORD_GUEST;
    else
        for (int32_t last = text_next(&word.end); continues_word(last, word.end);
             last = text_next(&word.end))
            scan_text(&word.end, "'");
    return word;
}

/* Extends a greeting over the name that follows it. We cannot know what friends call the host, so
 * one or two words with capitals will do if they end the clause. */
static void extend_over_name(Word *greeting, const WordContext *context) {
    enum { MOST_PARTS = 2, FIRST_CJK = 0x2E80 };
    const char *at = greeting->end;
    for (int parts = 0; parts < MOST_PARTS && scan_text(&at, " ") && *at; parts++) {
        Word part = read_text(at, context);
        int32_t first = peek(at);
        bool is_host = part.kind == WORD_HOST;
        bool is_other_name = part.kind == WORD_UNKNOWN && character_is_letter(first) &&
                             !character_is_lower_case(first);
        if (!(is_host || is_other_name) || first >= FIRST_CJK)
            return;
        at = part.end;
        if (is_host || strchr(",!:", *at))
            greeting->end = at;
    }
}

/* Numbers and moves */

static bool joins_digits(const char *at) {
    return *at && strchr("./:-", *at) && is_digit(at[1]);
}

/* Scans a time, a date, a telephone number, or any other digits that are not one or two points. */
static bool scan_figure(const char **cursor) {
    const char *at = *cursor;
    bool is_figure = false, joined = is_digit(*at);
    for (int groups = 1; joined; groups++) {
        int64_t number;
        bool is_point = scan_number(&at, POINT_COUNT, &number) && number > 0;
        at += strspn(at, ASCII_DIGITS);
        joined = joins_digits(at);
        is_figure |= !is_point || groups > 2 || (joined && *at == ':');
        at += joined;
    }
    if (is_figure)
        *cursor = at;
    return is_figure;
}

/* Scans a mail address or a URL. */
static bool scan_address(const char **cursor) {
    const char *sign = *cursor + strspn(*cursor, ASCII_LETTERS ASCII_DIGITS "._+-");
    if (sign == *cursor || !(*sign == '@' || scan_text(&sign, "://")))
        return false;
    *cursor += strcspn(*cursor, " ");
    return true;
}

/* Whether a number has only punctuation around it, as in "5," and "(5)" but not "-5" or "1)". */
static bool stands_clear(const char *line, const char *start, const char *end) {
    static const char openers[] = "([*\"'", closers[] = ")]*\"'";
    int before = start > line ? start[-1] : ' ';
    const char *opener = strchr(openers, before);
    if (opener)
        return *end == closers[opener - openers];
    return strchr(" ,:", before) && strchr(" ,.;!", *end);
}

/* A bare "off" or "pass" is an everyday word, unless the board has a use for it. */
static bool has_use_for(const Position *position, Move move) {
    Error error;
    if (!move_complete(position, &move, &error))
        return error.code == ERR_AMBIGUOUS_MOVE;
    return move_check(position, move, &error);
}

/* Reads a move or a point, or else whatever read_text finds. */
static Word read_move(const char *start, const WordContext *context) {
    const char *end = start;
    Move move;
    if (!scan_move(&end, &move))
        return read_text(start, context);
    bool has_number = start + strcspn(start, ASCII_DIGITS) < end;
    bool is_point = start + strspn(start, ASCII_DIGITS) == end;
    bool runs_on = character_is_letter(peek(end)) || is_digit(*end);
    bool ends_in_figure = joins_digits(end) && start + strspn(start, ASCII_DIGITS) < end;
    if (ends_in_figure /* as "5 10:30" does */ ||
        (!has_number && (runs_on || !has_use_for(context->position, move))))
        return read_text(start, context);
    return (Word){start, end, is_point ? WORD_POINT : WORD_MOVE, .move = move,
                  .is_vague = runs_on || (is_point && !stands_clear(context->line, start, end))};
}

static Word read_word(const char *start, const WordContext *context) {
    const char *end = start;
    int64_t number;
    if (scan_form(&end, "0000-00-00")) /* the one form of date that no country reads otherwise */
        return (Word){start, end, WORD_DATE};
    if (scan_span(&end, &number) && number != 0)
        return (Word){start, end, WORD_SPAN, .span = number};
    end = start;
    if (scan_address(&end) || scan_figure(&end))
        return (Word){start, end, WORD_FIGURE};
    if (scan_spelled_number(&end, &number))
        return (Word){start, end, WORD_SPELLED, .move = {BAR, (uint8_t)number}};
    Word word = read_move(start, context);
    if (word.kind == WORD_GREETING)
        extend_over_name(&word, context);
    return word;
}

/* Lines */

/* Amends the meaning of a number or a "no" that depends on the word beside it. */
static void read_as_pair(Word *first, Word *second) {
    if ((first->kind & KINDS_BETWEEN(WORD_GREETING, WORD_GUEST)) && second->kind == WORD_POINT)
        second->is_vague = true; /* "May 5", "Hi 5", "Nice 5" */
    if ((first->kind & (WORD_OF_WISH | WORD_RESUME)) && (second->kind & MOVE_KINDS))
        second->is_vague = true; /* "until 3/9" */
    if (first->kind == WORD_POINT && (second->kind & (WORD_HOST | WORD_GUEST)))
        first->is_vague = true; /* "5 May" */
    if (first->kind == WORD_NO && (second->kind & MOVE_KINDS))
        first->kind = WORD_NOT; /* "no 3/9" */
}

static void read_words(Line *line, const WordContext *context) {
    const char *at = context->line + strspn(context->line, " ");
    while (*at && line->count < MAX_LINE_WORDS) {
        Word *word = &line->items[line->count++];
        *word = read_word(at, context);
        at = word->end + strspn(word->end, " ");
        if (line->count > 1)
            read_as_pair(word - 1, word);
        if (line->count == MAX_LINE_WORDS) /* the last word stands for the rest of the line */
            *word = (Word){word->start, word->end, WORD_UNKNOWN};
    }
}

/* A question mark is understood only after what one can ask for: "Draw?" is a way to offer a draw,
 * while "3/9?" is no way to play. */
static void sum_up_words(Line *line) {
    Kinds subject = 0;
    line->is_understood = true;
    FOR_EACH (word, line) {
        Kinds kind = word->kind, understood = HARMLESS_KINDS | REQUEST_KINDS;
        if (subject & (WORD_DRAW | WORD_TAKEBACK | WORD_BOARD | WORD_HELP))
            understood |= WORD_QUESTION;
        if (word->is_vague || !(kind & understood))
            line->is_understood = false;
        if (!(kind & (WORD_PLEASE | WORD_FILLER | WORD_MARK | WORD_HOST)))
            subject = kind;
        word->is_prose = kind == WORD_UNKNOWN && character_is_lower_case(peek(word->start));
        line->kinds |= kind;
        line->unknown_count += kind == WORD_UNKNOWN;
        line->prose_count += word->is_prose;
    }
}

/* Whether the line is like "Ben", "Cheers, Ben Jones" or "Ben | 6 Orchard Way", and not like "Ben
 * is away". A number may only follow the name. */
static bool is_name_line(const Line *line) {
    Kinds allowed = KINDS_BETWEEN(WORD_MARK, WORD_EXCLAIM) |
                    KINDS_BETWEEN(WORD_COURTESY, WORD_GUEST) | WORD_FIGURE | WORD_UNKNOWN;
    FOR_EACH (word, line) {
        if (!(word->kind & allowed) || word->is_prose)
            return false;
        if (word->kind == WORD_GUEST)
            allowed |= WORD_POINT;
    }
    return line->kinds & WORD_GUEST;
}

/* Whether the line is "-- " above a signature, or the start of PGP's signature. */
static bool is_signature_mark(const char *text) {
    static const char *const marks[] = {"--", "- --", "-----BEGIN PGP SIGNATURE-----"};
    return find_word(text, marks, COUNT_OF(marks)) >= 0;
}

/* Marks the lines of a signature or of small print, and those below them. A postscript or a
 * correction belongs to the reply again. Below "-- " it takes more than a "rather" to show a
 * correction, since mottoes stand there. */
static void find_signature(Lines lines) {
    enum { SENTENCE_WORDS = 3 };
    bool in_signature = false, in_disclaimer = false, below_mark = false, signed_off = false;
    Kinds above = 0;
    FOR_EACH (line, &lines) {
        Kinds kinds = line->kinds;
        bool corrects = kinds & WORD_CORRECTION, is_postscript = kinds & WORD_POSTSCRIPT;
        if (line->after_gap)
            in_signature = in_disclaimer = false;
        if (is_postscript || (corrects && (kinds & (WORD_MOVE | WORD_NO))))
            below_mark = false;
        below_mark |= is_signature_mark(line->text);
        in_disclaimer |= (kinds & WORD_SMALL_PRINT) && (line->after_gap || signed_off);
        bool in_small_print = in_disclaimer || below_mark;
        if (!in_small_print && (is_postscript || corrects))
            in_signature = signed_off = false;
        bool is_sign_off = (kinds & ~(WORD_BREAK | WORD_EXCLAIM)) == WORD_SIGN_OFF;
        in_signature |= is_name_line(line) || text_is_rule(line->text) ||
                        (is_sign_off && (above & ~HARMLESS_KINDS));
        signed_off |= in_signature || in_small_print;
        line->signed_off = signed_off;
        line->is_signature = in_small_print || (in_signature && line->prose_count < SENTENCE_WORDS);
        line->says_more = !in_disclaimer && (below_mark ? corrects : line->prose_count > 0);
        above |= kinds;
    }
}

static const char *plain_form(const char *text) {
    AUTO(Buffer) plain = {0};
    plain_add(&plain, text);
    return formatted("%s", buffer_text(&plain));
}

/* Lists each run of letters as a phrase, so that "ben.jones" is two names. An initial is none. */
static const char *name_phrases(const char *names) {
    const char *phrases = "";
    for (const char *at = plain_form(names); *at;) {
        const char *start = at, *end = at;
        while (character_is_letter(text_next(&at)))
            end = at;
        if (end - start > 1)
            phrases = formatted("%s%.*s|", phrases, (int)(end - start), start);
    }
    return phrases;
}

Lines lines_read(const Names *own, const Position *position, const char *host, const char *guest) {
    Lines lines = {xcalloc(MAX_LINES, sizeof(Line))};
    WordContext context = {position, name_phrases(host), name_phrases(guest)};
    bool after_gap = false;
    FOR_EACH_NAME (text, own) {
        if (text[0] && lines.count < MAX_LINES) {
            Line *line = &lines.items[lines.count++];
            line->text = text;
            line->after_gap = after_gap;
            context.line = plain_form(text);
            read_words(line, &context);
            sum_up_words(line);
        }
        after_gap = !text[0] && lines.count > 0;
    }
    find_signature(lines);
    return lines;
}
