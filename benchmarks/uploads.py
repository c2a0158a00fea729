"""What each way of getting a paper in and out costs, on a short and on a long one."""

import shutil
from collections.abc import Iterator

from . import workloads
from .bench import Bench
from .figures import Figure

_SCRIPT = "import numpy, proofcheck; proofcheck.{}"
_FIGURE_BYTES = 200_000  # for each lemma


def uploads(bench: Bench) -> Iterator[Figure]:
    """After the first run all find their proofs in the cache, so that the search does not hide their cost."""
    for count in dict.fromkeys((1, bench.scaled(100))):
        size, name = f"{count} lemma{'s' * (count > 1)}", f"paper{count}"
        (folder := bench.folder / name).mkdir()
        (folder / "main.tex").write_text(workloads.paper(count, bench.seed), encoding="utf-8")
        (folder / "figure.png").write_bytes(workloads.noise(count * _FIGURE_BYTES, bench.seed))
        for form in ("zip", "gztar"):
            shutil.make_archive(str(folder), form, folder)
        tex, jobs = f"{name}/main.tex", f"--jobs={bench.jobs}"
        yield bench.in_units(f"`check main.tex`, {size}, cold", bench.check(tex, cache=True))
        for archive in (f"{name}.zip", f"{name}.tar.gz"):
            bench.check(archive, cache=True)
        for label, arguments in {
            "check main.tex": ("check", tex, jobs),
            "check FOLDER": ("check", name, jobs),
            "check ZIP": ("check", f"{name}.zip", jobs),
            "check TARBALL": ("check", f"{name}.tar.gz", jobs),
            "check --sarif": ("check", tex, "--sarif=paper.sarif", jobs),
            "read": ("read", tex),
            "extract": ("extract", tex, "Lemma 1", jobs),
        }.items():
            yield bench.in_units(f"`{label}`, {size}", bench.proofcheck(*arguments))
        for call in (
            f"check_paper('{name}.zip', cache='cache', jobs={bench.jobs}).to_html()",
            f"read_paper('{name}.zip')",
            f"extract_claims('{name}.zip', 'Lemma 1', cache='cache', jobs={bench.jobs})",
        ):
            yield bench.in_units(f"`{call.partition('(')[0]}()`, {size}", bench.python("-c", _SCRIPT.format(call)))
