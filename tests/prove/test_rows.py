"""The library's rows: each is what its source says, has a certificate that replays, and can be proved again."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import proofcheck.prove
from proofcheck import build_library
from proofcheck.build_library import Draft, main
from proofcheck.kernel.certificate import replay_proof
from proofcheck.library import source
from proofcheck.prove.engine.rows import CERTIFICATES, LIBRARY, Library, write_row

SOURCES = {each.name: each for each in source.sources()}
OUT_OF_DATE = "run `python -m proofcheck.build_library`"


def test_the_index_has_each_row_as_it_is_written():
    assert list(LIBRARY.index) == list(SOURCES), OUT_OF_DATE
    assert {path.stem for path in CERTIFICATES.iterdir()} == {"index", *SOURCES}
    for name, each in SOURCES.items():
        assert json.loads(json.dumps(write_row(Draft(each).row()))) == LIBRARY.index[name], f"{name}: {OUT_OF_DATE}"


def test_each_certificate_proves_its_row_from_earlier_ones():
    earlier = {}
    for name in LIBRARY.index:
        stored = json.loads((CERTIFICATES / f"{name}.json").read_bytes())
        theorem, on_solver = replay_proof(stored["proof"])
        earlier_ones = {earlier[used] for used in stored["uses"]}
        earlier[name] = LIBRARY.row(name).theorem.conclusion
        assert (theorem.conclusion, theorem.hypotheses, on_solver) == (earlier[name], earlier_ones, False), name


def test_each_row_that_a_technique_names_exists():
    texts = (path.read_text(encoding="utf-8") for path in Path(proofcheck.prove.__file__).parent.rglob("*.py"))
    named = {name for text in texts for name in re.findall(r'Lemma\("(\w+)"\)', text)}
    assert named
    assert named <= set(SOURCES)


def test_the_command_refuses_a_row_that_does_not_exist(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["build_library", "exp_tangnet"])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "no row named exp_tangnet" in capsys.readouterr().err


def test_a_row_keeps_its_certificate_if_it_is_not_proved_again(monkeypatch, tmp_path):
    name, first = next(iter(SOURCES.items()))
    stored = Path(shutil.copy(CERTIFICATES / f"{name}.json", tmp_path))
    for key, value in {"CERTIFICATES": tmp_path, "LIBRARY": Library(), "WORK": 0, "sources": lambda: [first]}.items():
        monkeypatch.setattr(build_library, key, value)
    [failure] = build_library.build(lambda _: True)
    assert "is not proved" in failure
    assert stored.exists() and name in json.loads((tmp_path / "index.json").read_bytes())


MANUAL = Path(__file__).parents[2] / "docs" / "architecture.md"
FALSE_ROW = """
[[row]]
name = "wrong(x)"
given = ["x >= 0"]
show = "x < 0"
"""


def test_the_command_proves_a_row_again_and_that_of_the_manual_and_names_a_false_one(tmp_path):
    package = shutil.copytree(Path(proofcheck.__file__).parent, tmp_path / "proofcheck")
    certificates = package / "library" / "certificates"
    [example] = re.findall(r"(?s) +\[\[row\]\]\n.*?\n\n", MANUAL.read_text(encoding="utf-8"))
    (package / "library" / "rows" / "99_new.toml").write_text(example + FALSE_ROW, encoding="utf-8")
    (certificates / "exp_tangent.json").unlink()
    command = [sys.executable, "-m", "proofcheck.build_library"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "99_new.toml: wrong: x < 0"), done.stderr
    assert not (certificates / "wrong.json").exists()
    assert "wrong" not in json.loads((certificates / "index.json").read_bytes())
    for name in ("exp_tangent", "inverse_cubes"):
        stored = json.loads((certificates / f"{name}.json").read_bytes())
        assert stored["uses"]
        assert not replay_proof(stored["proof"])[1]
