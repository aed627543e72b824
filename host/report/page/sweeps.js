// Charts time and throughput against each numeric parameter that a run sweeps.

/** Returns the k that best fits y ~ x^k: the least-squares slope of log y against log x. */
function growth(points) {
  const logs = points.filter(({ x, y }) => x > 0 && y > 0).map(({ x, y }) => [Math.log(x), Math.log(y)]);
  const mean = (of) => logs.reduce((sum, pair) => sum + of(pair), 0) / logs.length;
  const [meanX, meanY] = [mean(([x]) => x), mean(([, y]) => y)];
  return mean(([x, y]) => (x - meanX) * (y - meanY)) / mean(([x]) => (x - meanX) ** 2);
}

/** Returns a row's parameters, and the settings that its id ends with, as [name, value] pairs. */
function axesOf(row) {
  return row.params.flatMap(([name, value]) => (name !== "@" ? [[name, value]] :
    value.split(/[@,]/).map((setting) => `@${setting}`.split(":"))));
}

/**
 * Returns a sweep for each case and each numeric parameter that varies in it. A sweep has one view
 * for each combination of the other parameters' values.
 */
function findSweeps(rows) {
  const sweeps = [];
  for (const [caseName, ofCase] of grouped(rows.filter((row) => row.params), (row) => row.case)) {
    const entries = ofCase.map((row) => ({ row, axes: axesOf(row) }));
    for (const [name, pairs] of grouped(entries.flatMap(({ axes }) => axes), ([key]) => key)) {
      const values = [...new Set(pairs.map(([, value]) => value))];
      if (values.length < 2 || !values.every((value) => value !== "" && Number.isFinite(+value))) continue;
      const points = entries.flatMap(({ row, axes }) => axes.filter(([key]) => key === name).map(([, x]) => {
        const others = axes.filter(([key]) => key !== name);
        const variant = others.filter(([key]) => row.variants.includes(key)).map(([, value]) => value);
        return {
          row, x: +x, line: [...variant, row.side].join(" ").trim(),
          view: others.filter(([key]) => !row.variants.includes(key)).map(([key, value]) => `${key}:${value}`).join(" "),
        };
      }));
      const isSwept = (view) => view.some(({ x }) => x !== view[0].x) && view.some(({ row }) => row.time);
      const views = [...grouped(points, (point) => point.view)].filter(([, view]) => isSwept(view));
      // If this parameter only changes together with others, no view has two values of it, so all
      // the points go into one view.
      const together = views.length === 0 && isSwept(points) ? [["", points]] : [];
      if (views.length + together.length > 0) sweeps.push({ caseName, name, views: [...views, ...together] });
    }
  }
  return sweeps;
}

function sweepCharts(name, points) {
  const xs = points.map(({ x }) => x);
  const axis = () => (xs.every((x) => x > 0) ? logAxis(name, xs, formatCount) : { title: { display: true, text: name } });
  const series = (measure) => [...grouped(points, (point) => point.line)].map(([label, line]) => ({
    label,
    data: line.sort((a, b) => a.x - b.x).map(({ row, x }) => {
      const [y, ...ends] = measure(row) ?? [];
      return { x, y: y > 0 ? y : NaN, ends, text: nameOf(row) };
    }),
  }));
  const times = series((row) => row.time);
  for (const line of times) {
    const power = growth(line.data);
    if (Number.isFinite(power)) line.label += ` ~ ${name}^${power.toFixed(2)}`;
  }
  const [unit, rate] = [["items/s", (row) => row.itemRate], ["bytes/s", (row) => row.byteRate],
                        ["iterations/s", (row) => row.time && 1e9 / row.time[0]]]
    .find(([, of]) => points.some(({ row }) => of(row))) ?? ["", () => NaN];
  const rates = series((row) => [rate(row)]).map((line) => ({ ...line, label: line.label || unit }));
  return [lineChart("time", times, axis(), formatTime), lineChart(unit, rates, axis(), formatCount)];
}

function sweepFigure({ caseName, name, views }) {
  const charts = element("div", { className: "columns" });
  const show = (index) => refill(charts, sweepCharts(name, views[index][1]));
  show(0);
  const choice = views.length === 1 ? marked("note", views[0][0]) :
    element("select", { ariaLabel: "The other parameters", onchange: ({ target }) => show(target.selectedIndex) },
            views.map(([title]) => element("option", {}, title)));
  return element("figure", {}, element("h3", {}, `${caseName} against ${name} `, choice), charts);
}

function sweepSection(rows) {
  const sweeps = findSweeps(rows);
  if (sweeps.length === 0) return null;
  return section("sweeps", "Sweeps", "On log axes. The legend gives the power that fits each line best.",
    paged(sweeps, 3, (page) => page.map(sweepFigure)));
}

function growthSection(run, matches) {
  return listing("growth", "Growth", run.growth.filter(([id]) => matches({ id })), ([title, lines]) =>
    element("div", {}, element("code", {}, title), `: ${lines.join("; ")}`));
}
