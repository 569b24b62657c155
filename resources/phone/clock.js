// The table's clock. The host keeps the time; this counts down between its answers, and chimes.

import { byId } from "./common.js";

const HURRY = 30;
let endsAt = null;
let shown = null;
let audio;

export function setClock(seconds, running) {
  endsAt = seconds !== null && running ? Date.now() + seconds * 1000 : null;
  show(seconds);
}

function show(left) {
  if (shown !== null && left !== null && [HURRY, 0].some((mark) => shown > mark && left <= mark)) chime();
  shown = left;
  byId("clock").value = left === null ? "" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  byId("clock").classList.toggle("hurry", left <= HURRY);
}

function chime() {
  navigator.vibrate?.(300);
  for (const [pitch, delay] of audio ? [[880, 0], [660, 0.25]] : []) {
    const [tone, volume, start] = [new OscillatorNode(audio, { frequency: pitch }), new GainNode(audio), audio.currentTime + delay];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 1);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 1);
  }
}

// Browsers let a page make a sound only after a touch.
addEventListener("pointerup", () => endsAt && (audio ??= new AudioContext()).resume());
setInterval(() => endsAt && show(Math.max(Math.ceil((endsAt - Date.now()) / 1000), 0)), 250);
