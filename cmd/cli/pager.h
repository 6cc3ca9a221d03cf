#include "cmd/commands.h" /* FORWARD */
