// Builds the lists at the top of the page: what failed, what got worse or better, and which
// variant wins each group.

function listing(id, title, items, draw) {
  if (items.length === 0) return null;
  return section(id, `${title} (${items.length})`, "", paged(items, 8, (page) =>
    element("ul", {}, page.map((item) => element("li", {}, draw(item))))));
}

const marked = (className, text) => element("span", { className }, ` ${text}`);

function winnerLine(ranked) {
  const [best, ...others] = ranked.sort((a, b) => a.rank - b.rank);
  const tied = others.filter((row) => row.tied);
  const next = others.find((row) => !row.tied);
  return [
    element("code", {}, nameOf({ id: best.group, side: best.side })),
    marked("good", best.variant),
    ` ${formatTime(best.time[0])}`,
    tied.length > 0 && `, tied with ${tied.map((row) => row.variant).join(", ")}`,
    next ? marked("note", `(${next.variant} takes ${formatCount(next.time[0] / best.time[0])}x as long)`) : null,
  ];
}

/** Shows a line that opens into a list, such as that of the unchanged instances. */
function foldedLine({ line, items }) {
  return element("details", {}, element("summary", {}, line), paged(items, 20, (page) =>
    element("ul", {}, page.map((item) => element("li", {}, element("code", {}, item))))));
}

/** Lists the metrics that have one of these verdicts. A metric that is not declared has null. */
function metricListing(id, title, className, rows, ...verdicts) {
  const items = rows.flatMap((row) =>
    (row.metrics ?? []).filter(({ verdict }) => verdicts.includes(verdict)).map((metric) => ({ row, metric })));
  return listing(id, title, items, ({ row, metric }) =>
    instance(row, ` ${metric.name}: ${metric.baseline} \u2192 ${metric.candidate}`, marked(className, metric.change),
             metric.message ? marked("note", `(${metric.message})`) : null));
}

function answerSections(run, rows) {
  const changed = (...verdicts) => (run.mode !== "compare" ? [] :
    worstFirst(rows.filter((row) => verdicts.includes(row.verdict))));
  const compared = run.mode === "compare" ? rows : [];
  const verdict = (className) => (row) => instance(row, marked(className, row.verdictText));
  // The filter chooses which groups are shown, but each winner comes from the whole group, so that
  // filtering cannot change it.
  const groupOf = (row) => `${row.side} ${row.group}`;
  const chosen = new Set(rows.map(groupOf));
  const ranked = run.rows.filter((row) => row.rank && row.time && chosen.has(groupOf(row)));
  return [
    listing("failed", "Failed", rows.filter(hasFailed), (row) =>
      instance(row, marked("bad", row.status), ` ${row.message}`)),
    listing("missed", "Missed expectations", rows.filter((row) => row.missed?.length), (row) =>
      instance(row, marked("bad", row.missed.join("; ")))),
    listing("slower", "Slower", changed("slower"), verdict("bad")),
    metricListing("worse", "Worse", "bad", compared, "worse", "removed"),
    listing("faster", "Faster", changed("faster").reverse(), verdict("good")),
    metricListing("better", "Better", "good", compared, "better"),
    listing("unsettled", "Removed, unsure or added", changed("removed", "unsure", "added"), verdict("")),
    metricListing("open-metrics", "Metrics that are unsure or added", "", compared, "unsure", "added"),
    metricListing("other-changes", "Other changes", "", compared, null),
    run.folded.length > 0 && section("unreached", "Not measured", "", element("div", {}, run.folded.map(foldedLine))),
    // The winners of `tune` have a section of their own.
    !run.winners && listing("winners", "Winners", [...grouped(ranked, groupOf).values()], winnerLine),
  ];
}
