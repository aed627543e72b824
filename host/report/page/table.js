// Builds the sortable table of all results, and the lists of the run's machines and plugins.

const rateColumn = (title, key) =>
  ({ title, isNumber: true, key: (row) => row[key], cell: (row) => formatCount(row[key]) });

const tableColumns = [
  { title: "instance", key: nameOf, cell: (row) => instance(row) },
  { title: "status", key: (row) => row.status,
    cell: (row) => [marked(hasFailed(row) ? "bad" : "", row.status), ` ${row.message}`] },
  { title: "time", isNumber: true, key: (row) => row.time?.[0], cell: (row) => row.timeText },
  rateColumn("items/s", "itemRate"),
  rateColumn("bytes/s", "byteRate"),
  { title: "rank", isNumber: true, key: (row) => row.rank,
    cell: (row) => `${row.rank}${row.tied && row.rank > 1 ? " (tied)" : ""}` },
  { title: "ratio", isNumber: true, key: (row) => row.ratio?.[0], cell: (row) => row.ratio[0].toFixed(3) },
  { title: "verdict", key: (row) => (row.verdict ? verdictOrder.indexOf(row.verdict) : null),
    cell: (row) => row.verdictText },
];

const metricColumns = new Map();

/** Each column is made only once, so that the table stays sorted by it when it is drawn again. */
function metricColumn(title) {
  const of = (row) => row.values?.find(([name]) => name === title);
  const change = (row) => row.metrics?.find(({ name }) => name === title)?.change;
  if (!metricColumns.has(title)) {
    metricColumns.set(title, { title, isNumber: true, key: (row) => of(row)?.[1],
      cell: (row) => [of(row)[2], row.side && change(row) ? marked("note", change(row)) : null] });
  }
  return metricColumns.get(title);
}

const tableOrder = { column: null, sign: 1 };
const isMissing = (value) => value === null || value === undefined;

/** Sorts the rows by the chosen column. Rows with no value come last in either direction. */
function sortedRows(rows) {
  const { column, sign } = tableOrder;
  if (!column) return rows;
  const collator = new Intl.Collator("en", { numeric: true });
  const order = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  return rows.map((row) => [column.key(row), row])
    .sort(([a], [b]) => (isMissing(a) || isMissing(b) ? isMissing(a) - isMissing(b) : sign * order(a, b)))
    .map(([, row]) => row);
}

function plainTable(heads, rows) {
  return element("div", { className: "wide" }, element("table", {},
    element("thead", {}, element("tr", {}, heads)),
    element("tbody", {}, rows.map((cells) => element("tr", {}, cells)))));
}

function tableSection(rows) {
  const metrics = new Set(rows.flatMap((row) => (row.values ?? []).map(([name]) => name)));
  const columns = [...tableColumns, ...[...metrics].map(metricColumn)]
    .filter((column) => rows.some((row) => !isMissing(column.key(row))));
  const holder = element("div");
  const className = (column) => (column.isNumber ? "number" : "");
  const head = (column) => {
    const isSorted = tableOrder.column === column;
    const onclick = () => {
      Object.assign(tableOrder, { column, sign: isSorted ? -tableOrder.sign : 1 });
      show();
      holder.querySelector("th[aria-sort] button").focus({ preventScroll: true });
    };
    const node = element("th", { className: className(column) }, element("button", { onclick }, column.title));
    if (isSorted) node.setAttribute("aria-sort", tableOrder.sign > 0 ? "ascending" : "descending");
    return node;
  };
  const cells = (row) => columns.map((column) =>
    element("td", { className: className(column) }, isMissing(column.key(row)) ? "" : column.cell(row)));
  const show = () => refill(holder, paged(sortedRows(rows), 100, (page) => plainTable(columns.map(head), page.map(cells))));
  show();
  return section("results", `All results (${rows.length})`, "", holder);
}

function contextSections(run) {
  const cells = (tag) => (texts) => texts.map((text) => element(tag, {}, text));
  const machine = ({ host, facts }) => element("figure", {}, element("h3", {}, host),
    facts.filter(([, value]) => value).map(([name, value]) => element("div", {}, marked("note", name), ` ${value}`)));
  const distinct = [...grouped(run.machines, JSON.stringify).values()].map(([first]) => first);
  return [
    section("machines", "Machines", "", paged(distinct, 4, (page) =>
      element("div", { className: "columns" }, page.map(machine)))),
    run.plugins.length > 0 && section("plugins", "Plugins", "",
      plainTable(cells("th")(["plugin", "version", "compiler", "build id", "path"]), run.plugins.map(cells("td")))),
  ];
}
