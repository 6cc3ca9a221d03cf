#include "core/record/movelist.h" /* FORWARD */
