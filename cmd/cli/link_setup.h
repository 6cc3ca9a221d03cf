#include "cmd/cli/setup.h" /* FORWARD */
