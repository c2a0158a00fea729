"""An error at a place in a formula."""


class Refusal(Exception):
    def __init__(self, at: int | None, cause: str) -> None:
        super().__init__(cause)
        self.at, self.cause = at, cause
