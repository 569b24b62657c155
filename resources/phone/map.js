// The map: pinching, panning and tapping. The host draws it; this only places the pictures.

import { ask, byId } from "./common.js";

const SLIP = 10; // How many pixels a finger may move in a tap.
const NEAR_PIXELS = 180; // About half a phone's width.
const UNIT_PIXELS = { readable: 17, most: 90 };

export const provinceOf = (at) => at.split("/")[0];

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export class MapView {
  #svg = byId("map");
  #fingers = new Map();
  #moved = false;
  #wanted = {};
  #outlinesName = "";
  #lit = [[], [], []];
  #dislodged = {};
  outlines = null;
  centre = [0, 0];
  scale = 1; // Pixels to one of the map's steps.

  /** `tapped` gets the province under a tap, and the point on the map. */
  constructor(tapped) {
    const svg = this.#svg;
    svg.onpointerdown = (event) => {
      this.#moved = this.#fingers.size > 0;
      this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
      svg.setPointerCapture(event.pointerId);
    };
    svg.onpointermove = (event) => this.#drag(event);
    svg.onpointercancel = (event) => this.#fingers.delete(event.pointerId);
    svg.onpointerup = (event) => {
      if (!this.#fingers.delete(event.pointerId) || this.#moved || !this.outlines) return;
      const under = document.elementFromPoint(event.clientX, event.clientY);
      tapped(under?.dataset.province, this.#toMap([event.clientX, event.clientY]));
    };
    svg.onwheel = (event) => {
      event.preventDefault();
      const at = [event.clientX, event.clientY];
      this.#bring(this.#toMap(at), at, this.scale * 0.998 ** event.deltaY);
    };
    new ResizeObserver(() => this.#place()).observe(svg);
    byId("fit").onclick = () => this.#place(0);
  }

  /** The first picture of a map zooms to `homeland`. */
  async show(picture, homeland = []) {
    this.#wanted = picture;
    if (picture.outlines !== this.#outlinesName) {
      const outlines = await ask(`pictures/${picture.outlines}`);
      if (picture.outlines !== this.#outlinesName) this.#useOutlines(picture.outlines, outlines, homeland);
    }
    const layers = ["base", "pieces"].map((layer) => this.#load(layer, picture[layer]));
    await Promise.all([...layers, this.#loadDislodged(picture.dislodged)]);
  }

  light(places, reach, rings) {
    this.#lit = [places, reach, rings];
    if (!this.outlines) return;
    const { paths, unit } = this.outlines;
    const drawn = (ids, kind) =>
      [...new Set(ids.map(provinceOf))].map((id) => shape("path", { d: paths[id] ?? "", class: kind }));
    byId("lit").replaceChildren(...drawn(reach, "reach"), ...drawn(places, ""));
    const circles = rings.map((at) => this.#spot(at) ?? this.#spot(provinceOf(at))).filter(Boolean);
    byId("rings").replaceChildren(...circles.map(([cx, cy]) => shape("circle", { cx, cy, r: 0.8 * unit })));
  }

  /** Of some locations, the one whose unit is under a finger, which may lie across a border. */
  unitNear(point, locations) {
    const { unit } = this.outlines;
    const away = (at) => Math.hypot(...(this.#spot(at) ?? [Infinity]).map((value, axis) => value - point[axis]));
    return locations.filter((at) => away(at) < 0.7 * unit).sort((a, b) => away(a) - away(b))[0];
  }

  reveal(at) {
    this.centre = this.outlines?.spots[provinceOf(at)] ?? this.centre;
    if (this.outlines) this.#place(Math.max(this.scale, UNIT_PIXELS.readable / this.outlines.unit));
  }

  /** Of two units in one place, the dislodged one is the one to order. */
  #spot(at) {
    return this.#dislodged[at] ?? this.outlines.spots[at];
  }

  async #loadDislodged(name) {
    const spots = name ? await ask(`pictures/${name}`) : {};
    if (this.#wanted.dislodged !== name) return;
    this.#dislodged = spots;
    this.light(...this.#lit);
  }

  #useOutlines(name, outlines, homeland) {
    [this.#outlinesName, this.outlines] = [name, outlines];
    const [width, height] = outlines.size;
    for (const layer of ["base", "pieces"]) {
      for (const [key, value] of Object.entries({ width, height, preserveAspectRatio: "none" })) {
        byId(layer).setAttribute(key, value);
      }
    }
    const paths = Object.entries(outlines.paths);
    byId("provinces").replaceChildren(...paths.map(([id, d]) => shape("path", { d, "data-province": id })));
    const spots = homeland.map((at) => outlines.spots[provinceOf(at)]).filter(Boolean);
    // A scattered power opens on its largest group.
    const reach = (NEAR_PIXELS * outlines.unit) / UNIT_PIXELS.readable;
    const near = ([x, y]) => spots.filter((spot) => Math.hypot(spot[0] - x, spot[1] - y) < reach);
    const group = spots.map(near).sort((a, b) => b.length - a.length)[0] ?? [[0, 0]];
    this.centre = [0, 1].map((axis) => group.reduce((sum, spot) => sum + spot[axis], 0) / group.length);
    this.#place(spots.length > 1 ? UNIT_PIXELS.readable / outlines.unit : 0);
    this.light(...this.#lit);
  }

  /** The old picture stays until the new one has come, so nothing flickers. */
  async #load(layer, name) {
    const src = `${location.pathname}/pictures/${name}`;
    if (byId(layer).getAttribute("href") === src) return;
    await new Promise((onload, onerror) => Object.assign(new Image(), { onload, onerror, src }));
    if (this.#wanted[layer] === name) byId(layer).setAttribute("href", src);
  }

  #drag(event) {
    const [from, to] = [this.#fingers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!from || (!this.#moved && Math.hypot(to[0] - from[0], to[1] - from[1]) < SLIP)) return;
    this.#moved = true;
    const other = [...this.#fingers.values()].find((finger) => finger !== from);
    const middle = (point) => (other ? [(point[0] + other[0]) / 2, (point[1] + other[1]) / 2] : point);
    const spread = (point) => (other ? Math.max(Math.hypot(point[0] - other[0], point[1] - other[1]), 1) : 1);
    this.#fingers.set(event.pointerId, to);
    this.#bring(this.#toMap(middle(from)), middle(to), (this.scale * spread(to)) / spread(from));
  }

  #fromMiddle([x, y]) {
    const box = this.#svg.getBoundingClientRect();
    return [x - box.left - box.width / 2, y - box.top - box.height / 2];
  }

  #toMap(pixel) {
    return this.#fromMiddle(pixel).map((away, axis) => this.centre[axis] + away / this.scale);
  }

  /** Zoom, and put a point of the map under a pixel. */
  #bring(point, pixel, scale) {
    this.#place(scale);
    this.centre = this.#fromMiddle(pixel).map((away, axis) => point[axis] - away / this.scale);
    this.#place();
  }

  #place(scale = this.scale) {
    const { width, height } = this.#svg.getBoundingClientRect();
    if (!this.outlines || !width || !height) return;
    const { size, unit } = this.outlines;
    const whole = Math.min(width / size[0], height / size[1]);
    this.scale = Math.max(Math.min(scale, UNIT_PIXELS.most / unit), whole);
    const seen = [width / this.scale, height / this.scale];
    this.centre = seen.map((side, axis) =>
      side >= size[axis] ? size[axis] / 2 : Math.min(Math.max(this.centre[axis], side / 2), size[axis] - side / 2),
    );
    this.#svg.setAttribute("viewBox", [...seen.map((side, axis) => this.centre[axis] - side / 2), ...seen].join(" "));
  }
}
