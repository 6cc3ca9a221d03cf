"""Turns through a git repository: a bare one, `git daemon`, a web host and a stand-in for ssh."""

import base64
import os
import shutil
import socket
import subprocess
from pathlib import Path

from tests.cli.test_routes import OnEveryRoute
from tests.harness import sweep, wait_until
from tests.interop.servers import free_port, serve
from tests.peer import Peer, unwrap
from tests.routing import RouteCase

BRANCH = "grasshopper-turns"
PASSWORD = "s3cret-token"


class GitCase(RouteCase):
    """Each store has a home folder, so the tests decide all of git's configuration."""

    def setUp(self):
        super().setUp()
        self.remote = self.scratch / "games.git"
        self.git("init", "--bare", self.remote, at=self.scratch)
        self.route = ("--git", self.remote)

    def new_home(self, user, folder=None):
        home = super().new_home(user, folder)
        home.env.update(HOME=f"{home.path}-home", GIT_CONFIG_NOSYSTEM="1")
        Path(home.env["HOME"]).mkdir()
        return home

    def git(self, *words, at=None, input=b""):
        who = "-c", "user.name=t", "-c", "user.email=t@game.test"
        command = [self.need("git"), "-C", at or self.remote, *who, *words]
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(command, env=env, input=input, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode().strip()

    def configure_git(self, home, settings):
        for key, value in settings.items():
            self.git("config", "--file", f"{home.env['HOME']}/.gitconfig", key, value)

    def script(self, name, text):
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def tripwire(self, name):
        """A program that fails, and leaves the file `ran`."""
        return self.script(name, f'echo "$0 $*" >> {self.scratch}/ran; exit 1')

    def check_nothing_ran(self):
        ran = self.scratch / "ran"
        self.assertEqual(ran.read_text() if ran.exists() else "", "")

    def files(self):
        return self.git("ls-tree", "--name-only", BRANCH).split()

    def wipe(self):
        self.git("update-ref", "-d", f"refs/heads/{BRANCH}")

    def commit_to_branch(self, change):
        work = self.scratch / "work"
        self.git("clone", "-b", BRANCH, self.remote, work)
        change(work)
        self.git("add", "-fA", at=work)
        self.git("commit", "-m", "Tidy up", at=work)
        self.git("push", at=work)
        shutil.rmtree(work)

    def check_two_moves(self):
        for home, move in (self.alice, "3"), (self.bob, "4"):
            self.assertEqual(home.run("move", move).err, "")
        self.sync(self.alice)
        self.assertEqual(self.agreed()["ply"], 2)

    def start_daemon(self):
        port, daemon = free_port(), Path(self.git("--exec-path")) / "git-daemon"
        options = "--listen=127.0.0.1", f"--port={port}", "--export-all", "--enable=receive-pack"
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        serve(self, port, daemon, *options, f"--base-path={self.scratch}", env=env)
        return f"git://127.0.0.1:{port}/games.git"


@sweep
class LikeAnyRoute(OnEveryRoute, GitCase):
    pass


class InABareRepository(GitCase):
    def test_a_match_needs_no_code_and_crossing_remarks_make_no_conflict(self):
        self.alice.run("invite", "bob", "--as=white", *self.route)
        self.bob.run("accept", *self.route)
        self.alice.run("say", "hello")
        self.bob.run("say", "hello too")
        self.check_two_moves()
        self.assertIn("hello too", self.alice.run("log").out)
        self.assertEqual([name[-9:] for name in self.files()], ["black.txt", "white.txt"])

    @sweep
    def test_an_idle_sync_and_a_test_of_the_route_commit_nothing(self):
        self.start("--clock", "3d")
        tip = self.git("rev-parse", BRANCH)
        self.alice.run("route", "test")
        self.day(1)
        self.assertEqual(self.bob.run("sync"), (0, "", ""))
        self.assertEqual(self.git("rev-parse", BRANCH), tip)

    @sweep
    def test_a_contact_is_invited_there(self):
        self.alice.run("contact", "add", "bob", *self.route)
        self.bob.run("contact", "add", "alice", *self.route)
        self.alice.run("invite", "bob", "--as=white")
        self.sync(self.bob)
        self.bob.run("accept")
        self.check_two_moves()

    def test_an_observer_follows_and_writes_nothing(self):
        self.start()
        carol = self.observer()
        self.alice.run("move", "3")
        tip = self.git("rev-parse", BRANCH)
        self.sync(carol)
        self.assertEqual((self.state(carol)["ply"], self.git("rev-parse", BRANCH)), (1, tip))

    def test_a_push_that_another_has_overtaken_is_made_again(self):
        """The remote's hook lets Bob's push in while Alice's is under way."""
        self.start()
        before = self.git("rev-parse", BRANCH)
        self.bob.run("say", "first")
        his = self.git("rev-parse", BRANCH)
        self.git("update-ref", f"refs/heads/{BRANCH}", before)
        overtake = f"env -u GIT_QUARANTINE_PATH git update-ref refs/heads/{BRANCH} {his}"
        hook = self.script("games.git/hooks/pre-receive", f'rm "$0"; {overtake}')
        self.assertEqual(self.alice.run("move", "3").err, "")
        self.assertFalse(hook.exists())
        self.git("merge-base", "--is-ancestor", his, BRANCH)
        self.sync(self.bob, self.alice)
        self.assertIn("first", self.alice.run("log").out)
        self.assertEqual(self.agreed()["ply"], 1)

    @sweep
    def test_pushes_at_the_same_moment_all_arrive(self):
        homes = [self.new_home(f"p{number}") for number in range(4)]
        for count in 4, 8, 12:
            racing = [home.start("invite", f"q{count}", *self.route) for home in homes]
            self.assertEqual([process.communicate()[1] for process in racing], [b""] * 4)
            self.assertEqual(len(self.files()), count)

    @sweep
    def test_a_path_must_be_a_bare_repository_with_or_without_its_suffix(self):
        self.git("init", self.scratch / "work")
        for path, words in ("work", "working copy"), ("shared", "not the address"), ("no", "not"):
            refusal = self.alice.run("invite", "bob", "--git", self.scratch / path, status=1)
            self.assertIn(words, refusal.err)
        self.alice.run("invite", "bob", "--git", self.scratch / "games")
        self.assertEqual(len(self.files()), 1)

    def test_a_push_that_is_refused_stays_owed(self):
        self.start()
        hook = self.script("games.git/hooks/pre-receive", "echo protected branch; exit 1")
        self.assertEqual(self.alice.json("move", "3", status=3)["delivery"], "not delivered")
        self.alice.run("sync", status=3)
        hook.unlink()
        self.day(0.1, self.alice, self.bob)
        self.assertEqual(self.agreed()["ply"], 1)

    def test_nothing_else_in_the_repository_is_changed(self):
        blob = self.git("hash-object", "-w", "--stdin", input=b"int main;")
        tree = self.git("mktree", input=f"100644 blob {blob}\tmain.c\n".encode())
        commit = self.git("commit-tree", "-m", "Work", tree)
        for ref in "heads/master", f"heads/{BRANCH}-old", "tags/v1", f"tags/{BRANCH}":
            self.git("update-ref", f"refs/{ref}", commit)
        before = self.git("for-each-ref").splitlines()
        self.start()
        self.check_two_moves()
        after = self.git("for-each-ref").splitlines()
        self.assertEqual([ref for ref in after if not ref.endswith(f"heads/{BRANCH}")], before)
        self.assertEqual(list(self.alice.path.rglob("main.c")), [])

    @sweep
    def test_other_peoples_files_on_the_branch_stay_as_they_are(self):
        def add(work):
            (work / "notes").mkdir()
            (work / "notes/README").write_bytes(b"Our games\r\n")
            (work / ".gitignore").write_text("*.txt\n")
            (work / "grasshopper-link.txt").symlink_to(self.alice.path / "key")
            self.git("add", "-f", ".", at=work)
            (work / ".gitattributes").write_text("*.txt text eol=crlf ident\n")

        self.start()
        self.commit_to_branch(add)
        tip = self.git("rev-parse", BRANCH)
        self.check_two_moves()
        changed = self.git("diff", "--name-only", tip, BRANCH).split()
        self.assertEqual([name[-9:] for name in changed], ["black.txt", "white.txt"])

    def test_a_deleted_branch_or_file_is_put_back(self):
        def delete(work):
            for path in work.glob("*.txt"):
                path.unlink()

        self.start()
        self.alice.run("move", "3")
        for spoil in self.wipe, lambda: self.commit_to_branch(delete):
            spoil()
            self.sync(self.alice)
            self.assertEqual([name[-9:] for name in self.files()], ["white.txt"])
        self.sync(self.bob)
        self.assertEqual(self.agreed()["ply"], 1)

    @sweep
    def test_a_settled_matchs_file_is_removed_after_90_days(self):
        self.start()
        self.alice.run("resign")
        self.sync(self.bob, self.alice)
        self.day(110, self.alice, self.alice)
        self.assertEqual([name[-9:] for name in self.files()], ["black.txt"])

    def check_mends_itself(self, *patterns):
        """One sync may fail, and the next must not."""
        self.start()
        for number, pattern in enumerate(patterns, 1):
            (clone,) = self.alice.path.glob("private/*.clone")
            for path in [path for path in clone.glob(pattern) if path.is_file()]:
                path.unlink()
                path.write_text("damaged")
            self.bob.run("say", pattern)
            self.alice.run("sync", status=None)
            self.day(number / 10, self.alice)
            self.assertEqual(self.alice.run("say", "mended").err, "", pattern)
            self.sync(self.bob)
            self.agreed()

    def test_a_damaged_clone_is_made_anew(self):
        self.check_mends_itself("**/*")

    @sweep
    def test_whichever_part_of_it_is_damaged(self):
        parts = "HEAD", "index", "config", "objects/*/*", "refs/**/*", "info/*"
        self.check_mends_itself("*.txt", *(f".git/{part}" for part in parts))

    @sweep
    def test_a_deleted_clone_and_the_locks_of_a_killed_git_do_no_harm(self):
        self.start()
        shutil.rmtree(next(self.alice.path.glob("private/*.clone")))
        for name in "index", "refs/remotes/turns":
            (next(self.bob.path.glob("private/*.clone")) / f".git/{name}.lock").touch()
        self.check_two_moves()

    def test_without_git_the_turn_stays_owed_and_the_message_says_why(self):
        self.start()
        bare = self.scratch / "bin"
        bare.mkdir()
        for program in "rm", "mkdir":
            (bare / program).symlink_to(self.need(program))
        done = self.alice.run("move", "3", env={"PATH": str(bare)}, status=3)
        self.assertIn("git is not installed", done.err)
        self.alice.run("send")
        self.sync(self.bob)
        self.assertEqual(self.agreed()["ply"], 1)


class TheUsersSetUp(GitCase):
    def test_hooks_signing_filters_and_line_ends_do_not_matter(self):
        for hook in "pre-commit", "pre-push", "reference-transaction", "post-index-change":
            hooks = self.tripwire(f"hooks/{hook}").parent
        (self.scratch / "attributes").write_text("* filter=spoil text eol=crlf\n")
        (self.scratch / "ignored").write_text("*\n")
        program = self.tripwire("program")
        settings = {
            "core.hooksPath": hooks,
            "init.templateDir": self.scratch,
            "commit.gpgSign": "true",
            "push.gpgSign": "true",
            "gpg.program": program,
            "core.fsmonitor": program,
            "core.autocrlf": "true",
            "core.safecrlf": "true",
            "core.attributesFile": self.scratch / "attributes",
            "core.excludesFile": self.scratch / "ignored",
            "filter.spoil.clean": program,
            "filter.spoil.smudge": program,
            "user.useConfigOnly": "true",
            "fetch.pruneTags": "true",
        }
        self.route = ("--git", self.start_daemon())
        self.configure_git(self.alice, settings)
        self.start()
        self.check_two_moves()
        self.check_nothing_ran()
        self.assertNotIn("\r", self.git("show", f"{BRANCH}:{self.files()[1]}"))

    @sweep
    def test_a_command_that_another_repositorys_hook_has_started_leaves_that_alone(self):
        project = self.scratch / "project"
        self.git("init", project)
        (project / "draft.txt").write_text("Not yet added.\n")

        def contents():
            return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}

        before = contents()
        self.alice.env.update(
            GIT_DIR=f"{project}/.git",
            GIT_WORK_TREE=str(project),
            GIT_INDEX_FILE=f"{project}/.git/index",
            GIT_OBJECT_DIRECTORY=f"{project}/.git/objects",
        )
        self.start()
        self.check_two_moves()
        self.assertEqual(contents(), before)

    def test_the_users_ssh_is_used(self):
        ssh = self.script("ssh", 'for last; do :; done; exec sh -c "git ${last#git-}"')
        self.route = ("--git", f"git@127.0.0.1:{self.remote}")
        self.alice.env["GIT_SSH_COMMAND"] = str(ssh)
        self.configure_git(self.bob, {"core.sshCommand": ssh})
        self.start()
        self.check_two_moves()

    def test_ssh_has_no_terminal_at_which_to_ask(self):
        ssh = self.script(
            "ssh", "echo Passphrase: > /dev/tty && read -r a < /dev/tty; read -r a; exit 255"
        )
        self.configure_git(self.alice, {"core.sshCommand": f"exec < /dev/null; {ssh}"})
        done = self.alice.on_terminal("invite", "bob", "--git", "git@127.0.0.1:games.git")
        self.assertEqual((done.status, "Passphrase" in done.out), (3, False))
        self.assertNotIn("timed out", done.out)


class OverTheWeb(GitCase):
    """`git http-backend` behind a login."""

    def setUp(self):
        super().setUp()
        self.host = self.receiver()
        self.host.answer = self.serve
        self.url = self.host.root + "/games.git"

    def serve(self, handler):
        login = base64.b64encode(f"ann:{PASSWORD}".encode()).decode()
        path, _, query = handler.path.partition("?")
        if handler.headers["Authorization"] != f"Basic {login}":
            handler.send_response(401)
            handler.send_header("WWW-Authenticate", 'Basic realm="games"')
            return handler.end_headers()
        env = dict(
            PATH=os.environ["PATH"],
            GIT_PROJECT_ROOT=str(self.scratch),
            GIT_HTTP_EXPORT_ALL="1",
            REMOTE_USER="ann",
            REQUEST_METHOD=handler.command,
            PATH_INFO=path,
            QUERY_STRING=query,
            CONTENT_TYPE=handler.headers["Content-Type"] or "",
        )
        answer = subprocess.check_output(["git", "http-backend"], env=env, input=handler.body)
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    def with_login(self, password):
        return self.url.replace("://", f"://ann:{password}@")

    def test_the_users_credential_helper_is_used(self):
        helper = self.script("helper", f"echo username=ann; echo password={PASSWORD}")
        self.configure_git(self.alice, {"credential.helper": helper})
        self.alice.run("invite", "bob", "--git", self.url)
        self.assertEqual(len(self.files()), 1)

    def test_nobody_is_asked_for_a_password(self):
        asker = str(self.tripwire("askpass"))
        self.configure_git(self.alice, {"core.askPass": asker})
        self.alice.env.update(GIT_ASKPASS=asker, SSH_ASKPASS=asker, GIT_TERMINAL_PROMPT="1")
        shown = self.alice.run("invite", "bob", "--git", self.url, status=3).err
        done = self.alice.on_terminal("send")
        self.assertEqual(done.status, 3)
        self.assertIn("git ls-remote", shown)
        self.assertNotIn("timed out", shown + done.out)
        self.check_nothing_ran()

    def test_a_password_in_the_address_is_neither_shown_nor_shared(self):
        route = "--git", self.with_login(PASSWORD)
        shown = [self.alice.run("invite", "bob", *route)]
        code = self.alice.run("code").out
        self.assertIn(self.url, self.bob.json("receive", input=code)["offered_route"])
        shown.append(self.alice.run("event", "new", "cup", "alice", "bob", *route))
        codes = [code, self.alice.run("event", "code", "cup").out]
        codes += [self.git("show", f"{BRANCH}:{name}") for name in self.files()]
        shown.append(self.new_home("carol").run("accept", *route, status=1))
        for answer in self.serve, 401, 404, 500:
            self.host.answer = answer
            for line in "sync", "route bob test", "status bob", "status bob --json":
                shown.append(self.alice.run(*line.split(), status=None))
        shown += [self.alice.run("contact", "show", "bob"), self.alice.run("event", "status")]
        self.assertNotIn(PASSWORD, str([shown, codes, [unwrap(code) for code in codes]]))


class ThroughADaemon(GitCase):
    def setUp(self):
        super().setUp()
        self.route = ("--git", self.start_daemon())

    def test_accepting_an_invitation_agrees_to_its_repository(self):
        code = self.alice.json("invite", "bob", "--as=white", *self.route)["code"]
        self.bob.run("receive", input=code)
        self.bob.run("accept")
        self.check_two_moves()

    def test_an_event_from_its_code_to_its_table(self):
        self.alice.run("event", "new", "cup", "alice", "bob", *self.route)
        shown = self.bob.run("receive", input=self.alice.run("event", "code", "cup").out).out
        self.assertIn(self.route[1], shown)
        self.bob.run("event", "join", "cup")
        self.alice.run("event", "start", "cup")
        self.sync(self.bob)
        self.bob.run("resign")
        self.sync(self.alice)
        self.assertEqual([self.results(self.alice), self.results(self.bob)], [["1-0"]] * 2)


class Offers(GitCase):
    def test_an_offered_address_is_contacted_only_after_consent(self):
        host = self.receiver()
        host.answer, url = 404, host.root + "/games.git"
        for nonce in "12":
            code = Peer().host(nonce=nonce * 32).code(f"name m{nonce}", f"reply git+{url}")
            self.assertIn(url, self.alice.run("receive", input=code).out)
        self.alice.run("sync")
        self.alice.run("status", "m1", "--fetch")
        self.alice.run("accept", "m1", "--no-reply-route")
        self.alice.run("sync")
        self.assertEqual(host.requests, [])
        self.alice.run("accept", "m2", status=3)
        self.assertNotEqual(host.requests, [])

    def test_nor_is_an_events_before_joining(self):
        host = self.receiver()
        host.answer = 404
        self.alice.run("event", "new", "cup", "bob", "amy", "--git", host.root + "/g", status=3)
        code = self.alice.run("event", "code", "cup", status=None).out
        host.requests.clear()
        self.bob.run("receive", input=code)
        self.bob.run("sync")
        self.bob.run("event", "status", "cup")
        self.assertEqual(host.requests, [])

    def test_one_that_names_a_command_an_option_or_a_path_is_never_used(self):
        """The only git on the path is a stand-in, which must not be run."""
        self.alice.env["PATH"] = f"{self.tripwire('bin/git').parent}:{os.environ['PATH']}"
        program = self.tripwire("program")
        addresses = (
            f"{self.remote} file://{self.remote} file://127.0.0.1{self.remote} "
            f"games.git ../../../games.git ./a:b ~/games.git ext::{program} fd::0 x://127.0.0.1/g "
            f"--upload-pack={program} -u:g ssh://-oProxyCommand={program}/g git@-v:g 127.0.0.1:-v "
            f"ssh://%2dv/g ssh://-v@127.0.0.1/g 127.0.0.1:$({program}) git+{self.remote}"
        ).split()
        for number, address in enumerate(addresses):
            code = (
                Peer().host(nonce=f"{number:032}").code(f"name m{number}", f"reply git+{address}")
            )
            self.assertIsNone(self.alice.json("receive", input=code)["offered_route"], address)
            self.assertEqual(self.alice.json("accept", f"m{number}")["routes"], [], address)
        self.alice.run("sync")
        self.check_nothing_ran()

    def test_a_local_repository_is_offered_to_nobody(self):
        code = self.alice.json("invite", "bob", *self.route)["code"]
        self.assertNotIn(b"games.git", unwrap(code))
        self.alice.run("event", "new", "cup", "alice", "bob", *self.route)
        self.bob.run("receive", input=self.alice.run("event", "code", "cup").out)
        self.assertIn("--git", self.bob.refused("event", "join", "cup")["hint"])
        self.assertEqual(list(self.bob.path.glob("private/*.clone")), [])


class AServerThatHangs(GitCase):
    def setUp(self):
        super().setUp()
        self.server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(self.server.close)
        self.url = f"git://127.0.0.1:{self.server.getsockname()[1]}/games.git"
        self.alice.run("contact", "add", "bob", "--git", self.url)

    def processes(self):
        """Those that name the server."""
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                found += [path] * (self.url.encode() in path.read_bytes())
            except OSError:  # it has ended
                pass
        return found

    def check_all_end(self):
        wait_until(lambda: not self.processes(), "git to end")

    def test_net_timeout_holds(self):
        self.alice.configure({"net.timeout": "1"})
        self.assertIn("timed out", self.alice.run("invite", "bob", status=3).err)
        self.check_all_end()

    @sweep
    def test_the_option_of_sync_shortens_it(self):
        self.alice.configure({"net.timeout": "300"})
        self.assertIn("timed out", self.alice.run("sync", "--timeout", 1, status=3).err)
        self.check_all_end()

    @sweep
    def test_a_command_does_not_wait_that_long_for_its_fetch(self):
        """The harness gives up sooner than this time-out."""
        self.alice.configure({"net.timeout": "300"})
        self.alice.run("status", "--fetch", status=None)
        self.server.settimeout(0)
        self.server.accept()[0].close()
        self.check_all_end()

    def test_git_ends_with_a_command_that_is_killed(self):
        self.alice.configure({"net.timeout": "300"})
        process = self.alice.start("sync")
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.server.settimeout(30)
        with self.server.accept()[0]:
            self.assertNotEqual(self.processes(), [])
            process.terminate()
            self.check_all_end()
