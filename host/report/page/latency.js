// Draws a histogram of the times of single iterations.

/** Both axes are logarithmic, so that a rare and very slow iteration still shows. */
function latencyFigure(rows) {
  const colours = themed("series").split(/\s+/);
  const floor = 0.5;
  const datasets = rows.map((row, i) => ({
    label: row.side || row.id, showLine: true, pointRadius: 0, borderWidth: 1.5, fill: "start",
    borderDash: dashes[i % dashes.length],
    borderColor: colours[i % colours.length], backgroundColor: `${colours[i % colours.length]}44`,
    data: row.latency.bars.flatMap(([low, high, count]) =>
      [{ x: low, y: floor }, { x: low, y: count }, { x: high, y: count }, { x: high, y: floor }]),
  }));
  const all = (axis) => datasets.flatMap(({ data }) => data.map((point) => point[axis]));
  return element("figure", {}, element("h3", {}, rows[0].id),
    rows.map((row) => note(`${row.side ? `${row.side}: ` : ""}${row.latency.text}`)),
    chart("A histogram of single iterations", 220, {
      data: { datasets },
      options: {
        scales: { x: logAxis("time of one iteration", all("x"), formatTime),
                  y: { ...logAxis("iterations", all("y"), formatCount), min: floor } },
        plugins: { legend: { display: rows.length > 1, position: "bottom" }, tooltip: { enabled: false } },
      },
    }));
}

function latencySection(rows) {
  const instances = [...grouped(rows.filter((row) => row.latency), (row) => row.id).values()];
  return instances.length > 0 && section("latency", "Latency", "", paged(instances, 6, (page) =>
    element("div", { className: "columns" }, page.map(latencyFigure))));
}
