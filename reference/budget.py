"""Every guarantee is for k queries fixed in advance, so query k + 1 is refused."""

from adaproof.reference.errors import BudgetExhaustedError
from adaproof.reference.parameters import require_whole


class Budget:
    """Counts whole queries, so no rounding can refuse the last one or allow one more."""

    def __init__(self, k: int) -> None:
        require_whole(k=k)
        self._k = self.left = int(k)

    def require_left(self) -> None:
        if self.left == 0:
            raise BudgetExhaustedError(
                f"all {self._k:,} queries are spent; more answers need a fresh sample"
            )

    def spend(self) -> None:
        self.require_left()
        self.left -= 1
