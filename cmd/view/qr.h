#include "cmd/view/picture.h" /* FORWARD */
