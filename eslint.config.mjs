// The report's scripts are joined into one, so each names in a comment what it takes from the others.

const browser = ["Chart", "document", "getComputedStyle", "matchMedia"];
const olderThanThisCheck =
  "answer,charts,elements,flames,fronts,intervals,latency,leaderboard,main,runs,sweeps,table";

const checks = [
  "array-callback-return", "default-case-last", "eqeqeq", "for-direction", "no-cond-assign",
  "no-const-assign", "no-constant-binary-expression", "no-constant-condition", "no-dupe-else-if",
  "no-dupe-keys", "no-duplicate-case", "no-empty", "no-eval", "no-fallthrough", "no-implied-eval",
  "no-redeclare", "no-self-assign", "no-self-compare", "no-shadow", "no-undef", "no-unreachable",
  "no-unsafe-optional-chaining", "no-unused-expressions", "no-unused-vars", "no-useless-escape",
  "no-var", "prefer-const", "use-isnan", "valid-typeof",
];

export default [
  { ignores: [`host/report/page/{${olderThanThisCheck}}.js`] },
  {
    rules: {
      ...Object.fromEntries(checks.map((name) => [name, "error"])),
      // Names and messages come from plugins, and must never be parsed as markup.
      "no-restricted-properties": ["error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
  {
    files: ["host/report/page/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(browser.map((name) => [name, "readonly"])),
    },
  },
];
