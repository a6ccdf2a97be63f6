// Runs the official MCP conformance scenarios that need no fixture tools against a running symhive.
//
//   npm install --prefix DIR @modelcontextprotocol/conformance@0.2.0-alpha.12    (needs Node 22)
//   PATH=DIR/node_modules/.bin:$PATH SYMHIVE_KEY=... node scripts/conformance.mjs [PORT]
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";

const SCENARIOS = [
  "server-initialize", "ping", "tools-list", "resources-list", "prompts-list",
  "dns-rebinding-protection", "caching", "http-header-validation", "sep-2164-resource-not-found",
];
const port = process.argv[2] ?? 9120;

// The suite cannot send a key, so it talks to a relay that adds one and changes nothing else.
const relay = http.createServer((request, response) => {
  const headers = [...request.rawHeaders, "Authorization", `Bearer ${process.env.SYMHIVE_KEY}`];
  const options = { host: "127.0.0.1", port, path: request.url, method: request.method, headers };
  const onward = http.request(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
  request.pipe(onward.on("error", () => response.destroy()));
});
await once(relay.listen(0, "127.0.0.1"), "listening");

const url = `http://127.0.0.1:${relay.address().port}/mcp?toolsets=all`;
const failed = [];
for (const scenario of SCENARIOS) {
  const run = spawn("conformance", ["server", "--url", url, "--scenario", scenario], { stdio: "inherit" });
  const [status] = await once(run, "exit");
  if (status) failed.push(scenario);
}
console.log(failed.length ? `Failed: ${failed.join(", ")}` : `All ${SCENARIOS.length} scenarios passed.`);
process.exit(failed.length ? 1 : 0);
