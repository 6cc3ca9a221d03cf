/* Pictures: the board as an image file, and a link as a QR code on the terminal. */
#ifndef CMD_VIEW_PICTURE_H
#define CMD_VIEW_PICTURE_H

#include "cmd/view/board.h"

typedef enum { PICTURE_PNG, PICTURE_SVG } PictureFormat;

/* Adds the file's bytes. It shows the board and the score, lettered to be read on a phone. */
void picture_draw(Buffer *out, PictureFormat format, const Header *header, const Game *game);

/* Adds a QR code in half blocks, and sets how many columns it takes. Without colour it is drawn for
 * a dark background. Fails where the text is too long. */
bool qr_draw(Buffer *out, Style style, const char *text, int *columns, Error *error);

#endif
