#include "store/match/stored_match.h" /* FORWARD */
