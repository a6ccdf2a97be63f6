// The parts that screens are made of.

import { count } from "./format.js";
import { html, useId, useLayoutEffect, useRef, useState } from "./html.js";
import { currentRoute, link, numberIn } from "./router.js";
import { useAction } from "./session.js";

export const Badge = ({ state, children }) => html`<span class="badge ${state}">${children ?? state}</span>`;
export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;
export const Loading = ({ children }) =>
  html`<p class="empty loading" aria-live="polite">${children ?? "Loading…"}</p>`;

/** A part of a screen. `aside` stands beside the title. */
export function Card({ title, aside, children, ...attributes }) {
  const id = useId();
  return html`
    <section class="card" aria-labelledby=${id} ...${attributes}>
      <div class="heading"><h2 id=${id}>${title}</h2>${aside}</div>
      ${children}
    </section>`;
}

/** Shows what `useAnswer` gave: that it is loading, its failure, or `children(data)` with the server's doubts. */
export function Answer({ of: { data, error, isLoading, reload }, loading, children }) {
  if (isLoading) return html`<${Loading}>${loading}<//>`;
  if (error) return html`<p class="empty error">${error.message} <button onClick=${reload}>Try again</button></p>`;
  return [children(data), data?.notes?.map((note) => html`<p class="note">${note}</p>`)];
}

/**
 * `columns` maps each title to a function from a row to its cell. A title that ends in `#` is set to the right.
 * On a phone each row becomes a block, with the titles beside the cells.
 */
export function Table({ rows, idOf, columns, empty }) {
  if (!rows.length) return html`<${Empty}>${empty}<//>`;
  const all = Object.entries(columns).map(([title, cell]) => ({
    title: title.replace(/#$/, ""),
    kind: title.endsWith("#") ? "number" : null,
    cell,
  }));
  const cells = (row) =>
    all.map(({ title, kind, cell }) => html`<td class=${kind} data-title=${title}>${cell(row)}</td>`);
  return html`
    <table>
      <thead><tr>${all.map(({ title, kind }) => html`<th class=${kind}>${title}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr key=${idOf(row)}>${cells(row)}</tr>`)}</tbody>
    </table>`;
}

/** A table of the list `field` in what `useAnswer` gave. */
export const AnswerTable = ({ of, field, ...table }) =>
  html`<${Answer} of=${of}>${(data) => html`<${Table} rows=${data[field]} ...${table} />`}<//>`;

/** A button that runs `does(api)`, after a yes to `asks` if given. `of` completes its label for a screen reader. */
export function Action({ label, of, does, asks, kind = "quiet" }) {
  const [run, isBusy] = useAction(does);
  return html`
    <button type="button" class=${kind} aria-label=${of && `${label} ${of}`} aria-busy=${isBusy}
      onClick=${() => isBusy || (asks && !confirm(asks)) || run()}>${label}</button>`;
}

/** Runs `does(api, fields, { form, submitter })` when it is sent, and ignores further sending meanwhile. */
export function Form({ does, children, ...attributes }) {
  const [run, isBusy] = useAction(does);
  function send(event) {
    event.preventDefault();
    const { target: form, submitter } = event;
    run(Object.fromEntries(new FormData(form)), { form, submitter });
  }
  return html`<form onSubmit=${send} aria-busy=${isBusy} ...${attributes}>${children}</form>`;
}

/** An input that starts with what the URL `shows`, and follows when that changes, as after Back. */
export function Field({ shows = "", ...attributes }) {
  const input = useRef(null);
  useLayoutEffect(() => {
    if (attributes.type === "checkbox") input.current.checked = Boolean(shows);
    else if (input.current.value !== shows) input.current.value = shows;
  }, [shows]);
  return html`<input ref=${input} ...${attributes} />`;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }) {
  const [dialog, id] = [useRef(null), useId()];
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-labelledby=${id} onClose=${onClose}>
      <form method="dialog" class="heading"><h2 id=${id}>${title}</h2><button>Close</button></form>
      <div class="dialog-body" tabindex="0">${children}</div>
    </dialog>`;
}

/** A button that opens a dialog. */
export function Details({ label, of, title, children }) {
  const [isOpen, setOpen] = useState(false);
  return html`
    <button class="quiet" aria-label=${of && `${label} ${of}`} onClick=${() => setOpen(true)}>${label}</button>
    ${isOpen && html`<${Dialog} title=${title} onClose=${() => setOpen(false)}>${children}<//>`}`;
}

export function Copyable({ text }) {
  const shown = useRef(null);
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    getSelection().selectAllChildren(shown.current);
    // A page that came over plain HTTP has no `navigator.clipboard`.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else document.execCommand("copy");
    setCopied(true);
  }
  return html`
    <div class="copyable">
      <pre ref=${shown}>${text}</pre>
      <button onClick=${copy} aria-live="polite">${isCopied ? "Copied" : "Copy"}</button>
    </div>`;
}

/** `tabs` maps each name to its title, and `linkTo(name)` gives its URL. */
export function Tabs({ label, tabs, current, linkTo }) {
  const tab = ([name, title]) => html`<a href=${linkTo(name)} aria-current=${name === current || null}>${title}</a>`;
  return html`<nav class="tabs" aria-label=${label}>${Object.entries(tabs).map(tab)}</nav>`;
}

/** Links to the other pages of a list of `total` rows. The URL holds the offset, in the parameter `param`. */
export function Pages({ size, total, param = "offset" }) {
  const { name, params } = currentRoute();
  const offset = numberIn(params[param]);
  const linkTo = (other) => link(name, { ...params, [param]: other });
  if (!offset && total <= size) return null;
  return html`
    <div class="heading pages">
      <span class="muted">${count(offset + 1)} to ${count(Math.min(offset + size, total))} of ${count(total)}</span>
      <span class="actions">
        ${offset > 0 && html`<a href=${linkTo(Math.max(0, offset - size))}>Previous</a>`}
        ${offset + size < total && html`<a href=${linkTo(offset + size)}>Next</a>`}
      </span>
    </div>`;
}

/** A list of `item(row)`, each an `li`. */
export const Rows = ({ rows, item, empty }) =>
  rows.length ? html`<ul class="rows">${rows.map(item)}</ul>` : empty && html`<${Empty}>${empty}<//>`;
