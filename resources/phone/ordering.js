// Taps become orders. The host says what may be picked at each step, so no rule is known here.

import { byId, make, notify } from "./common.js";
import { provinceOf } from "./map.js";

export class Ordering {
  #root = null;
  #steps = []; // Each has the option that was picked, its number, and the choices that follow.
  #idle = "";

  /** `send` posts to the host, and `queue` runs a gesture once those before it have been answered. */
  constructor(map, send, queue) {
    Object.assign(this, { map, send, queue });
  }

  /** With no choices, `idle` is said in place of a prompt. */
  start(choices, idle = "") {
    [this.#root, this.#steps, this.#idle] = [choices, [], idle];
    this.#show();
  }

  async tap(province, point) {
    if (!this.#root) return;
    const onward = this.#optionsAt(this.#choices, province, point);
    if (onward.length) return this.#pickOne(onward);
    const [origin, starts] = [this.#steps[0]?.option.at, this.#optionsAt(this.#root, province, point)];
    if (starts.length && starts[0].at !== origin) {
      this.#steps = [];
      return this.#pickOne(starts);
    }
    if (this.#steps.length && !starts.length) notify("That is not one of the lit places.");
    this.start(this.#root);
  }

  async begin(at) {
    this.#steps = [];
    const starts = numbered(this.#root).filter((option) => option.at === at && !option.last);
    return starts.length ? this.#pickOne(starts) : this.#show();
  }

  /** Give orders as text. Returns whether all of it was read. */
  async give(text) {
    const answer = await this.send("give", { text });
    this.#follow(answer);
    return answer.taken;
  }

  get #choices() {
    return this.#steps.at(-1)?.choices ?? this.#root;
  }

  #optionsAt(choices, province, point) {
    const placed = numbered(choices).filter((option) => option.at);
    const within = (id) => placed.filter((option) => provinceOf(option.at) === id);
    const near = this.map.unitNear(point, placed.map((option) => option.at));
    const isOwnUnit = choices === this.#root;
    return near && (isOwnUnit || !within(province).length) ? within(provinceOf(near)) : within(province);
  }

  #pickOne(options) {
    return options.length === 1 ? this.#pick(options[0]) : this.#show(options);
  }

  async #pick(option) {
    const path = [...this.#steps.map((step) => step.option.number), option.number];
    notify("");
    if (option.last) return this.#follow(await this.send("choose", { path }));
    this.#steps.push({ option, choices: await this.send("choices", { path }) });
    this.#show();
  }

  #follow({ problem, candidates, companions }) {
    this.start(this.#root, this.#idle);
    const giving = (label, text) => this.#entry(label, () => this.give(text));
    const decline = (label) => this.#entry(label, () => this.#show());
    if (candidates.length) {
      this.#offer("Which did you mean?", [...candidates.map((text) => giving(text, text)), decline("None")]);
    } else if (problem) {
      notify(problem);
    } else if (companions.length) {
      const both = [giving(companions.length > 1 ? "Order them" : "Order it", companions.join("\n")), decline("Not now")];
      this.#offer(`This move also needs ${companions.join(", ")}.`, both);
    }
  }

  /** `rivals` are options in one province, such as two coasts, to choose between. */
  #show(rivals) {
    const [choices, begun] = [this.#choices, this.#steps.length > 0];
    const options = numbered(choices);
    const entries = (rivals ?? options.filter((option) => !option.at)).map((option) =>
      this.#entry(option.label, () => this.#pick(option)),
    );
    if (begun || rivals) entries.push(this.#entry("Cancel", () => this.start(this.#root)));
    this.#offer(rivals ? "Which one?" : choices?.prompt ?? this.#idle, entries);
    const places = (rivals ?? options).map((option) => option.at).filter(Boolean);
    const picked = this.#steps.map((step) => step.option.at).filter(Boolean);
    this.map.light(begun || rivals || this.lightStarts ? places : [], choices?.reach ?? [], picked);
  }

  #entry(label, run) {
    const steps = [...this.#steps];
    const stillMeant = () => steps.length === this.#steps.length && steps.at(-1) === this.#steps.at(-1);
    return make("button", { onclick: () => this.queue(() => stillMeant() && run()) }, label);
  }

  #offer(prompt, entries) {
    byId("step").hidden = !prompt;
    byId("prompt").textContent = prompt;
    byId("entries").replaceChildren(...entries);
  }
}

function numbered(choices) {
  return (choices?.options ?? []).map((option, number) => ({ ...option, number }));
}
