"""What the user should hear although the command goes on."""

from ..rendering.escape import for_terminal


def notify(message: str) -> None:
    """Printed on stderr, unless the program that calls us has set up logging."""
    import logging

    logging.getLogger("benchhouse").warning("%s", "\n".join(map(for_terminal, message.split("\n"))))
