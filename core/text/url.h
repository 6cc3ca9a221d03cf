#include "core/text/address.h" /* FORWARD */
