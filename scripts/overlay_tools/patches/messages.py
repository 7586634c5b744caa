"""A patch's message: its author, subject, body and trailers."""

from __future__ import annotations

import dataclasses
import email
import email.policy

from torch_onnx_overlay import _messages


@dataclasses.dataclass(frozen=True)
class Message:
    author: str
    date: str = dataclasses.field(compare=False)
    subject: str
    body: str
    trailers: _messages.Trailers

    @classmethod
    def parse(cls, head: str) -> Message:
        """Read what `git format-patch` puts before the diffs."""
        mail = email.message_from_string(head, policy=email.policy.default)
        body, trailers = _messages.split(head.partition("\n\n")[2])
        subject = str(mail["Subject"]).removeprefix("[PATCH] ")
        return cls(str(mail["From"]), str(mail["Date"]), subject, body, trailers)

    @property
    def text(self) -> str:
        """The commit message."""
        parts = (self.subject, self.body, "\n".join(map(": ".join, self.trailers)))
        return "\n\n".join(filter(None, parts)) + "\n"

    @property
    def head(self) -> str:
        """The inverse of `parse`, with a zero commit id, which keeps it stable."""
        return (
            f"From {'0' * 40} Mon Sep 17 00:00:00 2001\n"
            f"From: {self.author}\nDate: {self.date}\nSubject: [PATCH] {self.text}\n"
        )

    def values(self, key: str) -> list[str]:
        return _messages.values(self.trailers, key)

    def with_trailer(self, key: str, *values: str) -> Message:
        """Replace a trailer, or with no value remove it."""
        kept = (trailer for trailer in self.trailers if trailer[0] != key)
        added = ((key, value) for value in values)
        return dataclasses.replace(self, trailers=(*kept, *added))
