#include "core/base/version.h" /* FORWARD */
