#include "core/text/text.h" /* FORWARD */
