// A player picks a power, and waits for the host to admit them.

import { Refusal, ask, byId, make, notify, pause, swatch } from "./common.js";

const tell = (error) => notify(error instanceof Refusal ? error.message : "The host does not answer.", true);

async function offerSeats() {
  const game = await ask("seats");
  byId("title").textContent = game.title;
  byId("powers").replaceChildren(
    ...game.seats.map((seat) =>
      make(
        "button",
        { onclick: () => askFor(seat).catch(tell) },
        swatch(seat.colour),
        seat.name,
        make("span", { className: "quiet" }, seat.player),
      ),
    ),
  );
}

async function offerOldSeat() {
  const link = localStorage.getItem("seat");
  const response = link && (await fetch(`${link}/view`));
  if (!response?.ok) return;
  const { seat } = await response.json();
  const back = make("button", { className: "primary", onclick: () => location.replace(link) });
  back.textContent = seat.name ? `Go back to ${seat.name}` : "Go back to your seat";
  byId("returning").replaceChildren(back);
}

async function askFor(seat) {
  const { request } = await ask("requests", { seat: seat.id, player: byId("player").value });
  sessionStorage.setItem(location.pathname, request);
  notify("");
  await waitFor(request);
}

async function waitFor(request) {
  showWaiting(true);
  for (; ; await pause(700)) {
    const answer = await ask(`requests/${request}`).catch((error) =>
      error.status === 404 ? { refused: true } : { code: byId("code").value },
    );
    if (answer.link || answer.refused) sessionStorage.removeItem(location.pathname);
    if (answer.link) return location.replace(answer.link);
    if (answer.refused) break;
    byId("code").value = answer.code;
  }
  showWaiting(false);
  notify("The host did not admit you.", true);
  await offerSeats();
}

function showWaiting(waiting) {
  byId("asking").hidden = waiting;
  byId("waiting").hidden = !waiting;
}

const earlier = sessionStorage.getItem(location.pathname);
Promise.all([offerSeats(), offerOldSeat(), earlier && waitFor(earlier)]).catch(tell);
