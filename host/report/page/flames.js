// Draws each profile as a flame graph that zooms and searches. In a comparison, the colours show which
// functions caused the difference.

const flameRowHeight = 20;
/** A frame narrower than this share of the graph is drawn only after zooming in. */
const minFrameShare = 0.0015;

const signedTime = (nanoseconds) => (nanoseconds < 0 ? "-" : "+") + formatTime(Math.abs(nanoseconds));

/** Merges profiles into one tree of calls, in which each node has a time for each profile. */
function callTree(profiles, renames) {
  const nodeFor = (name, place, parent) =>
    ({ name, place, parent, depth: (parent?.depth ?? -1) + 1, times: profiles.map(() => 0), children: new Map() });
  const root = nodeFor("all", "", null);
  profiles.forEach(({ functions, stacks }, side) => {
    for (const [frames, time] of stacks) {
      let node = root;
      node.times[side] += time;
      for (const [given, place] of frames.map((index) => functions[index])) {
        const name = renames.get(given) ?? given;
        if (!node.children.has(name)) node.children.set(name, nodeFor(name, place, node));
        node = Object.assign(node.children.get(name), { place });
        node.times[side] += time;
      }
    }
  });
  return root;
}

/** Returns the frames to draw: the focus, the calls that lead to it, and those below it that fit. */
function layOutFlames(focus, side) {
  const boxes = [];
  for (let node = focus.parent; node; node = node.parent) boxes.unshift({ node, left: 0, width: 1 });
  const queue = [{ node: focus, left: 0, width: 1 }];
  for (const box of queue) {
    let left = box.left;
    for (const node of [...box.node.children.values()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const width = node.times[side] / focus.times[side];
      if (width >= minFrameShare) queue.push({ node, left, width });
      left += width;
    }
  }
  return [...boxes, ...queue];
}

/** Returns the time under the outermost frames whose names match. */
function matchingTime(root, side, matches) {
  let time = 0;
  for (const pending = [root]; pending.length > 0;) {
    const node = pending.pop();
    if (node !== root && matches(node)) time += node.times[side];
    else node.children.forEach((child) => pending.push(child));
  }
  return time;
}

/** Returns "more" or "less" for a cause, "leads-to-..." for a call on the way to one, or nothing. */
function changeAt(node, root, causes) {
  if (causes.size === 0) return "";
  const difference = node.times[1] - node.times[0];
  const cause = causes.get(node.name);
  if (cause !== undefined) return cause > 0 ? "more" : "less";
  const largest = Math.max(...[...causes.values()].map(Math.abs));
  if (node === root || Math.abs(difference) < 0.4 * largest) return "";
  const leadsToCause = matchingTime(node, difference > 0 ? 1 : 0, (inner) => causes.has(inner.name)) > 0;
  return leadsToCause ? `leads-to-${difference > 0 ? "more" : "less"}` : "";
}

/** A cause is labelled with the change in its own time, and another frame with that in all its time. */
function labelOf(node, isCause) {
  const change = ({ times }) => times[1] - times[0];
  const inCalls = isCause ? [...node.children.values()].reduce((sum, child) => sum + change(child), 0) : 0;
  return `${node.name} ${signedTime(change(node) - inCalls)}`;
}

function describeFrame(node, root, side) {
  const share = `${(100 * node.times[side] / root.times[side]).toFixed(1)}%`;
  const times = node.times.map(formatTime).join(" \u2192 ");
  return [node.name, node.place, times, share].filter(Boolean).join("   ");
}

function flameFigure(row, baseline) {
  const differences = row.differences ?? [];
  const causes = new Map(differences.map(([name, , difference]) => [name, difference]));
  const renames = new Map(differences.filter(([, old]) => old).map(([name, old]) => [old, name]));
  const root = callTree(baseline ? [baseline.profile, row.profile] : [row.profile], renames);
  const view = { focus: root, side: root.times.length - 1 };

  const graph = element("div", { className: "flames" });
  const status = element("p", { className: "note flame-status" }, "Click a frame to zoom in.");
  const found = element("span", { className: "note" });
  const search = element("input", { type: "search", placeholder: "Search functions", ariaLabel: "Search functions" });
  const reset = element("button", { textContent: "Reset zoom", onclick: () => show({ focus: root }) });
  const sides = baseline && element("select", { ariaLabel: "Widths", onchange: () => show({ focus: root, side: sides.selectedIndex }) },
    [baseline, row].map(({ side }, i) => element("option", { selected: i === 1 }, `Widths: ${side}`)));

  function show(change) {
    const { focus, side } = Object.assign(view, change);
    const word = search.value.toLowerCase();
    const matches = (node) => word !== "" && node.name.toLowerCase().includes(word);
    const boxes = layOutFlames(focus, side);
    graph.style.height = `${(boxes.at(-1).node.depth + 1) * flameRowHeight}px`;
    graph.replaceChildren(...boxes.map(({ node, left, width }) => {
      const kind = changeAt(node, root, causes);
      const tell = () => { status.textContent = describeFrame(node, root, side); };
      const frame = element("button", {
        className: [kind, matches(node) && "match", node.depth < focus.depth && "above"].filter(Boolean).join(" "),
        textContent: kind ? labelOf(node, causes.has(node.name)) : node.name,
        onclick: () => show({ focus: node }), onmouseenter: tell, onfocus: tell,
      });
      Object.assign(frame.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${node.depth * flameRowHeight}px` });
      return frame;
    }));
    reset.disabled = focus === root;
    found.textContent = word && `${(100 * matchingTime(root, side, matches) / root.times[side]).toFixed(1)}% matches`;
  }
  search.oninput = () => show({});
  show({});
  return element("figure", {}, element("h3", {}, nameOf(row), row.causes ? marked("note", row.verdictText) : null),
    causeTable(row.causes), element("div", { className: "pager" }, search, found, sides ?? null, reset), graph, status);
}

function causeTable(causes) {
  if (!causes?.length) return null;
  return element("table", { className: "causes" }, causes.map(([amount, name, place, remark]) => element("tr", {},
    element("td", { className: `number ${amount.startsWith("+") ? "bad" : "good"}` }, amount),
    element("td", {}, element("code", {}, name)), element("td", {}, place), element("td", { className: "note" }, remark))));
}

function flameSection(run, rows) {
  const profiled = new Map(run.rows.filter((row) => row.profile?.stacks.length).map((row) => [nameOf(row), row]));
  const baselineOf = (row) => (row.causes && profiled.get(row.baseline)) || null;
  const baselines = new Set([...profiled.values()].map(baselineOf));
  const shown = rows.filter((row) => row.profile?.stacks.length && !baselines.has(row));
  if (shown.length === 0) return null;
  const explanation = "Each bar is a function, as wide as its time, above those that it calls." +
    (shown.some(baselineOf) ? " A bar in strong colour is a cause, and the paler ones lead to it." : "");
  return section("profiles", "Profiles", explanation,
    paged(run.mode === "compare" ? worstFirst(shown) : shown, 4, (page) => page.map((row) => flameFigure(row, baselineOf(row)))));
}
