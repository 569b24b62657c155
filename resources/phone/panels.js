// The lists, texts, tables and forms under the map.

import { make, swatch } from "./common.js";

export function rowElement(row, { open, remove } = {}) {
  const heading = row.kind === "seat";
  const text = make("div", { onclick: open }, row.text, row.note && make("small", {}, row.note));
  return make(
    "div",
    { className: `row ${heading ? "seat-heading" : row.kind} ${row.status}` },
    heading && swatch(row.colour),
    text,
    make("span", { className: "tag" }, row.tag),
    remove && make("button", { ariaLabel: `Remove ${row.text}`, onclick: remove }, "×"),
  );
}

/** Panels that have not changed are kept, with whatever is being typed in them. */
export function showPanels(holder, panels, give) {
  const old = [...holder.children];
  const elements = panels.map((panel) => {
    const json = JSON.stringify(panel);
    const before = old.find((element) => element.panel.title === panel.title);
    if (before && JSON.stringify(before.panel) === json) return before;
    const made = panelElement(panel, give);
    return Object.assign(made, { panel, open: before ? before.open : !panel.folded });
  });
  if (elements.length === old.length && elements.every((element, n) => element === old[n])) return;
  const typing = holder.contains(document.activeElement) && document.activeElement;
  holder.replaceChildren(...elements);
  const again = typing?.name && [...holder.querySelectorAll("[name]")].find((field) => field.name === typing.name);
  if (again) Object.assign(again, { value: typing.value }).focus();
}

function panelElement(panel, give) {
  const body = panel.fields ? form(panel, give) : panel.columns ? table(panel) : make("p", {}, panel.text);
  return make("details", {}, make("summary", {}, panel.title), body);
}

function table({ columns, rows }) {
  const line = (cells, tag) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const lines = [line(columns, "th"), ...rows.map((cells) => line(cells, "td"))];
  return make("div", { className: "wide" }, make("table", {}, ...lines));
}

function form(panel, give) {
  const editors = new Map(panel.fields.map((field) => [field.key, editor(field, `${panel.title}/${field.key}`)]));
  const element = make(
    "form",
    {},
    ...panel.fields.map((field) =>
      make("label", { className: "field" }, make("span", {}, field.label), editors.get(field.key)),
    ),
    ...panel.figures.map((figure) => make("p", { className: "figure" }, ...figure.map((text) => make("span", {}, text)))),
    make("p", { className: "quiet" }, panel.note),
    make("p", { className: "problem" }, panel.warning),
    panel.button && make("button", {}, panel.button),
  );
  element.onsubmit = (event) => {
    event.preventDefault();
    const value = (whole, key) => editors.get(key)?.value.trim().replace(/\s+/g, " ") ?? whole;
    if (element.reportValidity()) give(panel.template.replace(/\{([^{}]+)\}/g, value));
  };
  if (!panel.button) element.onchange = element.onsubmit;
  return element;
}

function editor({ value, bounds, options, lines, hint }, name) {
  if (options.length) {
    return make("select", { name }, ...options.map((text) => new Option(text, text, false, text === String(value))));
  }
  if (typeof value === "number") {
    const [min, max] = bounds ?? ["", ""];
    const onfocus = (event) => event.target.select();
    return make("input", { name, type: "number", inputMode: "numeric", required: true, min, max, value, onfocus });
  }
  return make(lines > 1 ? "textarea" : "input", { name, value, placeholder: hint });
}
