#include "store/event/exchange.h" /* FORWARD */
