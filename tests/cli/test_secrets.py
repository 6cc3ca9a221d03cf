"""Secrets are planted, a match goes over every channel, and they must turn up nowhere."""

import base64
import re
import stat

from tests.harness import PairCase
from tests.mailing import PASSWORD, MailCase
from tests.peer import unwrap

SIGNING = base64.b64encode(b"a marker for the webhook's secret").decode()


class Secrets(MailCase, PairCase):
    def test_no_secret_leaves_its_file(self):
        hook, folder, texts = self.receiver(), self.scratch / "shared", []
        hook.answer = 200, {}, b"{}"
        folder.mkdir()
        self.alice.configure({"webhook.secret": "whsec_" + SIGNING})
        routes = [f"--webhook={style}{hook.url}" for style in ("", "slack+", "discord+")]
        routes += [f"--webhook=ntfy+{hook.root.replace('//', '//me:s3cret-login@')}"]
        self.begin(*routes, "--mail=bob@game.test", "--folder", folder, accept=["--no-reply-route"])
        self.exchange("3")
        self.alice.run("plan", "4", "3/12", "5", "12/18")
        hook.answer, self.smtp.refusals = 500, {"AUTH": "535 no"}
        for status, words in (
            (3, "say hello"),
            (0, "status bob"),
            (0, "log"),
            (0, "route list"),
            (3, "route test"),
            (3, "send --again"),
            (3, "sync"),
            (0, "code --all"),
            (0, "config list"),
            (0, "verify"),
            (0, "export"),
            (0, "export --format=html"),
            (0, "export --format=svg"),
        ):
            for style in [], ["--json"]:
                texts += self.alice.run(*words.split(), *style, status=status)[1:]
        texts += [request.body.decode("latin-1") for request in hook.requests]
        texts += [
            str(part.get_payload(decode=True)) + str(part.items())
            for m in self.smtp.mails
            for part in m.walk()
        ]
        texts += [path.read_text() for path in (*folder.iterdir(), self.alice.file("alice-bob"))]
        codes = re.findall(r"BEGIN GRASSHOPPER TURN\n[\w\n]+END GRASSHOPPER TURN", "".join(texts))
        self.assertGreater(len(codes), 5)
        texts += [str(unwrap(code)) for code in codes]
        key = (self.alice.path / "key").read_text().split()[-1]
        for secret in PASSWORD, SIGNING, "s3cret", key, "12/18":
            self.assertEqual([text for text in texts if secret in text], [])
        for path in self.alice.path, *self.alice.path.rglob("*"):
            self.assertEqual(
                stat.S_IMODE(path.stat().st_mode), 0o700 if path.is_dir() else 0o600, path
            )
