"""How a reader refuses a file."""


class ReadError(Exception):
    """One line that names the file, the cause and the remedy."""
