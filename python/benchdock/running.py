"""The commands that measure, on the engine that the command line uses."""

import datetime
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from benchdock import _engine
from benchdock.errors import InputError
from benchdock.progress import Follower
from benchdock.progress import Progress as Progress
from benchdock.results import Results as Results

Word = str | os.PathLike[str]
Words = Word | Iterable[Word]


def run(*manifests: Word, **options: Any) -> Results:
    """Measures what the manifests, the plugins or the filter select.

    The options are named after the flags. `plugins`, `plugin_path`, `programs`, `filter`,
    `exclude`, `tag`, `exclude_tag` and `rank` each take one item or several. `params` maps a
    parameter to its values, as `--set` does. `metrics` takes names, or maps them to what a
    manifest would, as in `{"peak_memory": "10%", "hits": {"better": "higher"}}`. `out`, `resume`,
    `label`, `explain`, `jobs` and `budget` are as on the command line. `progress` is true, false,
    or a function that gets a `Progress`. Any other is a setting, such as `time="100ms"`.

    A failed instance is a result, and `passed` is then false. A bad request raises `InputError`.
    Ctrl-C ends the workers, saves what is finished to `out`, and raises `KeyboardInterrupt`.
    """
    return _execute("run", (), manifests=manifests, **options)


def check(*manifests: Word, **options: Any) -> Results:
    """Checks each instance's answer, and measures nothing. The options are those of `run`."""
    return _execute("check", (), manifests=manifests, **options)


def tune(*manifests: Word, export: Word | None = None, **options: Any) -> Results:
    """Finds the best right variant for each shape, as `winners`.

    The options are those of `run`, but for `jobs`. `export` names a C++ header or a JSON file.
    """
    if export is not None:
        _engine.check_export(os.fsencode(export))
    results = _execute("tune", (), manifests=manifests, **options)
    if export is not None:
        results.export(export)
    return results


def compare(*sides: Word, manifest: Words = (), **options: Any) -> Results:
    """Compares revisions, plugins, folders or results files.

    The options are those of `run`, and `accept`, which takes what `--accept` does, or a list.
    """
    return _execute("compare", sides, manifests=manifest, **options)


def bisect(old: str, new: str | None = None, *, manifest: Words = (), **options: Any) -> Results:
    """Finds the commits that changed each instance, as `steps`. The options are those of `run`."""
    return _execute("bisect", [old] if new is None else [old, new], manifests=manifest, **options)


def history(
    old: str, new: str | None = None, *, store: Word, manifest: Words = (), **options: Any
) -> Results:
    """Measures what the store lacks of a range, and returns its `history`, `steps` and `slides`.

    The options are those of `run`. The next call carries on from the store by itself.
    """
    sides = [old] if new is None else [old, new]
    return _execute("history", sides, store, manifests=manifest, **options)


def load(path: Word) -> Results:
    """Opens a results file of any release, one that Google Benchmark wrote, or a store."""
    return Results(_engine.load(os.fsencode(path)))


def _words(words: Words) -> list[bytes]:
    return [
        os.fsencode(word) for word in ([words] if isinstance(words, str | os.PathLike) else words)
    ]


def _text(value: Any) -> str:
    """Writes a value as it would be typed."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ", ".join(_engine.flag_item(_text(item)) for item in value)
    return str(value)


def _metric_items(metrics: str | Iterable[str] | Mapping[str, Any]) -> list[str]:
    """Writes each metric as `--metric` takes it."""
    if not isinstance(metrics, Mapping):
        return [metrics] if isinstance(metrics, str) else list(metrics)
    items = []
    for name, given in metrics.items():
        rule = given if isinstance(given, Mapping) else {"threshold": given}
        if unknown := rule.keys() - {"threshold", "better", "unit"}:
            raise InputError(f"the metric {name} has no key {min(unknown)!r}")
        words = (
            "unit=" * (key == "unit") + _text(getattr(value, "value", value))
            for key, value in rule.items()
            if value is not None
        )
        items.append(_engine.flag_item(f"{name}={':'.join(words)}"))
    return items


def _execute(
    command: str,
    sides: Words,
    store: Word = "",
    /,
    *,
    params: Mapping[str, Any] | None = None,
    env: Mapping[str, str] | None = None,
    metrics: str | Iterable[str] | Mapping[str, Any] = (),
    accept: Words = (),
    out: Word | None = None,
    resume: bool = False,
    label: str | None = None,
    explain: bool = False,
    jobs: int | str = 1,
    budget: str | datetime.timedelta | None = None,
    progress: bool | Callable[[Progress], object] = True,
    **options: Any,
) -> Results:
    if resume and out is None:
        raise InputError("resume needs out, the file to carry on")
    lists = ["manifests", "plugins", "plugin_path", "programs", "rank"]
    lists += ["filter", "exclude", "tag", "exclude_tag"]
    request: dict[str, Any] = {name: _words(options.pop(name, None) or ()) for name in lists}
    request |= {
        "accept": _words(accept),
        "sides": _words(sides),
        "store": os.fsencode(store),
        "out": out and os.fsencode(out),
        "resume": resume,
        "label": label,
        "explain": explain,
        "jobs": _text(jobs),
        "budget": None if budget is None else _text(budget),
    }
    request["params"] = [
        f"{name}={_text([values] if isinstance(values, str) else values)}"
        for name, values in (params or {}).items()
    ]
    request["settings"] = [
        (name, _text(value)) for name, value in options.items() if value is not None
    ]
    request["settings"] += [("env", f"{name}={value}") for name, value in (env or {}).items()]
    request["settings"] += [("metrics", item) for item in _metric_items(metrics)]
    os.environ.setdefault("BENCHDOCK_PYTHON", sys.executable)
    return _follow(command, request, Follower(progress))


def _follow(command: str, request: dict[str, Any], follower: Follower) -> Results:
    """The engine has a thread of its own, so that this one can see Ctrl-C."""
    events: queue.SimpleQueue[tuple[str, str, float] | _engine.Run | BaseException] = (
        queue.SimpleQueue()
    )
    stop = _engine.Stop()

    def work() -> None:
        try:
            events.put(_engine.run(command, request, events.put, stop))
        except BaseException as error:
            events.put(error)

    thread = threading.Thread(target=work, name="benchdock")
    thread.start()
    try:
        while isinstance(event := events.get(), tuple):
            follower.handle(*event)
    finally:
        stop.request()
        thread.join()
        follower.clear()
    if isinstance(event, BaseException):
        raise event
    return Results(event)
