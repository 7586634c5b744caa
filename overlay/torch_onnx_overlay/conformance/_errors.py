"""The one exception of this package."""


class ConformanceError(Exception):
    """A record could not be made, or a check could not be run. Its text is one line."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


def one_line(text: object) -> str:
    return " ".join(str(text).split())
