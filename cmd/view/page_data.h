#include "cmd/view/page.h" /* FORWARD */
