// Builds the top of the page: the gate's outcome with what explains it, and the folded warnings.

/* global element, note, paged */
/* exported opening, warningFold */

const gateClasses = { passed: "good", failed: "bad", undecided: "bad" };

function sentences(items) {
  return items.length > 0 && paged(items, 5, (page) =>
    element("ul", {}, page.map((item) => element("li", {}, item))));
}

/** Without a gate, the closing line is the heading. */
function opening({ gate, summary }) {
  if (!gate) return element("h1", {}, summary);
  return element("header", { id: "gate" },
    element("h1", { className: gateClasses[gate.outcome] }, gate.line),
    element("p", {}, summary),
    gate.remarks.map((remark) => element("p", { className: "warning" }, remark)),
    sentences(gate.reasons),
    gate.trailers.length > 0 && [note(`${gate.trailersTitle}:`), element("pre", {}, gate.trailers.join("\n"))]);
}

function warningFold({ warnings }) {
  return warnings.length > 0 && element("details", { id: "warnings" },
    element("summary", {}, `Warnings (${warnings.length})`),
    warnings.map((warning) => element("p", { className: "warning" }, warning)));
}
