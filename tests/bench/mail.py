"""What an idle `sync` costs, against real Dovecot and on a Maildir."""

from tests.bench.measure import compare, timing
from tests.harness import Case
from tests.interop.mailhost import MailHost


def idle_sync(_):
    case = Case()
    case.setUp()
    try:
        host = MailHost(case)
        host.fill("alice", 30000)
        host.fill("bob", 30)
        for kind in "IMAP", "Maildir":
            homes = [case.new_home(user, user + kind) for user in ("alice", "bob")]
            for home in homes:
                if kind == "IMAP":
                    host.give_account(home)
                else:
                    home.configure({"mail.maildir": host.maildir(home.env["USER"])})
            runs = (timing(home, "grasshopper", "sync") for home in homes)
            compare(f"idle sync, {kind} of 30,000 mails / of 30", *runs, 1.2, 30)
    finally:
        case.doCleanups()


BENCHMARKS = [idle_sync]
