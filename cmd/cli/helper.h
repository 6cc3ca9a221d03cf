#include "cmd/cli/app.h" /* FORWARD */
