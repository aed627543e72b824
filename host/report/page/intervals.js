// Draws the charts that have one line for each instance: the ratios with their intervals, and the
// workers' samples.

const verdictOrder = ["failed", "slower", "removed", "unsure", "added", "faster", "same", "unchanged"];

function worstFirst(rows) {
  return [...rows].sort((a, b) => verdictOrder.indexOf(a.verdict) - verdictOrder.indexOf(b.verdict) ||
                                  (b.ratio?.[0] ?? 0) - (a.ratio?.[0] ?? 0));
}

/** Shortens a name to fit `width` by dropping its start, since ids differ at their ends. */
function fitted(context, text, width) {
  let kept = text.slice(-200);
  while (kept.length > 1 && context.measureText(kept).width > width) kept = kept.slice(2);
  return kept === text ? text : `\u2026${kept.slice(1)}`;
}

/**
 * Returns a Chart.js plugin that draws each line's caption above its points, its threshold as a
 * band, and a mark at the ratio 1.
 */
function captions(lines) {
  return {
    id: "captions",
    beforeDatasetsDraw({ ctx, chartArea: { left, right }, scales: { x, y } }) {
      ctx.save();
      ctx.font = `12px ${Chart.defaults.font.family}`;
      lines.forEach(({ name, remark, threshold = 0 }, i) => {
        const middle = y.getPixelForValue(i);
        const [from, one, to] = [1 / (1 + threshold), 1, 1 + threshold].map((at) => x.getPixelForValue(at));
        ctx.fillStyle = themed("rule");
        ctx.fillRect(left, middle - 0.5, right - left, 1);
        ctx.fillStyle = themed("band");
        ctx.fillRect(from, middle - 8, to - from, 16);
        ctx.fillStyle = themed("faint");
        ctx.fillRect(one - 0.5, middle - 8, 1, 16);
        ctx.textAlign = "right";
        ctx.fillText(remark, right, middle - 12);
        const room = right - left - ctx.measureText(remark).width - 12;
        Object.assign(ctx, { fillStyle: themed("ink"), textAlign: "left" });
        ctx.fillText(fitted(ctx, name, room), left, middle - 12);
      });
      ctx.restore();
    },
  };
}

/**
 * Returns a chart of ratios, with one horizontal line for each item of `lines`, which is [{name,
 * remark, threshold, points: [{x, ends, text}], style}].
 */
function lineUp(title, lines) {
  const values = lines.flatMap(({ points, threshold = 0 }) =>
    [1 / (1 + threshold), 1 + threshold, ...points.flatMap((point) => [point.x, ...(point.ends ?? [])])]);
  const x = logAxis(title, values, (value) => `${Number(value.toPrecision(4))}x`);
  return element("figure", {}, chart(title, 60 + 38 * lines.length, {
    data: { datasets: lines.map(({ points, style }, y) => ({ ...style, data: points.map((point) => ({ ...point, y })) })) },
    plugins: [captions(lines), whiskers("x")],
    options: {
      scales: {
        x: { ...x, grid: { drawOnChartArea: false } },
        y: { display: false, reverse: true, min: -0.7, max: lines.length - 0.6 },
      },
      plugins: { legend: { display: false }, tooltip: { callbacks: { label: ({ raw }) => raw.text } } },
    },
  }));
}

function ratioLine(row) {
  const [colour, pointStyle, rotation] =
    { slower: ["bad", "triangle", 90], faster: ["good", "triangle", 270], unsure: ["ink", "rectRot", 0] }[row.verdict] ??
    ["faint", "circle", 0];
  const [x, ...ends] = row.ratio;
  return {
    name: nameOf(row), remark: `${formatCount(row.verdict === "faster" ? 1 / x : x)}x ${row.verdict}`, threshold: row.threshold,
    points: [{ x, ends, text: [row.verdictText, `against ${row.baseline}`] }],
    style: { pointStyle, rotation, pointRadius: 5, borderColor: themed(colour), backgroundColor: themed(colour) },
  };
}

function ratioSection(rows) {
  const compared = worstFirst(rows.filter((row) => row.ratio?.[0] > 0));
  if (compared.length === 0) return null;
  return section("ratios", "Ratios", "With 95% intervals, the worst first. The band around 1 is the threshold.",
    paged(compared, 10, (page) => lineUp("time over the baseline's time", page.map(ratioLine))));
}

function sampleLine(row) {
  return {
    name: nameOf(row), remark: row.timeText,
    points: row.samples.map((time) => ({ x: time / row.time[0], text: formatTime(time) })),
    style: { pointRadius: 4, borderColor: themed("good"), backgroundColor: "transparent" },
  };
}

function sampleSection(rows) {
  const noisiest = rows.filter((row) => row.samples?.length > 1 && row.time[0] > 0)
    .map((row) => ({ row, spread: Math.max(...row.samples) / Math.min(...row.samples) }))
    .sort((a, b) => b.spread - a.spread);
  if (noisiest.length === 0) return null;
  return section("samples", "Workers",
    "One ring for each process, the noisiest instance first. Two clusters mean that a process gets one of two speeds.",
    paged(noisiest, 10, (page) =>
      lineUp("a worker's time over the estimate", page.map(({ row }) => sampleLine(row)))));
}
