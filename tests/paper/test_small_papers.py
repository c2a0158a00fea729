"""Each small paper's marked line gets a verdict that its label allows."""

from pathlib import Path

import pytest
from small_papers import table

PAPERS = [paper for path in sorted(Path(__file__).parent.glob("tables/*.txt")) for paper in table(path)]


@pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.name)
def test_marked_line(paper, tmp_path):
    step = paper.marked_step(tmp_path)
    assert paper.allows(step.verdict), step
    assert bool(step.repair) == (step.verdict == "suspect")
    assert step.needs or step.verdict != "conditional"


def test_names_differ_and_each_paper_has_one_mark():
    assert len({paper.name for paper in PAPERS}) == len(PAPERS) > 0
    assert [paper.name for paper in PAPERS if paper.body.count("%!") != 1] == []
