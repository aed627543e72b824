// Charts each instance's time over runs that did not take turns, with a line for each machine.

function historyFigure(runs, points, { byDate, byModel }) {
  const place = (index) => (byDate ? runs[index].when : index);
  const lineOf = ({ row, index }) => {
    const { host, model } = runs[index].machines[row.machine];
    return [!byModel && host, model].filter(Boolean).join(", ") || "an unknown machine";
  };
  const caption = (index) => runs[index].label || runs[index].date || `run ${index + 1}`;
  const series = [...grouped(points, lineOf)].map(([label, line]) => ({
    label,
    data: line.map(({ row, index }) => ({
      x: place(index), y: row.time?.[0] || NaN, ends: row.time?.slice(1), text: caption(index),
    })),
  }));
  const [first, last] = [place(0), place(runs.length - 1)];
  const margin = (last - first) / 20 || 1;
  const stamp = (when) => new Date(when).toISOString().slice(0, last - first < 3 * 864e5 ? 16 : 10).replace("T", " ");
  const x = {
    min: first - margin, max: last + margin,
    afterBuildTicks: (axis) => {
      axis.ticks = byDate ? [first, (first + last) / 2, last].map((value) => ({ value })) : runs.map((run, value) => ({ value }));
    },
    ticks: { callback: (value) => (byDate ? stamp(value) : caption(value).slice(0, 20)) },
  };
  const gaps = points.filter(({ row }) => !row.time).map(({ row, index }) => `${row.status} in ${caption(index)}`);
  return element("figure", {}, element("h3", {}, nameOf(points.at(-1).row)),
    lineChart("time", series, x, formatTime), gaps.length > 0 && marked("bad", gaps.join("; ")));
}

function historySection(runs, matches) {
  if (runs.length < 2 || runs.some((run) => run.isHistory)) return null;
  const all = runs.flatMap((run, index) => run.rows.filter((row) => row.status).map((row) => ({ row, index })));
  const instances = [...grouped(all, ({ row }) => `${row.side} ${row.lastingName}`).values()]
    .filter((points) => points.some(({ row }) => matches(row)));
  const figures = element("div");
  const options = { byDate: false, byModel: false };
  const show = () => refill(figures, paged(instances, 4, (page) =>
    element("div", { className: "columns" }, page.map((points) => historyFigure(runs, points, options)))));
  const option = (name, text, disabled) => element("label", {}, element("input", {
    type: "checkbox", id: name, disabled,
    onchange: ({ target }) => { options[name] = target.checked; show(); },
  }), ` ${text} `);
  show();
  return section("history", "History", "The runs in order of date. They did not take turns, so part of any step is the machine's drift.",
    element("p", {}, option("byDate", "space them by date", runs.some((run) => Number.isNaN(run.when))),
            option("byModel", "join machines of one model", false)),
    figures);
}
