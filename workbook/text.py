"""Bytes to text, and text to disk."""

import os
from pathlib import Path

from bs4 import UnicodeDammit


def to_text(data: bytes) -> str:
    """Decode a file however it was saved: with a BOM, as UTF-8, or in a legacy code page."""
    return UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or ""


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that an interruption never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content.encode() if isinstance(content, str) else content)
    if os.name == "nt" and path.exists():
        path.chmod(0o644)  # nbgrader leaves its output read-only
    draft.replace(path)
