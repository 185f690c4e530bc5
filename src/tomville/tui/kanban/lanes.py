"""The four columns and the cursor in them. Only the cards in view are ever read."""

from tomville.apps.tasks import board
from tomville.boards.words import COLUMNS
from tomville.store.database import Row, Store


class Lanes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.only = board.ANY
        self._cursors, self._tops = dict.fromkeys(COLUMNS, 0), dict.fromkeys(COLUMNS, 0)
        self._pages: dict[str, tuple[tuple[int, int], list[Row]]] = {}
        self._count()
        self.column = next((each for each in ("review", "doing", "todo") if self.sizes[each]), "todo")
        self.task: Row | None = None
        self._select()

    def page(self, column: str, rows: int) -> tuple[int, list[Row]]:
        """The cards in view, scrolled to the column's cursor, and how many lie above them."""
        cursor = self._cursors[column]
        top = self._tops[column] = max(
            0, cursor + 1 - rows, min(self._tops[column], cursor, self.sizes[column] - rows)
        )
        if self._pages.get(column, (None,))[0] != (top, rows):
            self._pages[column] = (top, rows), self._read(column, top, rows)
        return top, self._pages[column][1]

    def go_to(self, column: str, position: int | None = None) -> None:
        self.column = column
        if position is not None:
            self._cursors[column] = position
        self._select()

    def step_down(self, cards: int) -> None:
        self.go_to(self.column, self._cursors[self.column] + cards)

    def step_across(self, columns: int) -> None:
        self.go_to(COLUMNS[(COLUMNS.index(self.column) + columns) % len(COLUMNS)])

    def search(self, text: str) -> None:
        self.only = board.Filter(search=text.strip() or None)
        self._cursors = dict.fromkeys(COLUMNS, 0)
        # The selected card may not be among those that are found.
        self.task = None if self.only.search else self.task
        self.reload()
        if not self.task:
            self.go_to(next((each for each in COLUMNS if self.sizes[each]), self.column), 0)

    def reload(self, follow: str | None = None) -> None:
        """The cursor stays with its card wherever that has gone, so that a key never hits another one."""
        with self._store.transaction(writes=False):
            self._count()
            if follow:
                self.task = board.look_up(self._store, follow)
            elif self.task:
                self.task = board.numbered(self._store, self.task["number"])
            if self.task:
                self.column = self.task["column"]
                self._cursors[self.column] = board.position_of(self._store, self.task, self.only)
            self._select()

    def _read(self, column: str, first: int, count: int) -> list[Row]:
        """Asking for more than a search has found would make it look through the whole column again."""
        return board.in_column(self._store, column, min(count, self.sizes[column] - first), self.only, first)

    def _count(self) -> None:
        self.sizes = {column: board.size_of(self._store, column, self.only) for column in COLUMNS}
        self._pages.clear()
        self._clamp()

    def _clamp(self) -> None:
        self._cursors = {each: max(0, min(at, self.sizes[each] - 1)) for each, at in self._cursors.items()}

    def _select(self) -> None:
        self._clamp()
        cursor = self._cursors[self.column]
        # The card that is shown there, even if the store has changed since.
        (top, _), shown = self._pages.get(self.column, ((0, 0), []))
        found = shown[cursor - top :] if cursor >= top else []
        found = found or self._read(self.column, cursor, 1)
        self.task = board.numbered(self._store, found[0]["number"]) if found else None
