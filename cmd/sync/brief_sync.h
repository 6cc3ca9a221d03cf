#include "cmd/sync/sync.h" /* FORWARD */
