/* What writing to ntfy and reading from it share. */
#ifndef CMD_TRANSPORT_NTFY_H
#define CMD_TRANSPORT_NTFY_H

#include "cmd/transport/http.h"

/* As http_perform, and knows what ntfy's refusals mean. */
bool ntfy_perform(Post *post, HttpRequest *request, Outcome *outcome);

#endif
