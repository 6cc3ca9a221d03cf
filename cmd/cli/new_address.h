/* A change of mail.from, which opponents must hear of or their turns would go to the old address.
 * The store keeps a list of the addresses that it has had, so a change by hand is noticed too. */
#ifndef CMD_CLI_NEW_ADDRESS_H
#define CMD_CLI_NEW_ADDRESS_H

#include "cmd/cli/app.h"
#include "store/people/route.h"

/* If the address in the App's settings is new, adds a remark and the new reply route to each live
 * match that is played by mail, and says so. Sends nothing. */
bool new_address_tell(App *app);

#endif
