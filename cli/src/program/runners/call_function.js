// Follows the user's source. Calls its function on the JSON list in twincheck.case, and writes the
// value to twincheck.answer, as value.rs describes. The words in capitals are filled in by javascript.rs.
(async (find) => {
  // The user's source may have taken any of these names.
  const { Array, BigInt, JSON, Map, Number, Object, Set, String, Symbol } = globalThis;
  const files = await (typeof require === "function" ? require("fs") : import("node:fs"));
  const refuse = (why) => (console.error(why), process.exit(1));

  // LeetCode loads these itself. crash.rs knows their names too, for when one is not installed.
  const libraries = {
    _: ["lodash"],
    PriorityQueue: ["@datastructures-js/priority-queue", "PriorityQueue"],
    MinPriorityQueue: ["@datastructures-js/priority-queue", "MinPriorityQueue"],
    MaxPriorityQueue: ["@datastructures-js/priority-queue", "MaxPriorityQueue"],
    Queue: ["@datastructures-js/queue", "Queue"],
    Deque: ["@datastructures-js/deque", "Deque"],
  };
  for (const [name, [library, member]] of Object.entries(libraries)) {
    if (name in globalThis) continue;
    try {
      // A warm runner cannot tell, and hands over to a cold run if the name is used.
      require.resolve?.(library);
    } catch {
      continue;
    }
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true })[name];
    Object.defineProperty(globalThis, name, { get: () => set(member ? require(library)[member] : require(library)), set, configurable: true });
  }

  const called = find();
  if (!called) refuse("the call does not fit: there is no function FUNCTION");

  const text = files.readFileSync("twincheck.case", "utf8");
  for (const [token] of /\d{16}/.test(text) ? text.matchAll(/"(?:\\.|[^"\\])*"|[\d.]+/g) : []) {
    if (/^\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      refuse(`the call does not fit: ${token} is 2^53 or more, where JavaScript's numbers are rounded`);
    }
  }
  const spelt = (value, depth) => (depth && value[Symbol.iterator] ? Array.from(value, (item) => spelt(item, depth - 1)) : value);
  const given = JSON.parse(text).map((value, at) => spelt(value, DEPTHS[at]));

  const json = (value) => {
    if (typeof value === "string") return JSON.stringify(value);
    if (Number.isInteger(value) && !Number.isSafeInteger(value)) return String(BigInt(value));
    if (typeof value === "function" || typeof value?.then === "function") refuse("the value cannot be compared: it holds a function or a promise");
    if (typeof value !== "object" || value === null) return String(value ?? null);
    if (typeof value.toJSON === "function") return json(value.toJSON());
    const pairs = (entries) => `{${Array.from(entries, ([key, item]) => `${json(key)}:${json(item)}`)}}`;
    if (value instanceof Map) return pairs(value);
    if (value instanceof Set && value.size > 0) return `{${Array.from(value, json)}}`;
    return Symbol.iterator in value ? `[${Array.from(value, json)}]` : pairs(Object.entries(value));
  };
  // This stands if Node runs out of work while the promise is still open.
  process.exitCode = 1;
  const complain = () => console.error("the function's promise was never settled");
  process.on("exit", complain);
  let answer;
  try {
    answer = await called(...given);
  } finally {
    process.off("exit", complain);
  }
  files.writeFileSync("twincheck.answer", json(answer));
  process.exitCode = 0;
})(() => {
  // No name of ours is in scope here, so none can hide the function.
  const twincheckOwner = typeof Solution === "function" && (Solution.FUNCTION ? Solution : new Solution());
  if (twincheckOwner && twincheckOwner.FUNCTION) return twincheckOwner.FUNCTION.bind(twincheckOwner);
  return typeof FUNCTION === "function" && FUNCTION;
});
