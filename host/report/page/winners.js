// Shows what `tune` has chosen, and how the time depends on each pair of the tuned parameters.

/* global element, grouped, note, paged, plainTable, refill, section */
/* exported heatSection, winnerSection */

function winnerSection(run, matches) {
  const figures = (run.winners ?? []).map((winners) => [winners, winners.rows.filter(matches)])
    .filter(([, rows]) => rows.length > 0).map(([winners, rows]) => {
      const heads = winners.titles.map((title) => element("th", {}, title));
      const cells = (row) => row.cells.map((text, i) => element("td", {}, i === 1 ? element("code", {}, text) : text));
      return element("figure", {}, element("h3", {}, winners.case),
        paged(rows, 40, (page) => plainTable(heads, page.map(cells))), note(winners.singleChoice));
    });
  if (figures.length === 0) return null;
  return section("winners", "Winners", "Each has been audited, and measured afresh against the other finalists.", figures);
}

/** Returns a row's defines and ranked parameters, as a Map. */
function knobsOf(row) {
  return new Map([...row.defines ?? [], ...row.params.filter(([name]) => name !== "impl" && row.variants.includes(name))]);
}

function knobValues(points, name) {
  return [...new Set(points.map(({ knobs }) => knobs.get(name)))].filter((value) => value !== undefined)
    .sort((a, b) => a - b || a.localeCompare(b));
}

/** A cell has the best of the variants with its two values, as a multiple of the group's best time. */
function heatMap(points, across, down) {
  const fastest = (among) => among.filter(({ row }) => row.time).sort((a, b) => a.row.time[0] - b.row.time[0])[0]?.row;
  const best = fastest(points.filter(({ row }) => row.rank)) ?? fastest(points);
  const cell = (among) => {
    const row = fastest(among);
    if (!row) return element("td", { className: "note" }, among[0]?.row.status ?? "");
    const ratio = row.time[0] / best.time[0];
    const node = element("td", { className: row === best ? "best" : "", title: `${row.variant}: ${row.timeText}` },
      `${ratio.toFixed(2)}x`);
    node.style.setProperty("--heat", `${Math.round(100 / Math.max(ratio, 1) ** 4)}%`);
    return node;
  };
  const columns = knobValues(points, across);
  const lines = knobValues(points, down).map((value) => element("tr", {}, element("th", {}, `${down} ${value}`),
    columns.map((column) => cell(points.filter(({ knobs }) => knobs.get(down) === value && knobs.get(across) === column)))));
  return element("table", { className: "heat" },
    element("tr", {}, element("th"), columns.map((value) => element("th", {}, `${across} ${value}`))), lines);
}

function heatFigure([caseName, points]) {
  const names = [...new Set(points.flatMap(({ knobs }) => [...knobs.keys()]))]
    .filter((name) => knobValues(points, name).length > 1);
  const pairs = names.flatMap((down, i) => names.slice(i + 1).map((across) => [across, down]));
  if (pairs.length === 0) return null;
  const groups = [...grouped(points, ({ row }) => row.group)];
  const maps = element("div");
  const show = (index) => refill(maps, paged(groups, 6, (page) => element("div", { className: "columns" },
    page.map(([group, own]) => element("div", {}, note(group), heatMap(own, ...pairs[index]))))));
  show(0);
  const choice = element("select", { ariaLabel: "The pair of parameters", onchange: ({ target }) => show(target.selectedIndex) },
    pairs.map(([across, down]) => element("option", {}, `${down} and ${across}`)));
  return element("figure", {}, element("h3", {}, `${caseName} `, choice), maps);
}

function heatSection(rows) {
  const points = rows.filter((row) => row.group).map((row) => ({ row, knobs: knobsOf(row) }));
  const figures = [...grouped(points, ({ row }) => row.case)].map(heatFigure).filter(Boolean);
  if (figures.length === 0) return null;
  return section("heat", "Heat maps",
    "A cell has the best time with its two values, over the best of all. A deeper colour is faster.", figures);
}
