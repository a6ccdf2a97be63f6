// Pages are built from nodes and never from markup, so whatever a repository holds stays text.

const SVG_TAGS = new Set(["svg", "path", "rect"]);

export const $ = (selector) => document.querySelector(selector);

/** `h("td.number", {title}, ...children)`. The attributes are optional, and false or empty children vanish. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Shows `children` in `parent`. Nodes that remain are kept, and so are focus, selection and half a click. */
export function render(parent, ...children) {
  patchChildren(parent, h("div", children));
}

function patchChildren(parent, wanted) {
  const pairs = identified(wanted);
  const existing = identified(parent);
  for (const [identity, node] of existing) if (!pairs.has(identity)) node.remove();
  const focused = document.activeElement;
  [...pairs].forEach(([identity, fresh], index) => {
    const node = existing.get(identity) ?? fresh;
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index]);
    if (node !== fresh) patch(node, fresh);
  });
  if (document.activeElement !== focused) focused.focus({ preventScroll: true });
}

function identified(parent) {
  const identity = (node, index) => `${node.nodeName} ${node.dataset?.action} ${node.dataset?.id ?? index}`;
  return new Map([...parent.childNodes].map((node, index) => [identity(node, index), node]));
}

function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType === Node.TEXT_NODE) return void (node.data = fresh.data);
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
  patchChildren(node, fresh);
}

/** `columns` maps each title to a function from a row to its cell. A title that ends in `#` is of numbers. */
export function table(rows, idOf, columns, whenEmpty) {
  if (!rows.length) return h("p.empty", whenEmpty);
  const cells = (tag, content) =>
    Object.entries(columns).map(([title, cell]) =>
      h(title.endsWith("#") ? `${tag}.number` : tag, content(title.replace("#", ""), cell)),
    );
  return h(
    "table",
    h("thead", h("tr", cells("th", (title) => title))),
    h("tbody", rows.map((row) => h("tr", { "data-id": idOf(row) }, cells("td", (_, cell) => cell(row))))),
  );
}

/** Runs `actions[action]` of app.js with `data`. `subject` completes the label for a screen reader. */
export function button(label, action, subject, data) {
  const attributes = Object.entries({ action, ...data }).map(([name, value]) => [`data-${name}`, value]);
  return h("button.quiet", { ...Object.fromEntries(attributes), "aria-label": `${label} ${subject}` }, label);
}
