#include "store/match/routing.h" /* FORWARD */
