"""The one error that crosses the wire."""

from typing import Literal

# Documented in errors.proto.
Reason = Literal[
    "UNAUTHENTICATED",
    "NOT_ALLOWED",
    "INVALID_REQUEST",
    "INVALID_PAGE_TOKEN",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "UNKNOWN_USER",
    "USER_DISABLED",
    "OVERLOADED",
    "UNAVAILABLE",
    "DEADLINE_EXCEEDED",
    "INTERNAL",
]


class Refusal(Exception):
    """A stable reason and a public message. The cause, if any, stays in `__cause__`."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason: Reason = reason
        self.message = message


def unauthenticated() -> Refusal:
    """What every bad token, credential and password gets."""
    return Refusal("UNAUTHENTICATED", "unauthenticated")


class SetupError(Exception):
    """A process cannot start or go on. One line that names the cause and the remedy."""


def port_in_use(address: str, variable: str) -> SetupError:
    return SetupError(f"{address} is in use or not an address here: free it, or set {variable}")
