#include "cmd/cli/provider.h"

#include "core/base/scan.h"
#include "core/text/address.h"

static const Provider providers[] = {
    {"Gmail", "smtps://smtp.gmail.com", "imaps://imap.gmail.com", false,
     "It needs an app password, not your own. Turn on 2-Step Verification in your Google account, "
     "and make one there.",
     "gmail.com googlemail.com"},
    {"iCloud", "smtp://smtp.mail.me.com:587", "imaps://imap.mail.me.com", false,
     "It needs an app-specific password, not your own. Make one in your Apple Account, under "
     "Sign-In and Security.",
     "icloud.com me.com mac.com"},
    {"Fastmail", "smtps://smtp.fastmail.com", "imaps://imap.fastmail.com", false,
     "It needs an app password, not your own. Make one in its settings, under Privacy & Security.",
     "fastmail.com fastmail.fm fastmail.net fastmail.org fastmail.co.uk fastmail.com.au "
     "fastmail.de"},
    {"Yahoo", "smtps://smtp.mail.yahoo.com", "imaps://imap.mail.yahoo.com", false,
     "It needs an app password, not your own. Make one on your account's security page.",
     "yahoo.com ymail.com rocketmail.com yahoo.ca yahoo.co.in yahoo.co.uk yahoo.com.au "
     "yahoo.com.br yahoo.de yahoo.es yahoo.fr yahoo.it"},
    {"Outlook", "smtp://smtp-mail.outlook.com:587", "imaps://outlook.office365.com", true,
     "It takes no password, only an OAuth token. The programs oama and mutt_oauth2.py can get one.",
     "outlook.com hotmail.com live.com msn.com outlook.de outlook.es outlook.fr outlook.it "
     "hotmail.co.uk hotmail.de hotmail.es hotmail.fr hotmail.it live.co.uk live.de live.fr "
     "live.nl"},
};

const Provider *provider_of(const char *text) {
    Address address;
    if (!address_parse(text, &address, IGNORED))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        if (is_among(strrchr(address.text, '@') + 1, providers[i].domains))
            return &providers[i];
    return NULL;
}
