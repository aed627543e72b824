"""The results of a run, as plain data, as a data frame, and as reports."""

import html
import importlib
import json
import os
import tempfile
from functools import cached_property
from typing import Any, Literal, get_args

from benchdock import _engine

Record = dict[str, Any]
ListName = Literal[
    "results", "comparisons", "leaderboard", "winners", "single_choices",
    "steps", "slides", "history"
]  # fmt: skip
#: The fields whose items each get a column, and what such a column gains if its name is taken.
_SPREAD = {"shape": "shape.", "params": "param.", "defines": "define.", "counters": "counter."}


class Results:
    """Each record is a dict with the fields of the results file."""

    def __init__(self, run: _engine.Run) -> None:
        self._run = run

    @cached_property
    def data(self) -> Record:
        """The whole results file."""
        data: Record = json.loads(self.report("json"))
        return data

    @property
    def passed(self) -> bool:
        """Whether the command would have exited with 0."""
        return self._run.passed()

    @property
    def gate(self) -> Record | None:
        """The `outcome` and its `reasons`, after `compare` or a run that has expectations."""
        return self.data.get("gate")

    @property
    def results(self) -> list[Record]:
        """One record for each instance on each side."""
        return self._list("results")

    @property
    def comparisons(self) -> list[Record]:
        """One record for each pair that was compared, with its `ratio` and `verdict`."""
        return self._list("comparisons")

    @property
    def leaderboard(self) -> list[Record]:
        """One record for each variant of each case that has several groups, best first."""
        return self._list("leaderboard")

    @property
    def winners(self) -> list[Record]:
        """After `tune`, one record for each group, with its `variant`, `params` and `tied`."""
        return self._list("winners")

    @property
    def single_choices(self) -> list[Record]:
        """Likewise, one record for each case, with the `loss` of the best variant for all."""
        return self._list("single_choices")

    @property
    def steps(self) -> list[Record]:
        """After `bisect` or `history`, one record for each commit that changed an instance."""
        return self._list("steps")

    @property
    def slides(self) -> list[Record]:
        """Likewise, one record for each range that has changed with no step in it."""
        return self._list("slides")

    @property
    def history(self) -> list[Record]:
        """After `history`, one record for each curve, with its `points`."""
        return self._list("history")

    def to_pandas(self, which: ListName = "results") -> Any:
        """Returns one of those lists as a DataFrame.

        An interval such as `time_ns` becomes `time_ns`, `time_low_ns` and `time_high_ns`. Each
        parameter and counter has a column. If its name is taken, it gains `param.` or `counter.`.
        Each metric has columns such as `metric.peak_memory` and `metric.peak_memory.verdict`.
        A history has a row for each point.
        """
        records = self._list(which)
        if which == "history":
            records = [row for curve in records for row in _points_of(curve)]
        rows = [_with_intervals_spread(record) for record in records]
        taken = {name for row in rows for name in row}
        for field, prefix in _SPREAD.items():
            for row, record in zip(rows, records, strict=True):
                for name, value in record.get(field, {}).items():
                    row[prefix * (name in taken) + name] = value
            taken = {name for row in rows for name in row}
        return importlib.import_module("pandas").DataFrame(rows)

    def report(self, format: str = "table") -> str:
        """Returns the report in any format of `--format`."""
        return self._run.render(format).decode(errors="replace")

    def save(self, path: str | os.PathLike[str], format: str = "json") -> None:
        """Writes the results file, or a report."""
        content = self._run.render(format)
        with open(path, "wb") as file:
            file.write(content)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Writes the winners as a C++ header or as JSON, according to the file's ending."""
        self._run.export_to(os.fsencode(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_json, (self._run.render("json"),)

    def __repr__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        """The page has scripts and styles of its own, so a notebook gets it in a frame."""
        page = html.escape(self.report("html"))
        style = "width: 100%; height: 640px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def _list(self, name: str) -> list[Record]:
        if name not in get_args(ListName):
            raise ValueError(f"expected one of {', '.join(get_args(ListName))}, not {name!r}")
        records: list[Record] = self.data.get(name, [])
        return records


def _from_json(content: bytes) -> Results:
    with tempfile.NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        return Results(_engine.load(os.fsencode(file.name)))


def _points_of(curve: Record) -> list[Record]:
    shared = {"id": curve["id"], "metric": curve["metric"], "against": curve["points"][0]["commit"]}
    return [shared | point for point in curve["points"]]


def _metric_columns(stem: str, fields: Record) -> Record:
    """A number that is not finite is in the file as text, under a name of its own."""
    row = _with_intervals_spread(fields)
    for name in [name for name in row if name.endswith("_text")]:
        row[name.removesuffix("_text")] = float(row.pop(name))
    return {stem if name == "estimate" else f"{stem}.{name}": value for name, value in row.items()}


def _with_intervals_spread(record: Record) -> Record:
    row: Record = {}
    for name, value in record.items():
        if name in _SPREAD:
            continue
        if name in ("metrics", "other_changes"):
            for metric, fields in value.items():
                row |= _metric_columns(f"metric.{metric}", fields)
        elif isinstance(value, dict) and "estimate" in value:
            stem, unit = (name[:-3], "_ns") if name.endswith("_ns") else (name, "")
            row |= {
                name: value["estimate"],
                f"{stem}_low{unit}": value.get("low"),
                f"{stem}_high{unit}": value.get("high"),
            }
        else:
            row[name] = value
    return row
