#include "cmd/sync/announce.h" /* FORWARD */
