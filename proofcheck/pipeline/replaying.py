"""Replaying stored certificates in workers, so that each claim has a limit on time and memory."""

import gc
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..certificates import Replayer, StoredEntry, replay_packed
from ..kernel.certificate import Proved
from ..kernel.errors import KernelError
from .capacity import worker_count
from .tasks import Finding
from .workers import Pool

_READ_AHEAD = 16  # entries that wait for a worker or for an entry that they cite


@dataclass(frozen=True)
class _ReplayStored:
    packed: bytes
    cited: tuple[Proved, ...]
    seconds: float

    def run(self) -> Iterator[Finding]:
        try:
            yield Finding(proved=replay_packed(self.packed, self.cited, self.seconds))
        except KernelError as error:
            yield Finding(troubles=[str(error)])
        gc.freeze()  # as after any replay


def _read(replayer: Replayer, path: Path) -> list[StoredEntry]:
    try:
        return replayer.read(path)
    except (KernelError, OSError) as error:
        return [StoredEntry(b"", (), fault=str(error))]


def replayed(files: Sequence[Path], *, timeout: float, jobs: int | None) -> Generator[Proved | str, None, None]:
    """For each file in turn, the claim that it proves, or why it is rejected."""
    replayer, unread = Replayer(), deque(files)
    unanswered: deque[list[StoredEntry]] = deque()
    waiting: list[StoredEntry] = []
    seen: set[StoredEntry] = set()

    def is_done(entry: StoredEntry) -> bool:
        return entry.proved is not None or entry.fault is not None

    def start(entry: StoredEntry) -> None:
        waiting.remove(entry)
        entry.fault = next((lemma.fault for lemma in entry.cited if not lemma.proved), None)
        if entry.fault is None:
            cited = tuple(lemma.proved for lemma in entry.cited if lemma.proved)
            pool.submit(_ReplayStored(entry.packed, cited, timeout), entry)
        entry.packed = b""

    with Pool(worker_count(timeout, jobs)) as pool:
        while unread or unanswered:
            ready = next((entry for entry in waiting if all(map(is_done, entry.cited))), None)
            if ready and pool.has_room:
                start(ready)
            elif unanswered and all(map(is_done, unanswered[0])):
                entries = unanswered.popleft()
                faults = [entry.fault for entry in entries if entry.fault is not None]
                yield entries[-1].proved if entries[-1].proved and not faults else faults[0]
            elif unread and (pool.has_room or not ready) and len(waiting) < _READ_AHEAD:
                unanswered.append(entries := _read(replayer, unread.popleft()))
                waiting += [entry for entry in dict.fromkeys(entries) if entry not in seen and not is_done(entry)]
                seen.update(entries)
            else:
                for entry, found in pool.collect():
                    entry.proved, entry.fault = found.proved, None if found.proved else "; ".join(found.troubles)
