"""Installed from the tarball, the Debian package or a clone, with the source gone, it plays."""

import os
import shutil
import subprocess
import tarfile

from tests.harness import BUILD, ROOT, Case
from tests.linking import PAGE, Holder
from tests.relay import Relay


def run(*command, path=os.environ["PATH"], **options):
    env = {
        key: value
        for key, value in {**os.environ, "PATH": path}.items()
        if not key.startswith(("MAKE", "MFLAGS", "BUILD"))
    }
    done = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Packages(Case):
    def check_installation(self, prefix, zsh_folder="site-functions"):
        hook, installed = self.receiver(), {"executable": prefix / "bin/grasshopper", "cwd": "/"}
        self.home.run("new", "a", "b", "--webhook", hook.url, **installed)
        self.home.run("move", "3", **installed)
        self.assertEqual(hook.requests[-1].json["data"]["last_move"], "bar/3")
        self.check_link(installed)
        pages = prefix.glob("share/man/*/*"), ROOT.glob("man/*.[1-9]")
        self.assertEqual(*(len(list(found)) for found in pages))
        for script in "bash-completion/*/grasshopper", f"zsh/{zsh_folder}/_*", "fish/*/*.fish":
            self.assertEqual(len(list(prefix.glob("share/" + script))), 1, script)

    def check_link(self, installed):
        relay = Relay()
        self.addCleanup(relay.stop)
        self.assertRegex(self.home.run("link", "--page", **installed).out, '"use strict";\n[^<]')
        self.home.run("config", "set", "link.relay", relay.root, **installed)
        guest = Holder(self.home.run("invite", "erin", "--guest", "--link", **installed).out)
        self.assertTrue(guest.url.startswith(f"{PAGE}#"))
        guest.tap("move", "bar/2")
        self.home.run("sync", **installed)
        self.assertEqual(self.home.json("status", "erin", **installed)["last_move"], "bar/2")

    def make_tarball(self, source):
        run("make", "dist", f"BUILD={self.scratch}/dist", cwd=source)
        (tarball,) = self.scratch.glob("dist/*")
        return tarball

    def path_without_git(self):
        folder = self.scratch / "bin"
        folder.mkdir()
        for place in "/usr/bin", "/bin":
            for name in set(os.listdir(place)) - set(os.listdir(folder)) - {"git"}:
                (folder / name).symlink_to(f"{place}/{name}")
        return str(folder)

    def test_the_tarball_and_the_package_made_from_it(self):
        self.need("dpkg-shlibdeps")
        run("tar", "-xf", self.make_tarball(ROOT), cwd=self.scratch)
        (source,) = self.scratch.glob("grasshopper-*")
        prefix, other = self.scratch / "my prefix", self.scratch / "other"
        without_git = {"cwd": source, "path": self.path_without_git()}
        run("make", "-j2", "CFLAGS=-O0", f"LINK_PAGE={PAGE}", "deb", **without_git)
        for goal, place in ("install", prefix), ("install", other), ("uninstall", other):
            run("make", goal, f"prefix={place}", **without_git)
        self.assertEqual([path for path in other.rglob("*") if path.is_file()], [])
        (package,) = source.glob("build/*.deb")
        self.assertRegex(
            run("dpkg-deb", "-f", package, "Depends"),
            "libcjson.*libcurl\\S* .>= 7.87.*libgmime.*libsodium.*ca-certificates.*fonts-",
        )
        run("dpkg-deb", "-x", package, self.scratch / "root")
        shutil.rmtree(source)
        self.check_installation(prefix)
        self.home = self.new_home("bob")
        self.check_installation(self.scratch / "root/usr", "vendor-completions")

    def test_a_clone_installs_and_its_tarball_holds_all_of_it(self):
        if not (ROOT / ".git").exists():
            self.skipTest("this is no git checkout")
        clone, prefix = self.scratch / "clone", self.scratch / "prefix"
        run(self.need("git"), "clone", "--depth", "1", ROOT.as_uri(), clone)
        with tarfile.open(self.make_tarball(clone)) as tarball:
            packed = {name.split("/", 1)[1] for name in tarball.getnames()}
        self.assertEqual(set(run("git", "ls-files", cwd=clone).split()) ^ packed, {".gitignore"})
        run("make", "-j2", "CFLAGS=-O0", f"prefix={prefix}", "install", cwd=clone)
        shutil.rmtree(clone)
        self.home.run("config", "set", "link.page", PAGE, executable=prefix / "bin/grasshopper")
        self.check_installation(prefix)

    def test_both_programs_are_hardened(self):
        for program in BUILD / "grasshopper", BUILD / "grasshopper-post":
            described = run(
                self.need("readelf"), "--wide", "--dynamic", "--segments", "--dyn-syms", program
            )
            for sign in "NOW PIE", "GNU_RELRO", "__stack_chk_fail", "printf_chk", "GNU_STACK.* RW ":
                self.assertRegex(described, sign)
