#include "store/file.h" /* FORWARD */
