"""A paper's file in the cache. It can leave a step unchecked, and can never give it another verdict."""

import json
from contextlib import suppress
from pathlib import Path

from ..certificates import compact
from ..pipeline.cache import Cache, digest, label
from .recall import Answers
from .trial import Outcome, Trial

_PACKAGE = Path(__file__).parent.parent


def _edition() -> str:
    """Changes with the installed code, which may then find what it did not."""
    files = sorted([*_PACKAGE.rglob("*.py"), _PACKAGE / "library/certificates/index.json"])
    return digest(*((found.st_size, found.st_mtime_ns) for found in map(Path.stat, files)))


class PaperCache:
    def __init__(self, folder: Path | None, paper: Path) -> None:
        self._cache = Cache(folder) if folder else None
        self._name, self._edition = f"{digest(str(paper.resolve()))}.json", _edition() if folder else ""
        self._reasons: dict[str, str] = {}  # why a trial left its step unchecked
        self._answers: dict[str, Answers] = {}  # by goal
        self._used: set[str] = set()
        with suppress(OSError, RecursionError, ValueError):
            match json.loads((folder / self._name).read_bytes()) if folder else None:
                case [self._edition, dict(reasons), dict(answers)]:
                    self._reasons, self._answers = reasons, answers

    @property
    def is_empty(self) -> bool:
        return not self._answers

    def _keys(self, trial: Trial) -> tuple[str, str]:
        keys = trial.identity, label(trial.question.goal)
        self._used.update(keys)
        return keys

    def unchecked(self, trial: Trial) -> Outcome | None:
        reason = self._reasons.get(self._keys(trial)[0]) if self._cache else None
        return None if reason is None else Outcome(reason=str(reason))

    def answers(self, trial: Trial) -> Answers:
        found = self._answers.get(label(trial.question.goal))
        return found if isinstance(found, dict) else {}

    def note(self, trial: Trial, outcome: Outcome) -> None:
        if self._cache and not outcome.cut_short and not outcome.troubles:
            question, goal = self._keys(trial)
            self._answers[goal] = self.answers(trial) | outcome.answers
            if outcome.verdict == "unchecked":
                self._reasons[question] = outcome.reason

    def save(self, *, is_whole: bool) -> None:
        """A run on the whole paper forgets the steps that are gone."""
        if self._cache:
            kept = (
                {k: v for k, v in x.items() if k in self._used or not is_whole} for x in (self._reasons, self._answers)
            )
            self._cache.write(self._name, compact([self._edition, *kept]))
