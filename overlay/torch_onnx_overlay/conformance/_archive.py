"""The record's file format, which docs/conformance.md specifies."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import pathlib
import uuid
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import onnx_ir as ir

from . import _errors, _tensor

FORMAT = "torch-onnx-overlay conformance record"
FORMAT_VERSION = 1
MAX_CASE_BYTES = 4 << 30
MAX_MANIFEST_BYTES = 16 << 20
_MANIFEST = "manifest.json"
_SIDES = ("inputs", "outputs")


@dataclasses.dataclass(frozen=True)
class Case:
    name: str
    inputs: list[_tensor.Tensor]
    outputs: list[_tensor.Tensor]


def write(
    path: pathlib.Path, versions: Mapping[str, str], cases: Iterable[Case]
) -> list[str]:
    """Write the cases as they come, then replace `path`. Return their names."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("xb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                entries = [_write_case(archive, *case) for case in enumerate(cases)]
                manifest = json.dumps(
                    {
                        "format": FORMAT,
                        "format_version": FORMAT_VERSION,
                        "versions": dict(versions),
                        "cases": entries,
                    }
                )
                _limit(f"{path}: the manifest", len(manifest), MAX_MANIFEST_BYTES)
                archive.writestr(zipfile.ZipInfo(_MANIFEST), manifest)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise _errors.ConformanceError(
            f"{path}: cannot write the record: {error.strerror}"
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    return [entry["name"] for entry in entries]


def _write_case(archive: zipfile.ZipFile, index: int, case: Case) -> dict[str, Any]:
    size = sum(tensor.data.size for tensor in case.inputs + case.outputs)
    _limit(f"case {case.name!r}", size, MAX_CASE_BYTES)
    entry: dict[str, Any] = {"name": case.name}
    for side in _SIDES:
        entry[side] = []
        for position, tensor in enumerate(getattr(case, side)):
            member = zipfile.ZipInfo(_member(index, side, position))
            archive.writestr(member, tensor.data.data)
            entry[side].append(
                {
                    "name": tensor.name,
                    "dtype": tensor.dtype.name,
                    "shape": tensor.shape,
                    "number": tensor.number,
                    **({"in_object": True} if tensor.in_object else {}),
                }
            )
    return entry


@contextlib.contextmanager
def read(path: pathlib.Path) -> Iterator[Record]:
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise _errors.ConformanceError(f"{path}: {error.strerror or error}") from error
    except Exception as error:
        raise _errors.ConformanceError(
            f"{path}: not a conformance record, or one that is cut off"
        ) from error
    with archive:
        yield Record(path, archive)


class Record:
    """An open record. Opening checks the manifest; tensors are read case by case."""

    def __init__(self, path: pathlib.Path, archive: zipfile.ZipFile) -> None:
        self._path = path
        self._archive = archive
        with self._reporting_damage():
            manifest = self._read_manifest()
            self.versions = {k: str(v) for k, v in dict(manifest["versions"]).items()}
            self._entries = list(manifest["cases"])
            if not self._entries:
                raise ValueError("it has no cases")
            for index, entry in enumerate(self._entries):
                self._validate(index, entry)

    def __len__(self) -> int:
        return len(self._entries)

    def case(self, index: int) -> Case:
        with self._reporting_damage():
            inputs, outputs = (self._read_side(index, side) for side in _SIDES)
            for tensor in inputs + outputs:
                tensor.numpy()  # NumPy refuses some shapes of the right size
            return Case(self._entries[index]["name"], inputs, outputs)

    def _read_manifest(self) -> dict[str, Any]:
        manifest = None
        if _MANIFEST in self._archive.namelist():
            size = self._archive.getinfo(_MANIFEST).file_size
            _limit(f"{self._path}: the manifest", size, MAX_MANIFEST_BYTES)
            manifest = json.loads(self._read(_MANIFEST))
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise _errors.ConformanceError(f"{self._path}: not a conformance record")
        if manifest["format_version"] > FORMAT_VERSION:
            raise _errors.ConformanceError(
                f"{self._path}: format version {manifest['format_version']} is newer "
                f"than {FORMAT_VERSION}; upgrade torch-onnx-overlay"
            )
        return manifest

    def _validate(self, index: int, entry: Mapping[str, Any]) -> None:
        if not entry["outputs"]:
            raise ValueError(f"case {entry['name']!r} has no outputs")
        entry["name"].encode()  # it is text that can be printed
        sizes = {}
        for side in _SIDES:
            for position, spec in enumerate(entry[side]):
                shape = spec["shape"]
                if not all(type(size) is int and size >= 0 for size in shape):
                    raise ValueError(f"{shape} is not a shape")
                if spec["number"] and shape:
                    raise ValueError(f"a number has the shape {shape}")
                size = _tensor.byte_count(ir.DataType[spec["dtype"]], shape)
                sizes[_member(index, side, position)] = size
        subject = f"{self._path}: case {entry['name']!r}"
        _limit(subject, sum(sizes.values()), MAX_CASE_BYTES)
        for member, size in sizes.items():
            if self._archive.getinfo(member).file_size != size:
                raise ValueError(f"{member} does not have the size of its shape")

    def _read_side(self, index: int, side: str) -> list[_tensor.Tensor]:
        return [
            _tensor.Tensor(
                str(spec["name"]),
                ir.DataType[spec["dtype"]],
                tuple(spec["shape"]),
                np.frombuffer(self._read(_member(index, side, position)), np.uint8),
                bool(spec["number"]),
                bool(spec["number"] and spec.get("in_object")),
            )
            for position, spec in enumerate(self._entries[index][side])
        ]

    def _read(self, member: str) -> bytes:
        size = self._archive.getinfo(member).file_size
        with self._archive.open(member) as file:
            data = file.read(size)  # bounded, whatever a compressed member expands to
        if len(data) != size:
            raise ValueError(f"{member} is cut off")
        return data

    @contextlib.contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except _errors.ConformanceError:
            raise
        # zipfile, its decompressors, json and NumPy each have exceptions of their own.
        except Exception as error:
            raise _errors.ConformanceError(
                f"{self._path}: the record is damaged ({type(error).__name__}: {error})"
            ) from error


def _member(index: int, side: str, position: int) -> str:
    return f"{index}/{side}/{position}"


def _limit(subject: str, size: int, limit: int) -> None:
    if size > limit:
        raise _errors.ConformanceError(
            f"{subject} is too large: {size:,} bytes, and the limit is {limit:,}"
        )
