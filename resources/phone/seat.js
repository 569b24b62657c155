// A seat's page. It shows what the host sends, and keeps nothing that a reload would lose.

import { setClock } from "./clock.js";
import { Refusal, ask, byId, make, notify, pause } from "./common.js";
import { showDeals } from "./deals.js";
import { MapView } from "./map.js";
import { Ordering } from "./ordering.js";
import { rowElement, showPanels } from "./panels.js";

let seat = {};
let table = {};
let tab = "orders";
let ahead = false; // Whether the next phase's orders are shown, where two phases are sent together.
let results = null; // The resolved phase on show: its number among those played, and what happened.
let gestures = Promise.resolve();
let poll = new AbortController();

const map = new MapView((province, point) => queue(() => ordering.tap(province, point)));
const ordering = new Ordering(map, send, queue);
const sheet = () => seat.sheets[Number(ahead)];

/** A quick second tap waits for the answer to the first. */
function queue(gesture) {
  gestures = gestures.then(gesture).catch((error) => {
    if (!(error instanceof Refusal || error instanceof TypeError || error instanceof DOMException)) throw error;
    notify(error instanceof Refusal ? error.message : "The host did not answer, so that may not have been taken.");
    show();
  });
  gestures.catch((error) => console.error(error, (gestures = Promise.resolve())));
}

async function send(action, fields) {
  const answer = await ask(action, { phase: seat.phase, version: seat.version, ahead, ...fields });
  if (answer.seat) await takeSeat(answer.seat);
  return answer;
}

async function takeSeat(part) {
  if (part.version === seat.version) return;
  const seen = seat.played?.length;
  if (part.phase !== seat.phase) ahead = false;
  if (part.verdict && !seat.verdict) tab = "orders";
  seat = part;
  if (!seat.paused) {
    ahead &&= seat.sheets.length > 1;
    if (seat.played.length > seen) return openResults(seen);
    if (tab === "results" && !(results.number < seat.played.length)) tab = "orders";
  }
  show();
}

async function openResults(number) {
  results = { number, ...(await ask(`results/${seat.played[number].id}`)) };
  openTab("results");
}

function openTab(name) {
  tab = name;
  show();
  document.querySelector("main").scrollTop = 0;
}

function show() {
  if (!seat.version) return;
  if (tab === "deals" && !seat.paused && !seat.deals) tab = "orders";
  const waiting = seat.deals?.waiting;
  Object.assign(document.querySelector("[data-tab=deals]"), { hidden: !seat.deals, textContent: waiting ? `Deals (${waiting})` : "Deals" });
  document.querySelector("nav").hidden = Boolean(seat.paused);
  for (const button of document.querySelectorAll("nav button")) {
    button.ariaCurrent = button.dataset.tab === tab;
    byId(button.dataset.tab).hidden = seat.paused || button.dataset.tab !== tab;
  }
  showButton();
  if (seat.paused) return ordering.start(null, "The game master has paused the game.");
  document.title = `${seat.name} · Marchland`;
  byId("swatch").style.background = seat.colour;
  byId("power").textContent = seat.player ? `${seat.name} (${seat.player})` : seat.name;
  const shown = tab === "results" ? results : sheet();
  byId("phase").textContent = tab === "results" ? `Results of ${shown.title}` : shown.title;
  map.show(shown.picture, sheet().homeland).catch(() => notify("The map could not be fetched."));
  ordering.lightStarts = sheet().light_starts;
  ordering.start(tab === "orders" ? sheet().choices : null, tab === "orders" ? whyIdle() : "");
  ({ orders: showOrders, deals: () => showDeals(seat.deals, deal), results: showResults, table: showTable })[tab]();
  document.querySelector("[data-tab=results]").disabled = !seat.played.length;
}

function deal(action, fields) {
  const { version } = seat; // That of the list which was tapped.
  queue(async () => notify((await send(action, { ...fields, version })).news ?? ""));
}

function whyIdle() {
  if (seat.verdict) return `${seat.verdict}.`;
  return seat.acting ? "Time is up. The orders that you gave stand." : "You have nothing to order in this phase.";
}

function showOrders() {
  const actions = (row) => ({
    open: () => row.at && (map.reveal(row.at), queue(() => ordering.begin(row.at))),
    remove: seat.may_order && row.order && (() => queue(() => send("remove", { text: row.order }))),
  });
  byId("rows").replaceChildren(...sheet().rows.map((row) => rowElement(row, actions(row))));
  const panels = sheet().panels.map((panel) => (panel.columns && !seat.verdict ? { ...panel, folded: true } : panel));
  showPanels(byId("panels"), panels, (text) => queue(() => ordering.give(text)));
  byId("typing").hidden = !seat.may_order;
}

function showResults() {
  const step = (by, sign, ariaLabel) => {
    const [number, onclick] = [results.number + by, () => queue(() => openResults(number))];
    return make("button", { ariaLabel, onclick, disabled: !seat.played[number] }, sign);
  };
  const panels = make("div", {});
  showPanels(panels, results.panels);
  byId("results").replaceChildren(
    make("div", { className: "row" }, step(-1, "‹", "Earlier"), make("h2", {}, results.title), step(1, "›", "Later")),
    ...results.rows.map((row) => rowElement(row, { open: () => row.at && map.reveal(row.at) })),
    panels,
  );
}

function showTable() {
  const row = ({ name, player, colour, centres, state }) => ({
    kind: "seat",
    colour,
    text: player ? `${name} (${player})` : name,
    note: centres === null ? "" : `${centres} ${centres === 1 ? "centre" : "centres"}`,
    tag: state,
    status: state.replace(" ", "-"),
  });
  byId("seats").replaceChildren(...(table.seats ?? []).map((each) => rowElement(row(each))));
  const lines = [table.deadline && `Deadline: ${table.deadline}`, ...(table.log ?? [])].filter(Boolean);
  byId("log").replaceChildren(...lines.map((line) => make("p", { className: "quiet" }, line)));
  byId("voting").hidden = !seat.may_vote;
  byId("vote").checked = seat.votes;
  if (document.activeElement !== byId("player")) byId("player").value = seat.player;
}

/** The big button's text, and what it does. */
function next() {
  const others = table.waiting ?? [];
  const waiting = others.length ? `Waiting for ${others.length > 2 ? `${others.length} powers` : others.join(" and ")}` : "All orders are in";
  if (seat.paused) return ["Paused"];
  if (tab === "results" && seat.played[results.number + 1]) {
    return [`On to ${seat.played[results.number + 1].title}`, () => openResults(results.number + 1)];
  }
  if (tab === "results") return [seat.verdict ? "On to the standings" : `On to ${sheet().title}`, () => openTab("orders")];
  if (!seat.may_order) return [seat.verdict ? "The game is over" : waiting];
  if (seat.ready) return [waiting];
  if (seat.sheets.length > 1 && !ahead) return [`On to ${seat.sheets[1].title}`, () => writeAhead(true)];
  return [sheet().missing ? `I am ready (${sheet().missing.toLowerCase()})` : "I am ready", () => send("ready", { yes: true })];
}

function showButton() {
  const [text, run] = next();
  // What is typed and not yet added is given first, or keeps the button from going on.
  const onclick = () => queue(async () => (await addTyped()) && run());
  Object.assign(byId("go"), { textContent: text, disabled: !run, onclick });
  const back = seat.ready && !ahead ? ["Not ready", () => send("ready", { yes: false })] : ["Back", () => writeAhead(false)];
  const hidden = tab === "results" || !seat.may_order || !(ahead || seat.ready);
  Object.assign(byId("back"), { textContent: back[0], hidden, onclick: () => queue(back[1]) });
}

function writeAhead(on) {
  ahead = on;
  openTab("orders");
}

async function addTyped() {
  const field = byId("typed");
  if (tab === "results" || !field.value.trim()) return true;
  const taken = await ordering.give(field.value);
  if (taken) field.value = "";
  return taken;
}

/** Ask for news for ever. A phone that wakes, or a host that is started again, is caught up with. */
async function listen() {
  for (let lost = false; ; ) {
    poll = new AbortController();
    const giveUp = setTimeout(() => poll.abort(), 30000);
    try {
      const known = seat.version;
      const news = await ask(lost ? "view" : `view?seat=${known}&table=${table.version}`, null, poll.signal);
      table = news.table ?? table;
      setClock(news.seconds, table.clock?.[1]);
      if (lost) notify("");
      queue(async () => {
        // The answer to a tap may have overtaken this one.
        if (news.seat && seat.version === known) await takeSeat(news.seat);
        if (seat.paused || !seat.version) return;
        showButton();
        if (tab === "table") showTable();
        if (lost) show();
      });
      await gestures;
      lost = false;
    } catch (error) {
      lost = true;
      if (error.name !== "AbortError") {
        notify(error instanceof Refusal ? error.message : "The host does not answer. Trying again…", true);
        await pause(error.status === 404 ? 5000 : 1000);
      }
    }
    clearTimeout(giveUp);
  }
}

for (const button of document.querySelectorAll("nav button")) {
  const name = button.dataset.tab;
  button.onclick = () => queue(() => (name === "results" ? openResults(seat.played.length - 1) : openTab(name)));
}
byId("typing").onsubmit = (event) => (event.preventDefault(), queue(addTyped));
byId("vote").onchange = ({ target: { checked } }) => queue(() => send("vote", { yes: checked }));
byId("player").onchange = ({ target: { value } }) => queue(() => send("name", { text: value }));
document.onvisibilitychange = () => document.hidden || poll.abort();
localStorage.setItem("seat", location.pathname);
listen();
