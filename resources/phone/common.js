// What both pages use. Text from the game only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export function swatch(colour) {
  const element = make("span", { className: "swatch" });
  element.style.background = colour;
  return element;
}

export class Refusal extends Error {
  constructor(status, text) {
    super(text.trim());
    this.status = status;
  }
}

/** GET, or with a body POST, a path under this page's own address. */
export async function ask(path, body, signal = AbortSignal.timeout(30000)) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`${location.pathname}/${path}`, { ...options, signal });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response.json();
}

let noticeTimer;

/** Show a message for a while, or with `stays` until the next. No text takes it away. */
export function notify(text, stays = false) {
  clearTimeout(noticeTimer);
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
  if (text && !stays) noticeTimer = setTimeout(() => notify(""), 5000);
}
