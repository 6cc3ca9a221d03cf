#include "store/match/intake.h" /* FORWARD */
