#include "core/engine/evaluate.h" /* FORWARD */
