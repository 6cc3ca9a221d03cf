#include "core/record/record.h" /* FORWARD */
