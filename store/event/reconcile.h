#include "store/event/games.h" /* FORWARD */
