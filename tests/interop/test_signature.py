"""Our signatures, checked by the Standard Webhooks project's own library."""

import json
import subprocess

from tests.cli.test_webhooks import SECRET
from tests.harness import BUILD, Case

VERIFY = """
const { Webhook } = require("standardwebhooks");
const { secret, body, headers } = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(new Webhook(secret).verify(body, headers).type);
"""


class Signature(Case):
    def verify(self, body, headers):
        return subprocess.run(
            [self.need("node"), "-e", VERIFY],
            input=json.dumps({"secret": SECRET, "body": body, "headers": dict(headers)}),
            cwd=BUILD / "peers",
            capture_output=True,
            text=True,
        )

    def test_the_library_accepts_what_we_send_and_nothing_else(self):
        hook = self.receiver()
        self.home.run("config", "set", "webhook.secret", SECRET)
        self.home.run("new", "Zoë", "李明", "--webhook", hook.url)
        self.home.run("move", "3")
        body, headers = hook.requests[1].body.decode(), hook.requests[1].headers
        self.assertEqual(self.verify(body, headers).stdout, "match.moved\n")
        self.assertIn("signature", self.verify(body + " ", headers).stderr)
