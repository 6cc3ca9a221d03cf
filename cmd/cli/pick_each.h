#include "cmd/sync/visit.h" /* FORWARD */
