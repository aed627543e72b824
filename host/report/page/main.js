// Draws the rows of the chosen run that match the filter, and redraws the page when the run, the
// filter or the colour scheme changes.

const runs = JSON.parse(document.getElementById("data").textContent);
for (const run of runs) run.when = Date.parse(run.date);
if (runs.every((run) => !Number.isNaN(run.when))) runs.sort((a, b) => a.when - b.when);

const runChoice = document.getElementById("run");
const filter = document.getElementById("filter");

function runSections(run, rows, matches) {
  return [
    winnerSection(run, matches), findingSection(run, matches), leaderboardSection(run, matches),
    heatSection(rows), answerSections(run, rows),
    frontSection(run, matches), flameSection(run, rows),
    curveSection(run, matches), ratioSection(rows), historySection(runs, matches),
    growthSection(run, matches), sweepSection(run, rows), latencySection(rows), sampleSection(rows),
    tableSection(rows), contextSections(run),
  ].flat();
}

function draw() {
  const run = runs[runChoice.selectedIndex];
  const words = filter.value.toLowerCase().split(/\s+/);
  const matches = (row) => {
    const text = [row.id, row.side, row.status, row.verdict, ...(row.metrics ?? []).map((of) => of.verdict)]
      .join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const rows = run.rows.filter(matches);
  document.title = `benchdock: ${run.summary}`;
  refill(document.querySelector("main"),
    opening(run), note(run.title),
    (run.revisions ?? []).map(({ label, text }) => note(`${label}: ${text}`)),
    warningFold(run),
    run.isHistory ? [curveSection(run, matches), findingSection(run, matches)] : runSections(run, rows, matches));
}

runChoice.append(...runs.map((run, i) => element("option", {}, run.title || `run ${i + 1}`)));
Object.assign(runChoice, { selectedIndex: runs.length - 1, hidden: runs.length < 2, onchange: draw });
filter.oninput = draw;
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
draw();
