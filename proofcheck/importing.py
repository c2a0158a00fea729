"""Loading one module as soon as another has been loaded, without loading that one."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class _Follower:
    def __init__(self, leader: str, follower: str) -> None:
        self._leader, self._follower = leader, follower

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == self._leader else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_both(module: ModuleType) -> None:
                execute(module)
                import_module(self._follower)

            spec.loader.exec_module = execute_both  # type: ignore[method-assign]
        return spec


def import_after(leader: str, follower: str) -> None:
    if sys.modules.get(leader):
        import_module(follower)
    else:
        sys.meta_path.insert(0, _Follower(leader, follower))
