"""Fixed limits. Those of single fields are declared in the protos."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    login_token_seconds: int = 8 * 3600
    # An operator's admin token cannot be revoked, so it is short. The SDK renews it.
    operator_token_seconds: int = 600
    service_token_seconds: int = 60
    # The longest that one question, and so its tokens, may last.
    question_seconds: int = 300
    clock_skew_seconds: int = 5
    default_page_rows: int = 20
    max_page_rows: int = 50
    tool_calls_per_question: int = 8
    model_calls_per_question: int = 12
    message_bytes: int = 64 * 2**20
    # Holds a token with 1,000 groups of the longest names.
    metadata_bytes: int = 2**20
    min_password_characters: int = 12
    min_key_bytes: int = 32


LIMITS = Limits()
