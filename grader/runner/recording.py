"""What the reference solution answered to each `agrees` call.

The solution runs once, in a child like any file. A students' handout ships the recording instead.
"""

from collections import Counter
from typing import NoReturn

from grader.i18n import _
from grader.runner.proxy import Raised, Reply
from grader.sandbox import wire

_DEPTH = 200


class Recording:
    def __init__(self) -> None:
        self.replies: dict[str, list[Reply]] = {}
        self.is_open = True
        """While open, it keeps the replies that it is shown. Then it gives them back."""
        self._calls: Counter[str] = Counter()

    def rewind(self) -> None:
        self._calls.clear()

    def expected(self, check: str, replies: list[Reply]) -> list[Reply]:
        self._calls[check] += 1
        key = f"{check} {self._calls[check]}"
        if self.is_open:
            wire.dumps(replies, _DEPTH, _not_plain)
            self.replies[key] = [_comparable(reply) for reply in replies]
        return self.replies[key]

    def dumps(self) -> bytes:
        return wire.dumps(self.replies, _DEPTH, _not_plain)

    @classmethod
    def loads(cls, data: bytes) -> "Recording":
        recording = cls()
        recording.is_open = False
        for key, replies in wire.loads(data, _DEPTH, _not_plain).items():
            recording.replies[key] = [
                Reply(value, raised and Raised(*raised), printed, changed)
                for value, raised, printed, changed in replies
            ]
        return recording


def _comparable(reply: Reply) -> Reply:
    """Of an exception only the class is compared. Its text and line would tell of the solution."""
    if reply.raised is None:
        return reply
    # A misspelt name or a wrong number of arguments: any file at all would agree.
    if reply.raised.line is None or "NameError" in reply.raised.kinds:
        raise ValueError(
            _("agrees() cannot use the solution: {error}").format(error=reply.raised.text)
        )
    return reply._replace(raised=Raised(reply.raised.kinds[:1], "", None, None))


def _not_plain(value: object) -> NoReturn:
    raise TypeError(
        _(
            "agrees() compares plain data, and the solution gives {value}. For an object, name "
            "an attribute or a method, and add `on=`."
        ).format(value=repr(value))
    )
