#include "core/rules/notation.h" /* FORWARD */
