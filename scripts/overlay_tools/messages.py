"""A patch's message: its author, subject, body and trailers."""

from __future__ import annotations

import dataclasses
import email
import email.policy
import re

_TRAILER = re.compile(r"[A-Z][\w-]*: .*")


@dataclasses.dataclass(frozen=True)
class Message:
    author: str
    date: str = dataclasses.field(compare=False)
    subject: str
    body: str
    trailers: tuple[str, ...]

    @classmethod
    def parse(cls, head: str) -> Message:
        """Read what `git format-patch` puts before the diffs."""
        mail = email.message_from_string(head, policy=email.policy.default)
        text = head.partition("\n\n")[2].strip()
        body, _, last = text.rpartition("\n\n")
        trailers = tuple(last.splitlines())
        if not all(map(_TRAILER.fullmatch, trailers)):
            body, trailers = text, ()
        subject = str(mail["Subject"]).removeprefix("[PATCH] ")
        return cls(str(mail["From"]), str(mail["Date"]), subject, body, trailers)

    @property
    def text(self) -> str:
        """The commit message."""
        parts = (self.subject, self.body, "\n".join(self.trailers))
        return "\n\n".join(filter(None, parts)) + "\n"

    @property
    def head(self) -> str:
        """The inverse of `parse`, with a zero commit id, which keeps it stable."""
        return (
            f"From {'0' * 40} Mon Sep 17 00:00:00 2001\n"
            f"From: {self.author}\nDate: {self.date}\nSubject: [PATCH] {self.text}\n"
        )

    def values(self, key: str) -> list[str]:
        pairs = (trailer.split(": ", 1) for trailer in self.trailers)
        return [value.strip() for name, value in pairs if name == key]

    def with_trailer(self, key: str, *values: str) -> Message:
        """Replace a trailer, or with no value remove it."""
        kept = (t for t in self.trailers if not t.startswith(f"{key}: "))
        added = (f"{key}: {value}" for value in values)
        return dataclasses.replace(self, trailers=(*kept, *added))
