#include "core/base/timestamp.h" /* FORWARD */
