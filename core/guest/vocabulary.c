/* Every word that a reply is read with.
 *
 * Harmless words are skipped in any order, so add only those from which no harmful sentence can be
 * built: "I'll go" is here, but with "I", "go" and "on" apart, "I go on 3/9" would be played. */
#include "core/guest/word.h"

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
