"""How an export is known among other files."""

MANIFEST = "benchhouse-export.json"


def is_part_of_export(name: str) -> bool:
    """Whether something beside a manifest belongs to it. The folder may hold other things too."""
    return name.startswith(("stored_", "export_keys", f".{MANIFEST}."))
