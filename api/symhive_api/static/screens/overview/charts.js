// Charts of what this page has seen in the last two minutes.

import { html } from "../../lib/html.js";
import { QUEUES } from "./workers.js";

const RATE_SECONDS = 3;

export function Charts({ history }) {
  const samples = withRates(history.map(measured));
  return html`
    <div class="charts">
      <${Chart} title="Queue depth" names=${QUEUES} samples=${samples} />
      <${Chart} title="Throughput a second" names=${["tasks", "tool calls"]} samples=${samples} />
    </div>`;
}

function measured({ time, queues, totals }) {
  const sum = (field, kind = "") =>
    queues.filter((queue) => queue.name.startsWith(kind)).reduce((total, queue) => total + queue[field], 0);
  const depths = QUEUES.map((kind) => [kind, sum("queued", kind) + sum("running", kind)]);
  return { time: time / 1000, finished: sum("finished"), calls: totals.calls, ...Object.fromEntries(depths) };
}

function withRates(samples) {
  return samples.map((sample) => {
    const earlier = samples.findLast((each) => each.time <= sample.time - RATE_SECONDS) ?? samples[0];
    const rate = (field) => Math.max(0, sample[field] - earlier[field]) / Math.max(1, sample.time - earlier.time);
    return { ...sample, tasks: rate("finished"), "tool calls": rate("calls") };
  });
}

function Chart({ title, names, samples }) {
  const latest = samples.at(-1);
  const top = roundUp(Math.max(1, ...samples.flatMap((sample) => names.map((name) => sample[name]))));
  const seconds = Math.max(20, latest.time - samples[0].time);
  const x = (sample) => (100 - ((latest.time - sample.time) / seconds) * 100).toFixed(2);
  const series = names.map((name, index) => {
    const line = samples.map((sample) => `${x(sample)},${(100 - (sample[name] / top) * 100).toFixed(1)}`).join(" ");
    return html`
      <path class="area colour-${index}" d="M${x(samples[0])},100 ${line} V100z" />
      <path class="line colour-${index}" d="M${line}" />`;
  });
  const swatch = (name, index) =>
    html`<span class="swatch colour-${index}">${name}<b>${Math.round(latest[name] * 10) / 10}</b></span>`;
  return html`
    <figure class="card">
      <figcaption class="heading"><h2>${title}</h2><span class="muted">last ${Math.round(seconds)} s</span></figcaption>
      <div class="plot">
        <div class="scale"><span>${top}</span><span>0</span></div>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d="M0,0H100 M0,50H100 M0,100H100" />
          ${series.reverse()}
        </svg>
      </div>
      <div class="legend">${names.map(swatch)}</div>
    </figure>`;
}

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].map((step) => step * power).find((bound) => bound >= value);
}
