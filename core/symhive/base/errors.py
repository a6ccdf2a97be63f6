"""Errors that reach the user. Each message is one sentence or two: the cause, then the next step."""

MAX_MESSAGE_LENGTH = 4000
KEPT_AT_EACH_END = 500


class SymhiveError(Exception):
    code = "internal"
    status = 500

    def __str__(self) -> str:
        """Shortens a long message. It may quote a huge argument, and an agent pays for each word that it reads."""
        words = super().__str__()
        return words if len(words) <= MAX_MESSAGE_LENGTH else f"{words[:KEPT_AT_EACH_END]}…{words[-KEPT_AT_EACH_END:]}"


class InvalidError(SymhiveError):
    code = "invalid"
    status = 400


class UnauthorizedError(SymhiveError):
    code = "unauthorized"
    status = 401


class ForbiddenError(SymhiveError):
    code = "forbidden"
    status = 403


class NotFoundError(SymhiveError):
    code = "not_found"
    status = 404


class ConflictError(SymhiveError):
    code = "conflict"
    status = 409


class AmbiguousError(ConflictError):
    code = "ambiguous"


class TooLargeError(SymhiveError):
    code = "too_large"
    status = 413


class BusyError(SymhiveError):
    code = "busy"
    status = 429


class UnavailableError(SymhiveError):
    code = "unavailable"
    status = 503


class RefusedError(SymhiveError):
    """A server's error, as its client sees it."""

    def __init__(self, error: dict[str, str], status: int = 500) -> None:
        super().__init__(error["message"])
        self.code, self.status = error["code"], status
