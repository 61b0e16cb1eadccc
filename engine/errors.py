"""Why a file gave no result."""


class Unreadable(Exception):
    """The fault is in the file, so the same bytes will fail again. The message is a clause: "the file is empty"."""


class Unsupported(Unreadable):
    """A sound file in a format that has no reader."""


class NotADocument(Unsupported):
    """A picture, style sheet, script, font or the like."""


class TryAgain(Exception):
    """The fault may be in this machine or this moment (no Tesseract, a time limit), so the result is never cached."""


class FaultyFile(Exception):
    """Rules, a template, a list or a model cannot be used. One sentence names the file, the line and the cause."""
