"""Sends requests to Markwell. `src/kinds/examiner/session.rs` is the other side."""

from __future__ import annotations

from typing import Any

from markwell_common import lines
from markwell_common.encoder import encode

# `_driver` sets these before the examiner starts.
channel: Any = None
responses: Any = None


def send(**request: Any) -> None:
    lines.send(channel, [encode(request)])


def ask(**request: Any) -> Any:
    lines.send(channel, [encode(request)], will_read=True)
    return lines.receive(responses)
