// Shows the steps and slides along a line of commits, and each instance's curve with its band.

/* global causeTable, chart, element, instance, listing, logAxis, marked, note, paged, section, themed */
/* exported curveSection, findingSection */

const isGain = (finding) => ["faster", "better"].includes(finding.verdict);

function findingDetails(finding) {
  return [marked(isGain(finding) ? "good" : "bad", finding.change), " at ", element("code", {}, finding.commit),
          finding.note ? marked("note", `(${finding.note})`) : null, causeTable(finding.causes)];
}

function findingSection(run, matches) {
  return listing("steps", "Steps", (run.findings ?? []).filter(matches), (finding) =>
    instance(finding, ...findingDetails(finding)));
}

function curveChart(curve, commits, findings) {
  const column = (offset) => Array.from({ length: curve.points.length / 4 }, (_, i) =>
    ({ x: curve.points[4 * i], y: curve.points[4 * i + offset] }));
  const [line, low, high] = [1, 2, 3].map(column);
  const marks = findings.map((finding) => {
    const x = commits.findIndex(([id]) => id === finding.lastCommit);
    return { x, y: line.findLast((point) => point.x <= x).y, finding };
  });
  const steps = { showLine: true, stepped: "before", pointRadius: 0, pointHitRadius: 0, borderWidth: 0 };
  const colours = marks.map(({ finding }) => themed(isGain(finding) ? "good" : "bad"));
  const factor = (value) => `${Number(value.toPrecision(4))}x`;
  return chart(`${curve.name} over the commits`, 220, {
    data: {
      datasets: [
        { data: marks, pointRadius: 5, backgroundColor: colours, borderColor: colours },
        { ...steps, data: line, borderWidth: 2, pointHitRadius: 8, borderColor: themed("ink") },
        { ...steps, data: low },
        { ...steps, data: high, fill: "-1", backgroundColor: themed("band") },
      ],
    },
    options: {
      scales: {
        x: {
          min: 0, max: commits.length - 1,
          ticks: { precision: 0, maxTicksLimit: 5, maxRotation: 0, callback: (x) => commits[x]?.[1] },
        },
        y: logAxis("", [...low, ...high].map(({ y }) => y), factor),
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex === 1,
          callbacks: { label: ({ raw }) => `${factor(raw.y)} at ${commits[raw.x][2]}` },
        },
      },
    },
  });
}

function curveFigure(curve, { history: { commits }, findings = [] }) {
  const covered = new Set(commits.slice(curve.points[0] + 1, curve.points.at(-4) + 1).map(([id]) => id));
  const own = findings.filter(({ id, metric, lastCommit }) =>
    id === curve.id && metric === curve.metric && covered.has(lastCommit));
  return element("figure", {},
    element("h3", {}, curve.name, marked("note", `${curve.change} since ${commits[curve.points[0]][1]}`)),
    curveChart(curve, commits, own),
    own.length > 0 && paged(own, 3, (page) =>
      element("ul", {}, page.map((finding) => element("li", {}, findingDetails(finding))))));
}

function curveSection(run, matches) {
  const curves = run.history?.curves.filter(matches) ?? [];
  if (curves.length === 0) return null;
  return section("curves", `What has moved most (${curves.length})`,
    "Each curve is a ratio against its first commit, and the band is its 95% interval. " +
      "It comes from commits that took turns, so a machine's speed does not show in it.",
    paged(curves, 6, (page) =>
      element("div", { className: "columns" }, page.map((curve) => curveFigure(curve, run)))),
    note(`${run.history.links}.`));
}
