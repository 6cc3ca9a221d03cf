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
