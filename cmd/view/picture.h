/* The board and the score as a picture, large enough in its lettering to be read on a phone. */
#ifndef CMD_VIEW_PICTURE_H
#define CMD_VIEW_PICTURE_H

#include "cmd/view/style.h"
#include "core/match/game.h"

typedef enum { PICTURE_PNG, PICTURE_SVG } PictureFormat;

void picture_draw(Buffer *out, PictureFormat format, const Header *header, const Game *game);

/* A QR code in a terminal's half blocks. */

/* Sets how many columns it takes. Without colour it is drawn for a dark background. */
bool qr_draw(Buffer *out, Style style, const char *text, int *columns, Error *error);

#endif
