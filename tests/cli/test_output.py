from marla.cli.output import plain


def test_an_escape_code_stays_text():
    assert plain("a\x1b[31mb\nc") == "a\\x1b[31mb\nc"
