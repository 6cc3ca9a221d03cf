#include "cmd/view/message.h" /* FORWARD */
