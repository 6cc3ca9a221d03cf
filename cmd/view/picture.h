/* The board and the score as a picture, large enough in its lettering to be read on a phone. */
#ifndef CMD_VIEW_PICTURE_H
#define CMD_VIEW_PICTURE_H

#include "core/match/game.h"

typedef enum { PICTURE_PNG, PICTURE_SVG } PictureFormat;

void picture_draw(Buffer *out, PictureFormat format, const Header *header, const Game *game);

#endif
