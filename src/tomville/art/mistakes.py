"""What is wrong with a file of art that somebody typed, and where."""

from pathlib import Path

from tomville.base.text import one_line

_LARGEST_FILE = 512 * 1024


class Mistake(Exception):
    """Lines and columns count from 1, and are 0 where the whole file or line is meant."""

    def __init__(self, text: str, line: int = 0, column: int = 0) -> None:
        self.text, self.line, self.column = one_line(text, 300), line, column
        place = f"line {line}" + (f", column {column}" if column else "")
        super().__init__(f"{place}: {self.text}" if line else self.text)


class Mistakes(Exception):
    """All that one file has. It reads as the first."""

    def __init__(self, *found: Mistake) -> None:
        self.found = sorted(found, key=lambda mistake: (mistake.line, mistake.column))
        super().__init__(str(self.found[0]))


def check_size(size: int) -> None:
    if size > _LARGEST_FILE:
        raise Mistakes(Mistake(f"it is over the limit of {_LARGEST_FILE // 1024} KiB"))


def read_text(path: Path) -> str:
    try:
        # Not a pipe, which would hang.
        if not path.is_file():
            raise Mistakes(Mistake("it is not a file"))
        check_size(path.stat().st_size)
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise Mistakes(Mistake(f"it cannot be read: {error.strerror}")) from None
    except UnicodeDecodeError:
        raise Mistakes(Mistake("it is not UTF-8 text; save it as UTF-8")) from None
