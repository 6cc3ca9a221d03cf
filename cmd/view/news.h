#include "cmd/view/summary.h" /* FORWARD */
