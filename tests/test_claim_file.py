import re

import pytest

from proofcheck import InputError
from proofcheck.cli import main
from proofcheck.kernel.printing import text
from proofcheck.language.claim_file import read_claim_file

GOOD = """\
# A comment.
[[claim]]
name = "first"
show = "x**2 >= 0"

[[claim]]
name = "second"
let = { T = "int", "η" = "seq" }
given = ["T >= 1"]
steps = [
    "T > 0",  # not "this"
    "η[T]**2 >= 0",
]
show = "T + eta[T]**2 > 0"
witness = { T = 3 }
"""


def read(tmp_path, content):
    path = tmp_path / "claims.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_claim_file(path)


@pytest.mark.parametrize("content", [GOOD, "\ufeff" + GOOD.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_claims_with_their_lines(tmp_path, content):
    first, second = read(tmp_path, content)
    assert (first.name, first.expect, first.location.line) == ("first", "proved", 2)
    assert [(text(step.show), step.location.line) for step in second.steps] == [("T > 0", 11), ("eta[T]**2 >= 0", 12)]
    assert second.statement.finite == (second.statement.show,)
    assert second.witness == {"T": "3"}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("given =", "givens =", 9, "did you mean `given`"),
        ('["T >= 1"]', '"T >= 1"', 9, "list of strings"),
        ('"int"', '"integer"', 8, "did you mean `int`"),
        ('"second"', '"first"', 7, "already used"),
        ('show = "x**2 >= 0"', "", 2, "no `show`"),
        ('"η[T]**2 >= 0"', '"η[T]**2 >="', 12, "at the end"),
        ('"first"', "first", 3, "not valid TOML"),
        ("# A comment.", "[[claims]]", 1, "unknown key `claims`"),
        ("T = 3", "T = 0.1", 15, "in quotes"),
        ("T = 3", "t = 3", 15, "no variable `t`"),
        ("witness = { T = 3 }", 'expect = "true"', 15, "must be one of"),
        ('T = "int"', 'pi = "int"', 8, "cannot be the name"),
    ],
)
def test_bad_input_has_a_line_and_a_cause(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(tmp_path, GOOD.replace(old, new))
    assert f"claims.toml:{line}: " in str(error.value)


@pytest.mark.parametrize(
    ("content", "cause"), [("", "no claim"), (GOOD.encode("utf-16"), "UTF-8")], ids=["empty", "wide"]
)
def test_unusable_files(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_shared_filtration_is_a_given_only_where_it_is_used(tmp_path):
    using = '[[claim]]\nname = "third"\nshow = "E(X**2, given=F[1]) >= 0"\n'
    first, _, third = read(tmp_path, f'let = {{ F = "filtration", X = "random" }}\n{GOOD}{using}')
    assert (len(first.statement.given), len(third.statement.given)) == (0, 1)


MANY_MISTAKES = r"""
given = ["s >"]

[[claim]]
name = "keys"
sorce = "nowhere"
expect = "true"
show = "x +* 1 > 0"

[[claim]]
name = "statements"
let = { u = "vektor", a = "seq" }
define = { "gap[t]" = "a[t] -", twice = "2*gap[1]", half = "a/2" }
given = ["norm(u) <= 1", "gap[0] > twice", '$x \le 1/2y$']
steps = [
    "x > 0",
    { show = "q(x) > 0", usin = [] },
    '\eqref{nothing}',
]
show = "x**2 >= 0"
using = ["keys", "absent"]
induction = "k"

[[claim]]
name = "keys"
show = "x >= x"
"""


def mistakes(tmp_path, content):
    with pytest.raises(InputError) as error:
        read(tmp_path, content)
    assert str(error.value).splitlines() == [*map(str, error.value.errors)]
    return [(each.location.line, each.cause) for each in error.value.errors]


def test_every_mistake_is_reported_once_and_none_that_follows_from_another(tmp_path):
    expected = [
        (2, "in given `s >`"),
        (6, "did you mean `source`"),
        (7, "`expect` must be"),
        (8, "in show"),
        (12, "did you mean `vector`"),
        (13, "definition of gap[t]"),
        (13, "definition of half"),
        (14, "two ways"),
        (17, "did you mean `using`"),
        (17, "`q` is not a known function"),
        (18, "say which file"),
        (21, "`absent` is neither"),
        (22, "no integer `k`"),
        (25, "already used"),
    ]
    found = mistakes(tmp_path, MANY_MISTAKES)
    assert [line for line, _ in found] == [line for line, _ in expected]
    assert all(words in cause for (_, words), (_, cause) in zip(expected, found, strict=True))


@pytest.mark.parametrize(
    ("old", "new"),
    [("let =", "lett ="), ('show = "T +', 'shwo = "T +'), ('"seq"', '"sequence"'), ('"int"', "1")],
)
def test_one_mistake_is_one_error(tmp_path, old, new):
    assert len(mistakes(tmp_path, GOOD.replace(old, new))) == 1


def test_a_limit_ends_the_claim_but_not_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("proofcheck.language.notation.MAX_STATEMENTS", 1)
    assert [line for line, _ in mistakes(tmp_path, GOOD + '[[claim]]\nname = "last"\nshow = "x >"')] == [11, 18]


def test_the_command_reports_the_mistakes_of_every_file(tmp_path, capsys):
    for name in ("a", "b"):
        (tmp_path / f"{name}.toml").write_text('[[claim]]\nname = "c"\ngiven = ["x >"]\nshow = "y <"')
    assert main(["check", str(tmp_path)]) == 2
    places = [re.search(r"\w\.toml:\d", line)[0] for line in capsys.readouterr().err.splitlines()]
    assert places == ["a.toml:3", "a.toml:4", "b.toml:3", "b.toml:4"]
