#include "store/match/match_files.h" /* FORWARD */
