// Ranks each case's variants over all its instances, with a bar for each speed-up.

function leaderboardFigure(board, rows) {
  const best = Math.max(...board.rows.map((row) => row.speedup?.[0] ?? 0));
  const cell = (className, ...content) => element("td", { className }, ...content);
  const bar = (row) => {
    const node = element("div", { className: "bar" });
    node.style.width = `${100 * row.speedup[0] / best}%`;
    return node;
  };
  const cells = (row) => [
    cell("number", row.rank), cell("variant", element("code", {}, row.variant)),
    ...(row.speedup
      ? [cell("number", row.speedupText), cell("track", bar(row)),
         cell("", row.worst, row.note ? marked("note", row.note) : null)]
      : [element("td", { colSpan: 3, className: hasFailed(row) ? "bad" : "note" }, row.note)]),
  ];
  const heads = [["rank", "number"], ["variant", ""], ["speed-up", "number"], ["", ""], ["worst", ""]]
    .map(([title, className]) => element("th", { className }, title));
  return element("figure", { className: "leaderboard" },
    element("h3", {}, board.case, marked("note", board.subtitle)),
    paged(rows, 40, (page) => plainTable(heads, page.map(cells))));
}

function leaderboardSection(run, matches) {
  const boards = (run.leaderboards ?? []).map((board) => [board, board.rows.filter(matches)])
    .filter(([, rows]) => rows.length > 0);
  if (boards.length === 0) return null;
  return section("leaderboard", "Leaderboard",
    "A speed-up is the geometric mean over the instances. Ranks that cannot be told apart are shared.",
    paged(boards, 4, (page) => element("div", {}, page.map((item) => leaderboardFigure(...item)))));
}
