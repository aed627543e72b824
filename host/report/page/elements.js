// Builds the page's DOM elements. Strings become text nodes, so a name or a message is never parsed
// as markup.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

const note = (text) => element("p", { className: "note" }, text);

function section(id, title, explanation, ...content) {
  return element("section", { id }, element("h2", {}, title), explanation ? note(explanation) : null,
                 ...content);
}

/** Shows `size` items at a time, with buttons to page, so that a large run still opens quickly. */
function paged(items, size, draw) {
  const holder = element("div");
  const show = (first) => {
    const last = Math.min(first + size, items.length);
    const button = (textContent, to, disabled) =>
      element("button", { textContent, disabled, onclick: () => show(to) });
    const pager = element("div", { className: "pager" },
      button("Previous", first - size, first === 0),
      button("Next", last, last === items.length),
      `${first + 1} to ${last} of ${items.length}`);
    refill(holder, draw(items.slice(first, last)), items.length > size && pager);
  };
  show(0);
  return holder;
}

/** Replaces a node's children, and frees the charts among them. */
function refill(node, ...children) {
  node.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas)?.destroy());
  node.replaceChildren(...children.flat().filter(Boolean));
}

/** Returns a Map from each key to its items, both in order of first appearance. */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function scaled(value, units, step = 1000) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; ++unit) value /= step;
  return Number(value.toPrecision(3)) + units[unit];
}

const formatTime = (nanoseconds) => scaled(nanoseconds, [" ns", " us", " ms", " s"]);
const formatCount = (count) => scaled(count, ["", " k", " M", " G", " T", " P"]);
const formatBytes = (bytes) => scaled(bytes, [" B", " KiB", " MiB", " GiB", " TiB"], 1024);
const nameOf = (row) => (row.side ? `${row.id} (${row.side})` : row.id);
const hasFailed = (row) => row.status && row.status !== "ok" && row.status !== "skipped";

/** Returns an element with the instance's name, which expands to show any details. */
function instance(row, ...after) {
  const line = [element("code", {}, nameOf(row)), ...after];
  if (!row.details?.length) return element("div", {}, line);
  return element("details", {}, element("summary", {}, line),
                 element("pre", {}, row.details.join("\n")));
}
