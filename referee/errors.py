"""The one exception that users are meant to see."""


class RefereeError(Exception):
    """Bad input. The message names the file, the cause and the next step, and is shown with no traceback."""
