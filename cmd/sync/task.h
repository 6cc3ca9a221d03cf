#include "cmd/sync/mail_inbox.h" /* FORWARD */
