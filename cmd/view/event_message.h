#include "cmd/view/event_words.h" /* FORWARD */
