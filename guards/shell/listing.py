"""A set of paths below a folder, such as `find` prints. It is queried, never enumerated."""

from __future__ import annotations

from ..paths import within
from .unknown import BELOW, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Listing:
    def __init__(self, root: str, test: Callable[[str], bool] | None, label: str = "…") -> None:
        self.root = root
        self.test = test  # None: some of the paths, and there is no telling which
        self.mark = mark(BELOW, label, listing=self)

    def selects(self, path: str) -> bool:
        if self.test is None or path == self.root or not within(path, self.root):
            return False
        return self.test(path)
