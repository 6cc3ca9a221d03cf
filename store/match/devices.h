#include "store/match/sources.h" /* FORWARD */
