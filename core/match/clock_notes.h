#include "core/match/fair.h" /* FORWARD */
