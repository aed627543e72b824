// Charts time and throughput against each numeric parameter that a run sweeps. Only a size that
// varies alone gets a line and a power. Other values are categories.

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

/** Returns a sweep of points whose parameters change only together, with a category for each shape. */
function shapeSweep(caseName, points) {
  const own = ({ row, axes }) => axes.filter(([key]) => !row.variants.includes(key));
  const names = [...grouped(points.flatMap(own), ([key]) => key)]
    .filter(([, pairs]) => pairs.some(([, value]) => value !== pairs[0][1])).map(([key]) => key);
  const shapes = points.map((point) => ({
    ...point, x: 0, category: own(point).filter(([key]) => names.includes(key)).map(([, value]) => value).join(", "),
  }));
  return { caseName, name: names.join(", "), views: [["", shapes]], isSize: false };
}

/**
 * Returns a sweep for each case and each numeric parameter that varies in it. A sweep has one view
 * for each combination of the other parameters' values.
 */
function findSweeps(rows, sizes) {
  const sweeps = [];
  for (const [caseName, ofCase] of grouped(rows.filter((row) => row.params), (row) => row.case)) {
    const entries = ofCase.map((row) => ({ row, axes: axesOf(row) }));
    const entangled = new Map();
    for (const [name, pairs] of grouped(entries.flatMap(({ axes }) => axes), ([key]) => key)) {
      const values = [...new Set(pairs.map(([, value]) => value))];
      if (values.length < 2 || !values.every((value) => value !== "" && Number.isFinite(+value))) continue;
      const points = entries.flatMap(({ row, axes }) => axes.filter(([key]) => key === name).map(([, x]) => {
        const others = axes.filter(([key]) => key !== name);
        const variant = others.filter(([key]) => row.variants.includes(key)).map(([, value]) => value);
        return {
          row, axes, x: +x, category: x, line: [...variant, row.side].join(" ").trim(),
          view: others.filter(([key]) => !row.variants.includes(key)).map(([key, value]) => `${key}:${value}`).join(" "),
        };
      }));
      const isSwept = (view) => view.some(({ x }) => x !== view[0].x) && view.some(({ row }) => row.time);
      const views = [...grouped(points, (point) => point.view)].filter(([, view]) => isSwept(view));
      if (views.length > 0) {
        sweeps.push({ caseName, name, views, isSize: sizes.includes(`${caseName}/${name}`) });
      } else if (isSwept(points)) {
        entangled.set(name, points);
      }
    }
    if (entangled.size > 0) sweeps.push(shapeSweep(caseName, [...entangled.values()][0]));
  }
  return sweeps;
}

/** Keeps the lines that come nearest to the best at some point, since a chart cannot tell many apart. */
function fastestLines(points, count) {
  const timeOf = ({ row }) => row.time?.[0] ?? Infinity;
  const best = new Map([...grouped(points, (point) => point.category)].map(([at, own]) => [at, Math.min(...own.map(timeOf))]));
  const lag = (line) => Math.min(...line.map((point) => timeOf(point) / best.get(point.category) || Infinity));
  const kept = new Set([...grouped(points, (point) => point.line)].sort(([, a], [, b]) => lag(a) - lag(b))
    .slice(0, count).map(([label]) => label));
  return points.filter((point) => kept.has(point.line));
}

function sweepCharts(name, all, isSize) {
  const points = fastestLines(all, 8);
  const xs = points.map(({ x }) => x);
  const labels = [...new Set([...points].sort((a, b) => a.x - b.x).map(({ category }) => category))];
  const title = { display: true, text: name };
  const axis = () => (!isSize ? { type: "category", labels, title, offset: true } :
    xs.every((x) => x > 0) ? logAxis(name, xs, formatCount) : { title });
  const series = (measure) => [...grouped(points, (point) => point.line)].map(([label, line]) => ({
    label, showLine: isSize,
    data: line.sort((a, b) => a.x - b.x).map(({ row, x, category }) => {
      const [y, ...ends] = measure(row) ?? [];
      return { x: isSize ? x : category, y: y > 0 ? y : NaN, ends, text: nameOf(row) };
    }),
  }));
  const times = series((row) => row.time);
  for (const line of isSize ? times : []) {
    const power = growth(line.data);
    if (Number.isFinite(power)) line.label += ` ~ ${name}^${power.toFixed(2)}`;
  }
  const [unit, rate] = [["FLOP/s", (row) => row.flopRate], ["items/s", (row) => row.itemRate], ["bytes/s", (row) => row.byteRate],
                        ["iterations/s", (row) => row.time && 1e9 / row.time[0]]]
    .find(([, of]) => points.some(({ row }) => of(row))) ?? ["", () => NaN];
  const rates = series((row) => [rate(row)]).map((line) => ({ ...line, label: line.label || unit }));
  return [lineChart("time", times, axis(), formatTime), lineChart(unit, rates, axis(), formatCount)];
}

function sweepFigure({ caseName, name, views, isSize }) {
  const charts = element("div", { className: "columns" });
  const show = (index) => refill(charts, sweepCharts(name, views[index][1], isSize));
  show(0);
  const choice = views.length === 1 ? marked("note", views[0][0]) :
    element("select", { ariaLabel: "The other parameters", onchange: ({ target }) => show(target.selectedIndex) },
            views.map(([title]) => element("option", {}, title)));
  return element("figure", {}, element("h3", {}, `${caseName} against ${name} `, choice), charts);
}

function sweepSection(run, rows) {
  const sweeps = findSweeps(rows, run.sizes);
  if (sweeps.length === 0) return null;
  return section("sweeps", "Sweeps",
    "A size has a log axis, and the legend gives the power that fits its line best. A chart has at most the eight fastest variants.",
    paged(sweeps, 3, (page) => page.map(sweepFigure)));
}

function growthSection(run, matches) {
  return listing("growth", "Growth", run.growth.filter(([id]) => matches({ id })), ([title, lines]) =>
    element("div", {}, element("code", {}, title), `: ${lines.join("; ")}`));
}
