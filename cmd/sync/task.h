#include "cmd/transport/mail/parse.h" /* FORWARD */
