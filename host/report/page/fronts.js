// Charts each trade-off: a point for each variant, and a line along those that no other beats.

const formatIn = (unit) => (value) => (unit === "ns" ? formatTime(value) :
  unit.startsWith("B") ? formatBytes(value) + unit.slice(1) : `${formatCount(value)} ${unit}`.trim());

/** The axis is logarithmic if its values are positive, and span more than a factor of five. */
function metricAxis({ name, unit, better }, values) {
  const title = `${name} (${better} is better)`;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (low > 0 && high > 5 * low) return logAxis(title, values, formatIn(unit));
  return { type: "linear", grace: "12%", title: { display: true, text: title },
           ticks: { callback: formatIn(unit), maxRotation: 0, maxTicksLimit: 7 } };
}

/** Returns a Chart.js plugin that names the points, the front first, wherever a name has room. */
const pointNames = {
  id: "pointNames",
  afterDatasetsDraw(drawn) {
    const { ctx, chartArea } = drawn;
    const points = drawn.data.datasets.flatMap(({ data, nameColour }, index) =>
      (drawn.isDatasetVisible(index) ? data : []).map(({ name }, i) =>
        ({ name, nameColour, at: drawn.getDatasetMeta(index).data[i] })));
    const taken = points.map(({ at }) => [at.x - 6, at.y - 6, 12, 12]);
    const isFree = ([x, y, width, height]) =>
      x >= chartArea.left && x + width <= chartArea.right && y >= chartArea.top && y + height <= chartArea.bottom &&
      taken.every(([left, top, across, down]) => x > left + across || left > x + width || y > top + down || top > y + height);
    ctx.save();
    Object.assign(ctx, { font: `12px ${Chart.defaults.font.family}`, textAlign: "left", textBaseline: "top" });
    for (const { name, nameColour, at } of points) {
      const width = ctx.measureText(name).width;
      const box = [[8, 4], [-8 - width, -17], [8, -17], [-8 - width, 4]]
        .map(([right, down]) => [at.x + right, at.y + down, width, 13]).find(isFree);
      if (!box) continue;
      taken.push(box);
      ctx.fillStyle = nameColour;
      ctx.fillText(name, box[0], box[1]);
    }
    ctx.restore();
  },
};

/** Charts the first metric of the trade-off against the one at `index`. */
function frontChart(rows, index) {
  const metrics = [0, index].map((i) => rows[0].tradeoff[i]);
  const points = rows.map((row) => {
    const [x, y] = [0, index].map((i) => row.tradeoff[i]);
    return { x: x.value, y: y.value, name: row.variant, pareto: row.pareto,
             text: `${row.variant}: ${x.name} ${x.text}, ${y.name} ${y.text}` };
  }).filter(({ x, y }) => x !== null && y !== null).sort((a, b) => a.x - b.x);
  const datasets = [
    // With three metrics or more, the front is no line in any two of them.
    { label: "on the front", data: points.filter((point) => point.pareto), showLine: rows[0].tradeoff.length === 2,
      borderWidth: 1.5, pointRadius: 5, borderColor: themed("good"), backgroundColor: themed("good"), nameColour: themed("ink") },
    { label: "beaten by another", data: points.filter((point) => !point.pareto), pointStyle: "rect",
      pointRadius: 5, borderColor: themed("faint"), backgroundColor: "transparent", nameColour: themed("faint") },
  ];
  return chart(`${metrics[1].name} against ${metrics[0].name}`, 360, {
    data: { datasets },
    plugins: [pointNames],
    options: {
      scales: { x: metricAxis(metrics[0], points.map(({ x }) => x)), y: metricAxis(metrics[1], points.map(({ y }) => y)) },
      plugins: {
        legend: { position: "bottom", labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8, color: themed("ink") } },
        tooltip: { callbacks: { label: ({ raw }) => raw.text } },
      },
    },
  });
}

function frontFigure(rows) {
  return element("figure", {}, element("h3", {}, rows[0].group),
    note(`On the front: ${rows.filter((row) => row.pareto).map((row) => row.variant).join(", ")}`),
    rows[0].tradeoff.slice(1).map((metric, i) => frontChart(rows, i + 1)));
}

function frontSection(run, matches) {
  const groups = [...grouped(run.rows.filter((row) => row.tradeoff), (row) => row.group).values()]
    .filter((rows) => rows.some(matches));
  return groups.length > 0 && section("fronts", "Trade-offs",
    "A variant is on the front if no other is as good in all of these metrics and clearly better in one.",
    paged(groups, 4, (page) => element("div", { className: "columns" }, page.map(frontFigure))));
}
