#include "store/match/match_folders.h" /* FORWARD */
