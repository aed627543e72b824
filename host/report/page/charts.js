// The parts that all the charts share, built on Chart.js.

const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/**
 * Returns an element that holds a chart. The chart is drawn only once the element nears the screen,
 * by which time the element has a width.
 */
function chart(description, height, configuration) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", description);
  const holder = element("div", { className: "chart" }, canvas);
  holder.style.height = `${height}px`;
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting) || !holder.isConnected) return;
    observer.disconnect();
    Object.assign(Chart.defaults, {
      animation: false, maintainAspectRatio: false,
      color: themed("faint"), borderColor: themed("rule"),
    });
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    new Chart(canvas, { type: "scatter", ...configuration });
  }, { rootMargin: "3000px" });
  observer.observe(holder);
  return holder;
}

/** Returns a Chart.js plugin that draws each point's `ends` as an error bar along "x" or "y". */
function whiskers(axis) {
  return {
    id: "whiskers",
    beforeDatasetDraw({ ctx, scales, data, chartArea }, { index, meta }) {
      const dataset = data.datasets[index];
      const [first, last] = axis === "x" ? [chartArea.left, chartArea.right] : [chartArea.top, chartArea.bottom];
      const pixel = (end) => Math.min(last, Math.max(first, scales[axis].getPixelForValue(end)));
      ctx.save();
      Object.assign(ctx, { strokeStyle: dataset.borderColor, lineWidth: 1.5 });
      ctx.beginPath();
      dataset.data.forEach(({ ends }, i) => {
        if (!ends?.every((end) => end > 0)) return;
        const across = meta.data[i][axis === "x" ? "y" : "x"];
        const at = (along, offset) => (axis === "x" ? [along, across + offset] : [across + offset, along]);
        const [low, high] = ends.map(pixel);
        for (const [from, to] of [[at(low, 0), at(high, 0)], [at(low, -4), at(low, 4)], [at(high, -4), at(high, 4)]]) {
          ctx.moveTo(...from);
          ctx.lineTo(...to);
        }
      });
      ctx.stroke();
      ctx.restore();
    },
  };
}

/** Returns round tick values from min to max: powers of ten, or finer steps in a narrow range. */
function logTicks(min, max) {
  const decades = Math.log10(max / min);
  if (!Number.isFinite(decades)) return [];
  const ticks = [];
  if (decades < 0.8) {
    const rough = (max - min) / 6;
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
    for (let i = Math.ceil(min / step); i * step <= max; ++i) ticks.push(i * step);
    return ticks;
  }
  for (let power = Math.floor(Math.log10(min)); 10 ** power <= max; ++power) {
    for (const factor of decades < 2.5 ? [1, 2, 5] : [1]) ticks.push(factor * 10 ** power);
  }
  return ticks.filter((value) => value >= min && value <= max);
}

/** Returns a logarithmic axis that holds all the positive `values`, with a margin. */
function logAxis(title, values, format) {
  const positive = values.filter((value) => value > 0);
  const [low, high] = [Math.min, Math.max].map((pick) => positive.reduce((a, b) => pick(a, b), positive[0] ?? 1));
  const margin = Math.max((high / low) ** 0.06, 1.01);
  const [min, max] = [low / margin, high * margin];
  return {
    type: "logarithmic", min, max,
    title: { display: Boolean(title), text: title },
    ticks: { callback: format, maxRotation: 0 },
    afterBuildTicks: (axis) => { axis.ticks = logTicks(min, max).map((value) => ({ value })); },
  };
}

const shapes = ["circle", "rect", "triangle", "rectRot", "crossRot", "star", "cross"];
const dashes = [[], [7, 3], [2, 3], [9, 3, 2, 3], [14, 4]];

/**
 * Returns a line chart of `series`, which is [{label, data: [{x, y, ends, text}]}]. A `y` of NaN
 * leaves a gap.
 */
function lineChart(title, series, x, format) {
  const colours = themed("series").split(/\s+/);
  const datasets = series.map((line, i) => ({
    showLine: true, ...line, borderWidth: 1.5, pointRadius: 4,
    pointStyle: shapes[i % shapes.length], borderDash: dashes[i % dashes.length],
    borderColor: colours[i % colours.length], backgroundColor: colours[i % colours.length],
  }));
  const values = series.flatMap((line) => line.data.flatMap((point) => [point.y, ...(point.ends ?? [])]));
  return chart(title, 260 + 10 * series.length, {
    data: { datasets },
    plugins: [whiskers("y")],
    options: {
      scales: { x, y: logAxis(title, values, format) },
      plugins: {
        legend: { position: "bottom", labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8, color: themed("ink") } },
        tooltip: { callbacks: { label: ({ raw }) => `${raw.text}: ${format(raw.y)}` } },
      },
    },
  });
}
