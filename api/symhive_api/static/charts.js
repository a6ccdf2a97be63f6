// Charts of what this page has seen in the last two minutes.

import { h } from "./dom.js";

const SPAN_SECONDS = 120;
const RATE_SECONDS = 3;
const KINDS = ["parse", "index", "interactive", "network"];
const samples = [];

export function record({ queues, totals }) {
  const sum = (field, kind = "") =>
    queues.filter((queue) => queue.name.startsWith(kind)).reduce((total, queue) => total + queue[field], 0);
  const sample = { time: performance.now() / 1000, finished: sum("finished"), calls: totals.calls };
  const earlier = samples.findLast((each) => each.time <= sample.time - RATE_SECONDS) ?? samples[0];
  const rate = (field) =>
    earlier ? Math.max(0, sample[field] - earlier[field]) / Math.max(1, sample.time - earlier.time) : 0;
  for (const kind of KINDS) sample[kind] = sum("queued", kind) + sum("running", kind);
  samples.push({ ...sample, tasks: rate("finished"), "tool calls": rate("calls") });
  while (samples[0].time < sample.time - SPAN_SECONDS) samples.shift();
}

export const charts = () => [chart("Queue depth", KINDS), chart("Throughput a second", ["tasks", "tool calls"])];

function chart(title, names) {
  const latest = samples.at(-1);
  const top = roundUp(Math.max(1, ...samples.flatMap((sample) => names.map((name) => sample[name]))));
  const seconds = Math.max(20, latest.time - samples[0].time);
  const x = (sample) => (100 - ((latest.time - sample.time) / seconds) * 100).toFixed(2);
  const series = names.map((name, index) => {
    const line = samples.map((sample) => `${x(sample)},${(100 - (sample[name] / top) * 100).toFixed(1)}`);
    return [
      h(`path.area.colour-${index}`, { d: `M${x(samples[0])},100 ${line.join(" ")} V100z` }),
      h(`path.line.colour-${index}`, { d: `M${line.join(" ")}` }),
    ];
  });
  const legend = names.map((name, index) =>
    h(`span.swatch.colour-${index}`, name, h("b", String(Math.round(latest[name] * 10) / 10))),
  );
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true };
  return h(
    "figure.card",
    h("figcaption.heading", h("h2", title), h("span.muted", `last ${Math.round(seconds)} s`)),
    h(
      "div.plot",
      h("div.scale", h("span", String(top)), h("span", "0")),
      h("svg", frame, h("path.grid", { d: "M0,0H100 M0,50H100 M0,100H100" }), series.reverse()),
    ),
    h("div.legend", legend),
  );
}

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].map((step) => step * power).find((bound) => bound >= value);
}
