// Follows the user's source. Calls its function on the JSON list in twincheck.case, and writes the
// value to twincheck.answer. The function's name takes the place of FUNCTION.
(typeof require === "function" ? Promise.resolve(require("fs")) : import("node:fs")).then((files) => {
  const owner = typeof Solution === "function" && (Solution.FUNCTION ? Solution : new Solution());
  const called = owner && owner.FUNCTION ? owner.FUNCTION.bind(owner) : typeof FUNCTION === "function" && FUNCTION;
  if (!called) throw "the call does not fit: there is no function FUNCTION";
  const json = (value) => {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null) return String(value ?? null);
    return `[${Array.from(Symbol.iterator in value ? value : Object.entries(value), json)}]`;
  };
  files.writeFileSync("twincheck.answer", json(called(...JSON.parse(files.readFileSync("twincheck.case", "utf8")))));
});
