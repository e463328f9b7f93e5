"""What the club asks before it does something far-reaching."""

from referee.errors import RefereeError
from referee.messages import joined


class NeedsConfirmation(RefereeError):
    """Nothing was changed. Show `question` and `changes`, and if people agree, ask again with `confirmed`."""

    def __init__(self, question: str, changes: list[str]) -> None:
        super().__init__(joined([question, *changes]))
        self.question, self.changes = question, changes
