#include "cmd/view/event_table.h" /* FORWARD */
