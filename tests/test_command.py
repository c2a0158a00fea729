import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from proofcheck import Result, check, read_claim
from proofcheck.certificates import CertificateFolder, write_atomically
from proofcheck.cli import main
from proofcheck.language.sources import load
from proofcheck.report.safe import file_names

CLAIMS = """
[[claim]]
name = "../up\\u001b[2J"
given = ["x > 1"]
show = "x > 0"

[[claim]]
name = "slip"
let = { b = "seq" }
given = ["b[0] > 0"]
show = "b0 > 0"
expect = "refuted"
"""
PYTHON_CLAIM = "from proofcheck import Claim, real\nx = real('x')\nprint('noise')\n"


def without(modules, *arguments):
    """Run the command in a process that cannot import these modules."""
    code = f"import sys; sys.modules.update(dict.fromkeys({modules})); import runpy; "
    code += "runpy.run_module('proofcheck', run_name='__main__')"
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    (folder / "claims.toml").write_text(CLAIMS)
    return folder, without(
        ["sympy"], "check", folder / "claims.toml", "--json", "--no-cache", "--certificates", folder / "proofs"
    )


def test_json_follows_the_contract(checked):
    _, done = checked
    proved, refuted = json.loads(done.stdout)["claims"]
    assert (done.returncode, done.stderr) == (0, "")
    assert (proved["verdict"], proved["trust"], proved["givens_satisfiable"]) == ("proved", "certificate", True)
    assert (refuted["name"], refuted["verdict"], refuted["trust"]) == ("slip", "refuted", None)
    assert set(refuted["counterexample"]) == {"b", "b0"}
    assert refuted["remarks"] == ["b0 and b[0] are different variables"]


def test_replay_needs_only_the_kernel_and_prints_the_statement(checked):
    folder, _ = checked
    assert [path.name for path in (folder / "proofs").iterdir()] == ["_up_2J.json"]
    done = without(["sympy", "numpy", "z3", "proofcheck.prove", "proofcheck.refute"], "replay", folder / "proofs")
    assert done.returncode == 0
    assert "given   x > 1\n    show    x > 0" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    "alter",
    [
        lambda text: text[:-20],
        lambda text: text.replace('"given":[2]', '"given":[]'),
        lambda text: text.replace('"cites":[]', '"cites":[0]'),
        lambda text: text.replace('"format":1', '"format":99'),
        lambda text: "[]",
    ],
    ids=["cut off", "dropped given", "circular", "format", "other json"],
)
def test_an_altered_certificate_is_rejected(checked, tmp_path, capsys, alter):
    (tmp_path / "altered.json").write_text(alter((checked[0] / "proofs" / "_up_2J.json").read_text()))
    assert main(["replay", str(tmp_path)]) == 1
    assert capsys.readouterr().out.endswith("0 replayed, 1 rejected\n")


def test_file_names_differ_even_where_case_is_ignored():
    assert file_names(["a", "A", "a", "a/b", "Aux"]) == ["a.json", "A-2.json", "a-3.json", "a_b.json", "Aux-2.json"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("typo.toml", CLAIMS.replace("given", "gvien"), "typo.toml:4: unknown key"),
        ("point.toml", CLAIMS + 'witness = { b = ["1"] }', "point.toml:7: in `witness`"),
        ("chained.py", PYTHON_CLAIM + "Claim('c', show=0 < x < 1)", "chained.py:4: TypeError"),
        ("equated.py", PYTHON_CLAIM + "Claim('c', given=[x == 1], show=x > 0)", "equated.py:4: in claim c"),
        ("broken.py", "x = (", "broken.py:1: "),
        ("leaves.py", "raise SystemExit(0)", "leaves.py:1: SystemExit"),
        ("nothing.py", PYTHON_CLAIM, "no claim"),
        ("missing.toml", None, "no such file"),
    ],
    ids=lambda value: value if str(value).endswith((".py", ".toml")) else "",
)
def test_bad_input_exits_with_2(tmp_path, capsys, monkeypatch, file, content, message):
    monkeypatch.setattr(sys, "path", [*sys.path])
    if content:
        (tmp_path / file).write_text(content)
    assert main(["check", str(tmp_path / file), "--json"]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


def test_folders_and_packages_give_each_claim_once(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "some_paper").mkdir()
    for name, content in {
        "some_paper/__init__.py": "",
        "some_paper/__main__.py": "raise SystemExit",
        "some_paper/later.py": "from .start import *\nClaim('second', show=x >= x - 1, using=first)",
        "some_paper/start.py": PYTHON_CLAIM + "first = Claim('first', show=x**2 >= 0)",
        "random.py": PYTHON_CLAIM + "Claim('apart', show=x**4 >= 0)",
        "pyproject.toml": "name = 'claims'",
    }.items():
        (tmp_path / name).write_text(content)
    apart, second, first = load([tmp_path, tmp_path / "some_paper"])
    assert (apart.name, second.name, second.conclusion.using[0].problem) == ("apart", "second", first)
    assert load(["some_paper"]) == [second, first]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_what_was_finished_and_leaves_no_process(tmp_path):
    easy = "".join(f'[[claim]]\nname = "c{i}"\ngiven = ["x > {i}"]\nshow = "x > 0"\n' for i in range(1000))
    (tmp_path / "many.toml").write_text(easy)
    command = [sys.executable, "-m", "proofcheck", "check", tmp_path / "many.toml", "--jobs", "2", "--no-cache"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in the foreground
    ) as run:
        first = run.stdout.readline()
        children = psutil.Process(run.pid).children()
        os.killpg(run.pid, signal.SIGINT)
        _, errors = run.communicate()
    assert (first.split()[:2], run.returncode) == (["proved", "c0"], 130)
    assert errors.startswith("interrupted after")
    assert children
    assert not psutil.wait_procs(children, timeout=5)[1]


def test_counterexamples_depend_on_neither_hashing_nor_order_nor_workers(tmp_path):
    false = [
        "Sum(a[t]**2, (t, 1, T)) >= Sum(a[t], (t, 1, T))**2",
        "E(X*Y) <= E(X)*E(Y) + p*q",
        "inner(u, v) <= norm(u) + norm(v) + 10",
        "exp(p) + exp(q) >= exp(p + q) - 100",
    ]
    let = "let = { T = 'int', a = 'seq', X = 'random', Y = 'random', u = 'vector', v = 'vector' }\n"

    file = tmp_path / "false.toml"

    def counterexamples(shows, jobs, **environment):
        file.write_text(let + "".join(f"[[claim]]\nname = '{x}'\nshow = '{x}'\n" for x in shows))
        command = [sys.executable, "-m", "proofcheck", "check", file, "--json", "--no-cache", "--jobs", jobs]
        done = subprocess.run(command, capture_output=True, env=os.environ | environment)
        return {claim["name"]: claim["counterexample"] for claim in json.loads(done.stdout)["claims"]}

    first = counterexamples(false, "1", PYTHONHASHSEED="1")
    assert all(first.values())
    assert first == counterexamples(false[::-1], "2", PYTHONHASHSEED="2", PROOFCHECK_START_METHOD="spawn")


def test_a_write_that_is_cut_short_leaves_the_old_file(tmp_path):
    write_atomically(tmp_path / "page.html", "old")
    with pytest.raises(UnicodeError):
        write_atomically(tmp_path / "page.html", "new" * 10_000 + "\ud800")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("page.html", "old")]


def test_only_the_outdated_certificates_of_the_checked_claims_are_removed(tmp_path):
    folder = tmp_path / "proofs"

    def files_after(**shows):
        claims = "".join(f"[[claim]]\nname = '{name}'\nshow = '{show}'\n" for name, show in shows.items())
        (tmp_path / "c.toml").write_text(claims)
        main(["check", str(tmp_path / "c.toml"), "--no-cache", "--jobs", "1", "--certificates", str(folder)])
        return {path.name for path in folder.iterdir()}

    assert files_after(a="x**2 >= 0", A="x**4 >= 0", b="x <= x") == {"a.json", "A-2.json", "b.json"}
    (folder / "notes.json").write_text('{"mine": true}')
    assert files_after(A="x**4 > 0", notes="x > 0") == {"a.json", "b.json", "notes.json"}
    assert files_after(a="x**2 > 0") == {"b.json", "notes.json"}


def test_a_certificate_outlives_an_undecided_run_only_for_the_same_statement(tmp_path):
    same, edited = (read_claim("c", show=show) for show in ("x**2 >= 0", "x**2 >= x"))
    CertificateFolder(tmp_path, [same]).update(same, check(same))
    for problem, is_kept in ((same, True), (edited, False)):
        CertificateFolder(tmp_path, [problem]).update(problem, Result(name="c", verdict="tested"))
        assert (tmp_path / "c.json").exists() == is_kept


@pytest.mark.skipif(sys.platform == "win32", reason="closes descriptors in a shell")
def test_the_verdict_needs_no_open_stream():
    done = subprocess.run(
        ["sh", "-c", '"$0" -m proofcheck prove "x <= x" <&- >&-', sys.executable], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="a pipe without a reader gives another error")
@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["prove", "x <= x", "--json"], 141)])
def test_a_reader_that_has_left_causes_no_message(arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "proofcheck", *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize("module", ["argparse", "flint", "numpy"])
def test_ctrl_c_while_the_command_loads_is_quiet(module):
    script = f"""if True:
        import runpy, signal, sys
        signal.signal(2, signal.default_int_handler)  # a job in the background starts by ignoring it
        sys.addaudithook(lambda event, args: (event, *args[:1]) == ("import", {module!r}) and signal.raise_signal(2))
        runpy.run_module("proofcheck", run_name="__main__")
    """
    done = subprocess.run([sys.executable, "-c", script, "prove", "x <= x"], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)
