// Shows what a bisection found, and charts each instance along three revisions or more.

function findingSection(run, matches) {
  return listing("steps", "Steps", (run.findings ?? []).filter(matches), (finding) =>
    instance(finding, marked(["faster", "better"].includes(finding.verdict) ? "good" : "bad", finding.change), " at ",
             element("code", {}, finding.commit), finding.note ? marked("note", `(${finding.note})`) : null,
             causeTable(finding.causes)));
}

/** A point is the baseline's time scaled by the paired ratio, whose interval is free of drift. */
function revisionFigure(revisions, rows) {
  const base = rows.find((row) => row.time && !row.baselineId)?.time[0];
  const data = revisions.map(({ label, text }, x) => {
    const row = rows.find(({ side }) => side === label);
    const [y, ...ends] = base && row?.ratio ? row.ratio.map((factor) => factor * base) :
      [row?.verdict === "unchanged" ? base : row?.time?.[0]];
    return { x, y: y || NaN, ends, text };
  });
  const x = {
    min: -0.3, max: revisions.length - 0.7,
    afterBuildTicks: (axis) => { axis.ticks = revisions.map((revision, value) => ({ value })); },
    ticks: { callback: (value) => revisions[value].label.slice(0, 20) },
  };
  const gaps = rows.filter((row) => row.status && row.status !== "ok").map((row) => `${row.status} in ${row.side}`);
  return element("figure", {}, element("h3", {}, rows.at(-1).id),
    lineChart("time", [{ label: rows.at(-1).case, data }], x, formatTime),
    gaps.length > 0 && marked("bad", gaps.join("; ")));
}

function revisionSection(run, matches) {
  const revisions = run.revisions ?? [];
  if (revisions.length < 3) return null;
  const instances = [...grouped(run.rows, (row) => row.baselineId ?? row.id).values()]
    .filter((rows) => rows.some(matches) && rows.some((row) => row.time));
  return section("revisions", "Along the revisions",
    "All of them took turns. The bars are the intervals of their ratios to the first.",
    paged(instances, 4, (page) =>
      element("div", { className: "columns" }, page.map((rows) => revisionFigure(revisions, rows)))));
}
