#include "core/guest/word.h"

#include "core/base/duration.h"
#include "core/base/scan.h"
#include "core/guest/quote.h"
#include "core/rules/move_check.h"
#include "core/rules/notation.h"
#include "core/text/plain.h"
#include "core/text/text.h"

/* Every word that a reply is read with.
 *
 * Harmless words are skipped in any order, so add only those from which no harmful sentence can be
 * built: "I'll go" is here, but with "I", "go" and "on" apart, "I go on 3/9" would be played. */

#define CLEAR false
#define VAGUE true

const Meaning vocabulary[] = {
    {WORD_MARK, CLEAR, "'|‘|*|_|`|[|]|)|•|·"},
    {WORD_BREAK, CLEAR, ",|.|;|:|(|-|–|—|、|。|،"},
    {WORD_EXCLAIM, CLEAR, "!|¡"},
    {WORD_FILLER, CLEAR, "then|so|well|now|and|this time|right,|right then|good,|great,|cool,"},
    {WORD_PLEASE, CLEAR, "please|pls|plz|bitte|por favor|s'il te plaît|s'il vous plaît|пожалуйста"},
    {WORD_GREETING, CLEAR,
     "hi|hi there|hi again|hello|hello again|hey|hiya|dear|morning|good morning|good afternoon|"
     "good evening|hallo|moin|servus|liebe|lieber|guten morgen|guten tag|guten abend|bonjour|"
     "bonsoir|salut|coucou|cher|chère|hola|querida|querido|buenos días|olá|oi|bom dia|ciao|"
     "buongiorno|hoi|beste|hej|hei|cześć|ahoj|szia|merhaba|привет|здравствуйте|добрый день|"
     "привіт|こんにちは|你好|안녕하세요"},
    {WORD_COURTESY, CLEAR,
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
    {WORD_SIGN_OFF, CLEAR,
     "cheers|best|all the best|best wishes|regards|best regards|kind regards|yours|sincerely|"
     "love|gruß|grüße|viele grüße|liebe grüße|mit freundlichen grüßen|lg|vg|mfg|cordialement|"
     "bien à toi|amitiés|saludos|un saludo|un abrazo|saluti|abraço|groeten|groetjes|"
     "met vriendelijke groet|mvh|hälsningar|pozdrawiam|с уважением|warm regards"},
    {WORD_CASUAL, CLEAR,
     "lol|ha|haha|hehe|hm|hmm|hmmm|um|oh|ah|wow|nice|ouch|phew|finally|anyway|nice try|take that|"
     "here goes|here you go|here we go|\"|“|”|„|«|»|「|」|x|xx|...|:)|:-)|;)|;-)|:d|:-d|:p|"
     "😀|😃|😄|😁|😊|🙂|☺|😉|😎|😅|😂|🤞|💪|🎲|🦗|❤"},

    {WORD_OF_MOVE, CLEAR,
     "move|play|playing|enter|enter on|i play|i move|i go|i choose|i pick|i enter|i'll play|"
     "i'll move|i'll go|i'll go with|i'll go for|i'll take|i'm going with|i'm going for|"
     "going with|enter at|it is|is my move|i'll try|i'll do|i will play|i will move|i will go|"
     "i'm playing|i am playing|let's try|let's go with|let's do|let me try|my move|my move is|"
     "my next move is|my first move is|here is my move|here's my move|for me|your turn|your move|"
     "your go|over to you|à toi|moving|i'm moving|going for|i take|i select|i opt for|"
     "i'll choose|i'll pick|i shall play|i want to play|my choice is|is my choice|my reply is|"
     "my answer is|next move|my turn|my checker"},
    {WORD_OF_WISH, CLEAR,
     "i'd like|i'd like to|i would like|i would like to|i ask for|ask for|ask|request|how about|"
     "a|the|your|my last move|the last move|invitation|invite|challenge|for|until|till|"
     "what about|the game|the match|my clock"},
    {WORD_OF_DRAW, CLEAR,
     "offer|offering|i offer|i offer you|i am offering|i'm offering|i'd like to offer|"
     "i'd like to offer you|may i offer|i propose|i suggest|shall we|would you like|do you want|"
     "want|fancy|call it|let's call it|can we call it"},
    {WORD_OF_STOP, CLEAR,
     "mailing|emailing|e-mailing|sending|writing|me|to me|these|those|all|mail|mails|email|"
     "emails|e-mail|e-mails|messages|any more|anymore|the mail|the mails|the emails"},

    {WORD_OK, CLEAR,
     "ok|okay|alright|all right|fine|that's fine|fine by me|deal|sounds fun|sounds good|"
     "sounds great"},
    {WORD_JOIN, CLEAR,
     "i'm in|i am in|count me in|let's play|let's go|i'd love to|i'd like to play|"
     "i would like to play|love to|happy to|i'd be happy to|happy to play|let's do it|game on|"
     "you're on|bring it on"},
    {WORD_PLAY_ON, CLEAR,
     "play on|let's play on|i'll play on|let's keep playing|i'd rather play on|i want to play on|"
     "let's carry on|let's continue"},
    {WORD_YES, CLEAR,
     "yes|y|yeah|yep|yup|sure|of course|gladly|with pleasure|go ahead|why not|correct|"
     "that's right|ja|gerne|oui|volontiers|d'accord|sí|sì|sim|tak|да|はい|yes indeed|sure thing|"
     "absolutely|certainly|definitely|happily|gern|sehr gerne|avec plaisir|claro|volentieri|"
     "graag|конечно|с удовольствием"},
    {WORD_YES, VAGUE, "si|evet|igen|ano|kyllä|ναι|так|是|好|네|✅|✔"},
    {WORD_NO, CLEAR,
     "no|nope|nah|nein|non|não|nee|nej|нет|いいえ|no way|but no|not interested|not this time|"
     "not for me|i'd rather not"},
    {WORD_NO, VAGUE, "nie|nei|hayır|όχι|ні|不|아니요"},
    {WORD_ACCEPT, CLEAR, "accept|accepted|i accept|agree|agreed|i agree|granted|i agree to"},
    {WORD_DECLINE, CLEAR, "decline|declined|i decline|refuse|i refuse"},
    {WORD_DRAW, CLEAR, "draw"},
    {WORD_DRAW, VAGUE, "remis|nulle|tablas|patta|empate|ничья"},
    {WORD_TAKEBACK, CLEAR,
     "takeback|take back|take-back|take back my move|undo|can i take that back|can i take it back"},
    {WORD_TAKEBACK, VAGUE, "take it back|take that back"},
    {WORD_RESIGN, CLEAR, "resign"},
    {WORD_I_RESIGN, CLEAR,
     "i resign|i concede|i hereby resign|i must resign|i resign the game|i resign this game"},
    {WORD_I_RESIGN, VAGUE,
     "give up|resigns|resigning|concede|surrender|gebe auf|abandonne|j'abandonne|me rindo|"
     "mi arrendo|desisto|сдаюсь"},
    {WORD_GIVE_UP, CLEAR,
     "resign the series|resign series|i resign the series|resign the whole series|"
     "i resign the whole series|give up the series|i give up the series"},
    {WORD_PAUSE, CLEAR, "pause|pause until further notice"},
    {WORD_RESUME, CLEAR, "resume|unpause"},
    {WORD_RESUME, VAGUE, "i'm back|i am back"},
    {WORD_CLAIM, CLEAR, "claim|i claim|claim a win on time"},
    {WORD_STOP, CLEAR,
     "stop|unsubscribe|no more mail|no more mails|no more email|no more emails|don't mail me|"
     "don't email me|do not mail me|do not email me|don't send me|do not send me|"
     "i want to unsubscribe"},
    {WORD_STOP, VAGUE,
     "remove me|take me off|leave me alone|abmelden|désabonner|отписаться|don't want any more"},
    {WORD_BOARD, CLEAR, "board"},
    {WORD_HELP, CLEAR, "help|rules"},

    {WORD_QUESTION, CLEAR, "?|¿|؟"},
    {WORD_NOT, CLEAR,
     "not|never|don't|dont|won't|can't|cannot|nicht|kein|pas|jamais|nunca|niet|не"},
    {WORD_DOUBT, CLEAR,
     "oh no|maybe|perhaps|unless|when|score|yeah right|january|february|march|april|june|july|"
     "august|september|october|november|december|🤔|if|would|might|wäre|serait|sería|sarebbe|"
     "бы|mistake|thinking|tempting"},
    {WORD_CORRECTION, CLEAR,
     "wait|hold on|hang on|oops|whoops|actually|mean|meant|instead|rather|scratch|ignore|"
     "disregard|cancel|correction|typo|changed|second thought|second thoughts|kidding|joking|"
     "joke|jk|asking|allowed|legal|not yet|not sure|not my move|don't play|warte|stopp|quatsch|"
     "erlaubt|attends|plutôt|permis|espera|mejor|permitido|aspetta|wacht|стоп|подожди|шутка|"
     "можно|🚫|❌|✖|❎|⛔|🛑|👎|🙅|on reflection"},
    {WORD_CORRECTION, CLEAR,
     "wrong|never mind|nevermind|forget that|forget it|my mistake|a mistake|by mistake|my bad|"
     "too soon|let me think|by accident|error|falsch|falscher|erreur"},
    {WORD_POSTSCRIPT, CLEAR, "ps|p.s"},
    {WORD_SMALL_PRINT, CLEAR,
     "confidential|confidentiality|disclaimer|addressee|intended recipient|viruses|antivirus|"
     "virus-free|no virus|vertrauliche|virenfrei|confidentiel|confidentielles|confidencial|"
     "destinataire|destinatario|vertrouwelijk"},
    {WORD_FIGURE, CLEAR,
     "windows|iphone|ipad|ios|android|galaxy|blackberry|pixel|tel|phone|mobile|fax"},
    {WORD_UNKNOWN, CLEAR, "no idea|no choice|no luck|no doubt|no wonder"},
    {0},
};

enum { AFTER_LATIN = 0x370 };

static int32_t peek(const char *at) {
    return text_next(&at);
}

/* Many scripts put no spaces around a Latin word, so a change of script ends a word too. */
static bool continues_word(int32_t last, const char *at) {
    if (*at == '\'')
        return is_letter(at[1]) && character_is_letter(last);
    return character_is_letter(last) && character_is_letter(peek(at)) &&
           (last < AFTER_LATIN) == (peek(at) < AFTER_LATIN);
}

static int32_t last_character(const char *start, const char *end) {
    return peek(start + text_prefix(start, (size_t)(end - start) - 1));
}

/* Moves past the longest of the phrases that stands at the cursor as whole words. */
static bool scan_phrase(const char **cursor, const char *phrases, const char *separator) {
    const char *start = *cursor;
    for (const char *phrase = phrases; *phrase;) {
        size_t length = strcspn(phrase, separator);
        const char *end = start;
        if (scan_caseless(&end, phrase, length) && end > *cursor &&
            !continues_word(last_character(start, end), end))
            *cursor = end;
        phrase += length + (phrase[length] != '\0');
    }
    return *cursor > start;
}

static bool scan_vocabulary(const char **cursor, Word *word) {
    const char *start = *cursor;
    for (const Meaning *meaning = vocabulary; meaning->phrases; meaning++) {
        const char *end = start;
        if (!scan_phrase(&end, meaning->phrases, "|") || end <= *cursor)
            continue;
        *cursor = end;
        word->kind = meaning->kind;
        word->vague = meaning->vague;
    }
    return *cursor > start;
}

/* Numbers */

/* Of a pause, so it is never empty. */
static bool scan_length(const char **cursor, Time *span) {
    const char *end = *cursor;
    if (!scan_span(&end, span) || *span == 0)
        return false;
    *cursor = end;
    return true;
}

static bool joins_digits(const char *at) {
    return *at && strchr("./:-", *at) && is_digit(at[1]);
}

/* A time, a date, a telephone number, or any number that is no point. */
static bool scan_figure(const char **cursor) {
    const char *at = *cursor;
    size_t groups = 0;
    bool points_only = true;
    for (bool joined = is_digit(*at); joined; groups++) {
        int64_t number = 0;
        points_only &= scan_number(&at, POINT_COUNT, &number) && number > 0;
        at += strspn(at, ASCII_DIGITS);
        joined = joins_digits(at);
        points_only &= !(joined && *at == ':');
        at += joined;
    }
    if (points_only && groups <= 2)
        return false;
    *cursor = at;
    return true;
}

static bool scan_address(const char **cursor) {
    size_t length = strcspn(*cursor, " "), name = strcspn(*cursor, " @:");
    const char *sign = *cursor + name;
    if (name == 0 || !(*sign == '@' || strncmp(sign, "://", 3) == 0) ||
        strspn(*cursor, ASCII_LETTERS ASCII_DIGITS "._+-") < name)
        return false;
    *cursor += length;
    return true;
}

/* "-5", "5*" and "1)" are other numbers than "5," and "(5)". */
static bool stands_clear(const char *line, const char *start, const char *end) {
    static const char openers[] = "([*\"'", closers[] = ")]*\"'";
    const char *opener = start > line ? strchr(openers, start[-1]) : NULL;
    if (opener)
        return *end == closers[opener - openers];
    return (start == line || strchr(" ,:", start[-1])) && strchr(" ,.;!", *end);
}

/* A bare "off" or "pass" is an everyday word, unless the board has a use for it. */
static bool has_use_for(const Position *position, Move move) {
    Error error;
    if (!move_complete(position, &move, &error))
        return error.code == ERR_AMBIGUOUS_MOVE;
    return move_check(position, move, IGNORED);
}

static bool scan_move_or_point(const char *line, const char **cursor, const Position *position,
                               Word *word) {
    const char *start = *cursor, *end = start;
    if (!scan_move(&end, &word->move))
        return false;
    size_t length = (size_t)(end - start);
    bool has_number = strcspn(start, ASCII_DIGITS) < length;
    bool runs_on = character_is_letter(peek(end)) || is_digit(*end);
    if (!has_number && (runs_on || !has_use_for(position, word->move)))
        return false;
    if (joins_digits(end) && strspn(start, ASCII_DIGITS) < length)
        return false; /* as in "5 10:30" */
    word->kind = strspn(start, ASCII_DIGITS) == length ? WORD_POINT : WORD_MOVE;
    word->vague = runs_on || (word->kind == WORD_POINT && !stands_clear(line, start, end));
    *cursor = end;
    return true;
}

static bool scan_numeric(const char *line, const char **cursor, const Position *position,
                         Word *word) {
    int64_t point;
    if (scan_form(cursor, "0000-00-00")) { /* the one form that no country reads another way */
        word->kind = WORD_DATE;
    } else if (scan_length(cursor, &word->span)) {
        word->kind = WORD_SPAN;
    } else if (scan_address(cursor) || scan_figure(cursor)) {
        word->kind = WORD_FIGURE;
    } else if (scan_spelled_number(cursor, &point)) {
        word->kind = WORD_SPELLED;
        word->move = (Move){BAR, (uint8_t)point};
    } else {
        return scan_move_or_point(line, cursor, position, word);
    }
    return true;
}

/* Names and other words */

/* One run of letters, or else one character. */
static void skip_word(const char **cursor) {
    for (int32_t last = text_next(cursor); continues_word(last, *cursor);) {
        scan_text(cursor, "'");
        last = text_next(cursor);
    }
}

static Word read_text(const char *start, const WordContext *context) {
    Word word = {WORD_UNKNOWN, .start = start, .end = start};
    if (scan_vocabulary(&word.end, &word))
        return word;
    if (character_is_letter(peek(start)) && scan_phrase(&word.end, context->host, " "))
        word.kind = WORD_HOST;
    else if (character_is_letter(peek(start)) && scan_phrase(&word.end, context->guest, " "))
        word.kind = WORD_GUEST;
    else
        skip_word(&word.end);
    return word;
}

static bool could_be_name(const Word *word) {
    int32_t first = peek(word->start);
    bool has_capital = character_is_letter(first) && !character_is_lower_case(first);
    return word->kind == WORD_HOST || (word->kind == WORD_UNKNOWN && has_capital);
}

/* We cannot know what the host is called by friends, so any short name will do. */
static void take_in_name(Word *greeting, const WordContext *context) {
    enum { MOST_PARTS = 2 };
    const char *at = greeting->end;
    for (int parts = 0; parts < MOST_PARTS && scan_text(&at, " ") && *at; parts++) {
        Word part = read_text(at, context);
        if (!could_be_name(&part) || peek(at) >= 0x2E80)
            return;
        at = part.end;
        if (part.kind == WORD_HOST || strchr(",!:", *at))
            greeting->end = at;
    }
}

bool word_next(const char *line, const char **cursor, const WordContext *context, Word *word) {
    const char *start = *cursor + strspn(*cursor, " ");
    if (!*start)
        return false;
    *word = (Word){.start = start, .end = start};
    if (!scan_numeric(line, &word->end, context->position, word))
        *word = read_text(start, context);
    if (word->kind == WORD_GREETING)
        take_in_name(word, context);
    *cursor = word->end;
    return true;
}

#define NAMES (KIND(HOST) | KIND(GUEST))
#define OFFERS (KIND(DRAW) | KIND(TAKEBACK))

/* What some words mean depends on the one before. */
static void read_in_context(Word *before, Word *word) {
    Kinds first = KIND_BIT(before->kind), second = KIND_BIT(word->kind);
    if ((first & KINDS_BETWEEN(GREETING, GUEST)) && word->kind == WORD_POINT)
        word->vague = true; /* "May 5", "Hi 5", "Nice 5" */
    if ((first & (KIND(OF_WISH) | KIND(RESUME))) && (second & MOVE_KINDS))
        word->vague = true; /* "until 3/9" */
    if (before->kind == WORD_POINT && (second & NAMES))
        before->vague = true;
    if (before->kind == WORD_NO && (second & MOVE_KINDS))
        before->kind = WORD_NOT;
}

/* "Draw?" is a way to offer one, while "3/9?" is no way to play. */
static bool asks_for_something(const Line *line, size_t index) {
    while (index > 0 && (KIND_BIT(line->words[index - 1].kind) &
                         (KIND(PLEASE) | KIND(FILLER) | KIND(MARK) | KIND(HOST))))
        index--;
    return index > 0 &&
           (KIND_BIT(line->words[index - 1].kind) & (OFFERS | KIND(BOARD) | KIND(HELP)));
}

static bool is_understood(const Line *line, size_t index) {
    const Word *word = &line->words[index];
    if (word->kind == WORD_QUESTION)
        return asks_for_something(line, index);
    return !word->vague && (KIND_BIT(word->kind) & (HARMLESS_KINDS | REQUEST_KINDS));
}

static void read_words(Line *line, const WordContext *context) {
    const char *text = buffer_text(&line->plain), *cursor = text;
    Word *words = line->words;
    while (line->count < MAX_LINE_WORDS && word_next(text, &cursor, context, &words[line->count]))
        if (++line->count > 1)
            read_in_context(&words[line->count - 2], &words[line->count - 1]);
    if (line->count == MAX_LINE_WORDS)
        words[MAX_LINE_WORDS - 1].kind = WORD_UNKNOWN; /* it stands for the rest */
    line->understood = true;
    for (size_t i = 0; i < line->count; i++) {
        line->kinds |= KIND_BIT(words[i].kind);
        line->understood &= is_understood(line, i);
    }
}

/* The words that we do not know, and that cannot be names. */
static size_t count_prose(const Line *line) {
    size_t count = 0;
    for (const Word *word = line->words; word < line->words + line->count; word++)
        count += word->kind == WORD_UNKNOWN &&
                 character_is_lower_case(text_next(&(const char *){word->start}));
    return count;
}

/* "Ben", "Cheers, Ben Jones" or "Ben | 6 Orchard Way", but not "Ben is away". */
static bool is_name_line(const Line *line) {
    const Kinds anywhere = KINDS_BETWEEN(MARK, EXCLAIM) | KINDS_BETWEEN(COURTESY, GUEST) |
                           KIND(FIGURE) | KIND(UNKNOWN);
    bool named = false;
    for (const Word *word = line->words; word < line->words + line->count; word++) {
        if (!(KIND_BIT(word->kind) & anywhere) && !(named && word->kind == WORD_POINT))
            return false;
        named |= word->kind == WORD_GUEST;
    }
    return named && count_prose(line) == 0;
}

static bool begins_signature(const Line *line, Kinds above) {
    bool is_sign_off = (line->kinds & ~(KIND(BREAK) | KIND(EXCLAIM))) == KIND(SIGN_OFF);
    return is_name_line(line) || line_is_rule(line->text) ||
           (is_sign_off && (above & ~HARMLESS_KINDS));
}

/* Below "-- " it takes more than a "rather" to show that, since mottoes stand there. */
static bool is_about_the_reply(const Line *line) {
    return (line->kinds & KIND(POSTSCRIPT)) ||
           ((line->kinds & KIND(CORRECTION)) && (line->kinds & (KIND(MOVE) | KIND(NO))));
}

static void find_signature(Lines *lines) {
    enum { SENTENCE = 3 };
    bool in_signature = false, in_disclaimer = false, below_mark = false, signed_off = false;
    Kinds above = 0;
    for (Line *line = lines->items; line < lines->items + lines->count; above |= line++->kinds) {
        in_disclaimer &= !line->after_gap;
        in_disclaimer |= (line->kinds & KIND(SMALL_PRINT)) && (line->after_gap || signed_off);
        below_mark =
            line_is_signature_mark(line->text) || (below_mark && !is_about_the_reply(line));
        bool in_small_print = in_disclaimer || below_mark;
        bool is_afterthought =
            !in_small_print && (line->kinds & (KIND(POSTSCRIPT) | KIND(CORRECTION)));
        in_signature &= !line->after_gap && !is_afterthought;
        in_signature |= begins_signature(line, above);
        signed_off = in_signature || in_small_print || (signed_off && !is_afterthought);
        line->is_signature = in_small_print || (in_signature && count_prose(line) < SENTENCE);
        line->signed_off = signed_off;
        line->says_more = !in_disclaimer && (below_mark ? (line->kinds & KIND(CORRECTION)) != 0
                                                        : count_prose(line) > 0);
    }
}

Lines *lines_read(const Names *own, const WordContext *context) {
    Lines *lines = xcalloc(1, sizeof *lines);

    for (size_t i = 0; i < own->count && lines->count < MAX_LINES; i++) {
        if (!own->items[i][0])
            continue;
        Line *line = &lines->items[lines->count++];
        line->text = own->items[i];
        line->after_gap = i > 0 && !own->items[i - 1][0];
        plain_add(&line->plain, line->text);

        read_words(line, context);
    }

    find_signature(lines);
    return lines;
}

void lines_free(Lines *lines) {
    for (size_t i = 0; lines && i < lines->count; i++)
        buffer_release(&lines->items[i].plain);
    free(lines);
}
