"""A paper, read and ready to be asked about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..language.document.project import loaded_file
from ..language.document.reading import read_outline
from ..language.document.uploads import project_of
from ..language.errors import InputError, Location, located, suggestion
from ..limits import PAPER_SECONDS
from ..watchdog import watched
from .argument import Step
from .corrections import Corrections
from .questions import Questions


@dataclass(frozen=True)
class Source:
    path: Path  # of a .tex file, a folder or an archive
    main: str | None = None
    corrections: Path | None = None
    has_comments: bool = True  # whether those in the paper and beside it count


class OpenPaper:
    def __init__(self, source: Source) -> None:
        with located(Location(str(source.path))), watched(PAPER_SECONDS):
            project = project_of(source.path, source.main)
            self.main, self.file = project.main, str(Location(str(project.main)))
            self.outline = read_outline(project, with_comments=source.has_comments, side_file=source.corrections)
            self.corrections = Corrections(self.outline)
            self.argument, self.questions = self.corrections.paper.argument, Questions(self.corrections.paper)

    def steps(self, only: Sequence[str]) -> list[Step]:
        """Those on some lines or in some results, or else all."""
        chosen = {step for wanted in only for step in self._steps_of(wanted)}
        if only and not chosen:
            raise InputError(f"no step is at {', '.join(only)}")
        return [step for step in self.argument.steps if step in chosen or not only]

    def _steps_of(self, wanted: str) -> list[Step]:
        results = [part for part in self.argument.parts if part.is_result]
        if named := {part for part in results if wanted in part.labels or wanted.lower() == part.title.lower()}:
            return [step for step in self.argument.steps if step.part in named]
        if not (found := re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", wanted)):
            close = suggestion(wanted, sorted(label for part in results for label in part.labels))
            forms = "FILE:FIRST-LAST, FILE:LINE, or the name or the label of a result"
            raise InputError(f"a part of a paper is {forms}, and not {wanted!r}{close}")
        file, lines = (
            str(loaded_file(found[1], self.outline.files)),
            range(int(found[2]), int(found[3] or found[2]) + 1),
        )
        return [step for step in self.argument.steps if step.location.file == file and step.location.line in lines]
