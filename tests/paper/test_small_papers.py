"""Each small paper's marked line gets a verdict that its label allows."""

from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from small_papers import table

from proofcheck.paper import checking

PAPERS = [paper for path in sorted(Path(__file__).parent.glob("tables/*.txt")) for paper in table(path)]


class InProcess:
    """Stands in for the pool, since starting a worker costs more than a small paper."""

    busy = ()

    @property
    def has_room(self):
        return not self.busy

    def submit(self, task, owner):
        self.busy = [SimpleNamespace(owner=owner, task=task)]

    def collect(self):
        [job], self.busy = self.busy, ()
        return [(job.owner, found) for found in job.task.run()]


@pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.name)
def test_marked_line(paper, tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "Pool", lambda *_: nullcontext(InProcess()))
    step = paper.marked_step(tmp_path)
    assert paper.allows(step.verdict), step
    assert bool(step.repair) == (step.verdict == "suspect")
    assert step.needs or step.verdict != "conditional"


def test_names_differ_and_each_paper_has_one_mark():
    assert len({paper.name for paper in PAPERS}) == len(PAPERS) > 0
    assert [paper.name for paper in PAPERS if paper.body.count("%!") != 1] == []
