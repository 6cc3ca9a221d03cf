"""What `config set` writes is what every command then reads."""

from tests.harness import Case


class Quotes(Case):
    def test_a_value_comes_back_as_it_was_given(self):
        for value in '""', "''", '"Ann"', "'Ann'", '" "', '"', "'a' 'b'", '"a" it\'s', "a # b = c":
            for key in "name", "mail.sendmail":
                self.assertEqual(self.home.json("config", "set", key, value)["value"], value)
                self.assertEqual(self.home.json("config", "list")[key], value)

    def test_a_value_that_the_file_cannot_hold_is_refused(self):
        self.home.run("config", "set", "name", "Ann")
        for value in '"it\'s"', "'say \"a\"'":
            self.assertEqual(
                self.home.refused("config", "set", "name", value)["code"], "bad-setting"
            )
        self.assertEqual(self.home.json("config", "get", "name")["value"], "Ann")

    def test_quotes_typed_into_the_file_are_still_taken_off(self):
        self.home.path.mkdir()
        (self.home.path / "config").write_text('name = "Ann Lee"\n')
        self.assertEqual(self.home.json("config", "get", "name")["value"], "Ann Lee")


class UntidyLines(Case):
    def read(self, line):
        self.home.path.mkdir(exist_ok=True)
        (self.home.path / "config").write_text(line + "\n", encoding="utf-8")
        return self.home.json("config", "get", line.split("=")[0].strip())["value"]

    def check(self, *cases):
        for line, value in cases:
            self.assertEqual(self.read(line), value, line)

    def test_a_comment_is_no_part_of_the_value(self):
        self.check(
            ("name = Ann  # shown to opponents", "Ann"),
            ("name = Ann #shown to opponents", "Ann"),
            ("name = Ann\t#me", "Ann"),
            ("name = Ann O'Neil # that's me", "Ann O'Neil"),
            ('name = "Ann # Lee" # quoted', "Ann # Lee"),
            ("claim.auto = yes # = always", "yes"),
            ("mail.user = ann #work", "ann"),
            ("mail.maildir = /no/where # inbox", "/no/where"),
            ("mail.sendmail = msmtp -a 'my work'  # it's slow", "msmtp -a 'my work'"),
        )

    def test_a_hash_that_belongs_to_the_value_stays(self):
        folder = self.scratch / "mail # old\u00a0box"
        folder.mkdir()
        self.check(
            *(
                (f"{key} = {value}", value)
                for key, value in (
                    ("name", "Ann #1"),
                    ("name", "C# fan"),
                    ("name", "#1 fan"),
                    ("mail.user", "ann#EXT#@game.test"),
                    ("mail.maildir", str(folder)),
                    ("mail.password-command", "echo 'a # b\u00a0c' pass#word"),
                    ("mail.sendmail", "cat >>box #"),
                )
            )
        )

    def test_a_no_break_space_is_a_space(self):
        self.check(
            ("\u00a0name\u00a0=\u00a0Ann\u00a0Lee\u00a0", "Ann Lee"),
            ("net.timeout = 5\u202f#\u00a0seconds", "5"),
            ("mail.password-command = pass\u00a0show mail", "pass show mail"),
        )
        self.home.run("config", "set", "mail.password-command", "cat\u00a0secret")
        self.assertEqual(
            (self.home.path / "config").read_text(), "mail.password-command = cat secret\n"
        )


class Settings(Case):
    def test_set_get_unset(self):
        self.home.run("config", "set", "name", "Zoë B")
        self.assertEqual(self.home.run("config", "get", "name").out, "Zoë B\n")
        self.home.run("config", "unset", "name")
        self.home.refused("config", "get", "name")
        self.home.refused("config", "set", "net.timeout", "soon")
        self.home.refused("config", "set", "name", "a\nnet.timeout = 1")

    def test_files_that_are_symbolic_links_stay_so(self):
        saved = self.scratch / "saved.backup"
        for name, command in (
            ("config", ["config", "set", "name"]),
            ("default.routes", ["route", "--default", "add", "--webhook"]),
        ):
            self.home.run(*command, "https://example.org/first")
            link = self.home.path / name
            target = link.rename(self.scratch / name)
            link.symlink_to(f"../{name}")
            self.home.run(*command, "https://example.org/second")
            self.assertIn("second", target.read_text())
            self.home.run("backup", "save", saved)
            target.write_text("damaged")
            self.home.run("backup", "load", saved)
            self.assertEqual((link.is_symlink(), "second" in target.read_text()), (True, True))

    def test_a_secret_is_kept_private(self):
        secret = "whsec_" + "QUJD" * 8
        shown = self.home.run("config", "set", "webhook.secret", "-", input=secret + "\n").out
        self.assertNotIn(secret, shown + self.home.run("config", "list").out)
        self.assertEqual(self.home.json("config", "get", "webhook.secret")["value"], secret)
        self.assertEqual((self.home.path / "config").stat().st_mode & 0o777, 0o600)

    def test_a_file_edited_by_hand_keeps_its_comments(self):
        self.home.path.mkdir()
        path = self.home.path / "config"
        path.write_bytes('# mine\r\n\r\n  Name="Al Ice"  \r\n'.encode("utf-16"))
        self.home.run("config", "set", "net.timeout", "3")
        self.assertEqual(self.home.json("config", "list")["name"], "Al Ice")
        self.assertIn("# mine\n", path.read_text())
        path.write_text("name = a\ntimeout\n")
        self.assertIn("line 2", self.home.refused("config", "list", status=4)["message"])
