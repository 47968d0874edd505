"""The one error that reaches the user as a plain line, with exit status 2."""


class UserError(Exception):
    """A command cannot do its job. Both sentences are already in the user's language."""

    def __init__(self, problem: str, suggestion: str = "") -> None:
        super().__init__(problem, suggestion)
        self.problem = problem
        self.suggestion = suggestion

    def __str__(self) -> str:
        return f"{self.problem} {self.suggestion}".strip()
