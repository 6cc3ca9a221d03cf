#include "store/delivery/alert.h" /* FORWARD */
