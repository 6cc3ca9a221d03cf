/* Changing who a person is to this store: their name, and whether they are blocked. A change goes
 * to their matches first and to their contact last, so that running the command again finishes one
 * that was interrupted. */
#ifndef CMD_CLI_RELABEL_H
#define CMD_CLI_RELABEL_H

#include "cmd/cli/app.h"
#include "store/people/contact.h"

/* For a name that no contact has. If an opponent has it in a match, as a stranger who has sent an
 * invitation does, this makes `contact` theirs, but does not save it. */
bool contact_find_in_matches(App *app, Contact *contact);

/* Onto the name of another contact, it joins the two. `contact` is left as it has been saved. */
bool contact_rename(App *app, Contact *contact, const char *new_name);

/* Blocking also removes their invitations that wait for an answer. */
bool contact_block(App *app, Contact *contact, bool blocks);

#endif
