// Records what the calls that node_rewrite.cjs rewrote are about to run. Every process of a test run loads it first.
const { writeFileSync } = require("node:fs");
const { threadId } = require("node:worker_threads");

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const { toString } = Function.prototype;
const output = `${process.env.TRACES}/${process.pid}-${threadId}.json`;
const marks = new WeakMap();
const seen = new Map(); // by site, and then by the callee's mark: the marks of what that overrides

// A function's place as JSON, "[]" if it has no name, or "" if it is not the project's.
function markOf(callee) {
  if (!marks.has(callee)) {
    const isBound = String(getOwnPropertyDescriptor(callee, "name")?.value).startsWith("bound "); // to what is not known
    marks.set(callee, isBound ? "[]" : (/\/\*@(\[[^*]*\])\*\/[})]$/.exec(toString.call(callee))?.[1] ?? ""));
  }
  return marks.get(callee);
}

function record(site, [callee, ...hidden]) {
  if (typeof callee !== "function") return;
  if (!seen.has(site)) seen.set(site, new Map());
  seen.get(site).set(markOf(callee), hidden.filter((each) => typeof each === "function").map(markOf));
}

globalThis.__traced = {
  value: (site, callee) => (record(site, [callee]), callee),
  after: (site, callee, result) => (record(site, [callee]), result),
  member(site, name, receiver) {
    const found = []; // read from descriptors, so that no getter runs twice
    for (let each = receiver; each !== null && each !== undefined; each = getPrototypeOf(each)) {
      const member = getOwnPropertyDescriptor(each, name);
      if (member) found.push(member.value);
    }
    record(site, found);
    return receiver;
  },
};

process.on("exit", () => {
  const traced = { targets: [], outside: [] };
  for (const [site, callees] of seen) {
    const call = JSON.parse(site);
    for (const [mark, hidden] of callees) {
      const [path, line, name] = JSON.parse(mark || "[]");
      const overrides = hidden.map((each) => JSON.parse(each || "[]").slice(0, 2)).filter((each) => each.length);
      if (!mark) traced.outside.push(call);
      else if (name === call[2]) traced.targets.push({ path, line, name, callers: [call.slice(0, 2)], overrides, classes: [] });
    }
  }
  writeFileSync(output, JSON.stringify(traced));
});
