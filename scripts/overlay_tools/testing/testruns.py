"""Run pytest once, stock or overlaid, and make sure that it was in that mode."""

from __future__ import annotations

import dataclasses
import json
import os
import pathlib
import re
from collections.abc import Sequence

from overlay_tools import ROOT, ToolError
from overlay_tools.patches import store
from overlay_tools.running import children, environments


@dataclasses.dataclass(frozen=True)
class Result:
    outcome: str  # passed, failed or skipped
    # The root cause of a failure, in short, and all that the failure said.
    message: str = ""
    text: str = ""


@dataclasses.dataclass(frozen=True)
class Run:
    # The patches that must be applied. None means stock.
    patches: Sequence[str] | None
    output: pathlib.Path
    import_roots: Sequence[pathlib.Path]
    options: Sequence[str]
    # A folder of upstream_tests/ that stands in for suites/, under the same test ids.
    suites: str = "suites"

    @property
    def mode(self) -> str:
        return "stock" if self.patches is None else "overlaid"

    def __call__(
        self, tests: Sequence[str], workers: int, *, if_present: bool = False
    ) -> dict[str, Result]:
        """Each test's result, by id. `tests` are paths or ids in upstream_tests/.

        With `if_present`, an id that its file does not have is no error.
        """
        if not tests:
            return {}
        events = self.output / f"{self.mode}.jsonl"
        log, listing = events.with_suffix(".log"), events.with_suffix(".txt")
        events.write_text("")
        options = list(map(self._moved, self.options))
        if if_present:
            ids = events.with_suffix(".ids")
            ids.write_text("\n".join(map(self._moved, tests)), encoding="utf-8")
            options.append(f"--only-ids={ids}")
            tests = sorted({id.partition("::")[0] for id in tests})
        listing.write_text("\n".join(map(self._moved, tests)), encoding="utf-8")
        command = [
            *("-m", "pytest", f"@{listing}", "-q", "--tb=short"),
            *("-c", str(store.TESTS / "pytest.ini"), "--continue-on-collection-errors"),
            *("-p", "upstream_tests.harness.recorder", f"--events={events}"),
            # Even one worker is a process of its own, which xdist restarts on a crash.
            *(f"--numprocesses={workers}", "--max-worker-restart=1000"),
            *options,
        ]
        mode = children.STOCK if self.patches is None else children.only(self.patches)
        roots = (store.TESTS / self._moved(store.test_id(r)) for r in self.import_roots)
        paths = [*roots, environments.variables()["PYTHONPATH"]]
        with log.open("w", encoding="utf-8") as out:
            code = children.run(
                mode,
                command,
                variables={"PYTHONPATH": os.pathsep.join(map(str, paths))},
                cwd=store.TESTS,
                stdout=out,
                stderr=out,
            ).returncode
        if code not in (0, 1, 5):  # Passed, failed, and nothing selected.
            tail = "\n".join(log.read_text("utf-8").strip().splitlines()[-8:])
            raise ToolError(f"the {self.mode} run ended early; see {log}\n{tail}")
        return self._read(events)

    def _moved(self, argument: str) -> str:
        return re.sub(r"(^|=)suites/", rf"\1{self.suites}/", argument)

    def _read(self, file: pathlib.Path) -> dict[str, Result]:
        events = list(map(json.loads, file.read_text("utf-8").splitlines()))
        expected = None
        if self.patches is not None:
            expected = {
                "folder": str(ROOT / "patches"),
                "applied": sorted(self.patches),
            }
        modes = [event["overlay"] for event in events if "overlay" in event]
        for seen in modes or ["no report"]:
            if seen != expected:
                raise ToolError(
                    f"the {self.mode} run was not {self.mode}. It had {seen}, "
                    f"not {expected}. Is this checkout installed, with pip -e?"
                )

        results: dict[str, Result] = {}
        for event in (event for event in events if "id" in event):
            id = re.sub(f"^{self.suites}/", "suites/", event["id"])
            # A test has several reports: set-up, subtests, call and tear-down.
            if id not in results or results[id].outcome != "failed":
                results[id] = Result(event["outcome"], event["message"], event["text"])
        return results
