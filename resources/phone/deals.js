// The Deals tab: this seat's deals, offers to answer, and a menu of offers to make.

import { byId, make, swatch } from "./common.js";

let shown = "";

/** `act(action, fields)` sends one to the host. What has been picked stays while the menu does. */
export function showDeals(deals, act) {
  const json = JSON.stringify(deals);
  if (json === shown) return;
  shown = json;
  byId("deal-rows").replaceChildren(...deals.rows.map((row, number) => dealElement(row, number, deals.refusals, act)));
  byId("deal-hint").textContent = deals.hint;
  byId("offering").hidden = !deals.menu.length;
  const [power, terms] = [byId("deal-power"), byId("deal-terms")];
  const picked = power.value;
  power.replaceChildren(...deals.menu.map(({ id, name }) => new Option(name, id, false, id === picked)));
  power.onchange = () => terms.replaceChildren(...termElements(deals.menu[power.selectedIndex]?.entries ?? []));
  power.onchange();
  byId("offering").onsubmit = (event) => {
    event.preventDefault();
    act("offer", { path: [power.selectedIndex, Number(terms.value)] });
  };
}

function termElements(entries) {
  const elements = [];
  entries.forEach(([group, label], number) => {
    const option = new Option(group ? `${group} ${label}` : label, number);
    if (!group) return elements.push(option);
    if (elements.at(-1)?.label !== group) elements.push(make("optgroup", { label: group }));
    elements.at(-1).append(option);
  });
  return elements;
}

function dealElement(row, number, refusals, act) {
  const answer = (text) => act("answer", { path: [number], text });
  const refuse = make(
    "select",
    { ariaLabel: "Refuse", onchange: ({ target }) => target.value && answer(target.value) },
    new Option("Refuse…", ""),
    ...refusals.map((reason) => new Option(reason)),
  );
  return make(
    "div",
    { className: "deal" },
    make("h2", {}, swatch(row.colour), row.heading),
    make("p", {}, row.text),
    row.note && make("small", {}, row.note),
    row.warning && make("p", { className: "problem" }, row.warning),
    row.answerable && make("div", {}, make("button", { onclick: () => answer("") }, "Accept"), refuse),
  );
}
