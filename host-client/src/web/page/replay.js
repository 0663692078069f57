// Plays the frames that `nuggets replay --html` has put in the page.

import { find, Screen } from "./screen.js";
/** @import { Run } from "./screen.js" */

const bytes = Uint8Array.from(atob(find("film", HTMLScriptElement).text.trim()), (byte) =>
  byte.charCodeAt(0),
);
/** @type {{columns: number, rows: number, frameMs: number, views: {name: string, frames: Run[][]}[]}} */
const film = await new Response(
  new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
).json();

const screen = new Screen(find("screen", HTMLElement));
const [play, seek] = [find("play", HTMLButtonElement), find("seek", HTMLInputElement)];
const [speed, view] = [find("speed", HTMLSelectElement), find("view", HTMLSelectElement)];
const last = film.views[0].frames.length - 1;
/** In frames, and between two while it plays. */
let position = 0;
/** The last frame whose changes are on the screen. */
let shown = Infinity;
let isPlaying = true;
let then = performance.now();

/** @param {number} frame */
function clock(frame) {
  const seconds = Math.floor((frame * film.frameMs) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function show() {
  // A frame holds only what changed, so going back means starting again.
  if (position < shown) {
    screen.clear(film.columns, film.rows);
    shown = -1;
  }
  while (shown + 1 <= position) screen.change(film.views[view.selectedIndex].frames[++shown]);
  screen.paint();
  seek.value = String(shown);
  seek.ariaValueText = clock(shown);
  find("time", HTMLElement).textContent = `${clock(shown)} / ${clock(last)}`;
  const label = isPlaying ? "Pause" : "Play";
  if (play.textContent !== label) play.textContent = label;
}

function tick() {
  const now = performance.now();
  if (isPlaying) {
    // It waits while the tab is out of sight.
    position = Math.min(
      position + (Math.min(now - then, 250) * Number(speed.value)) / film.frameMs,
      last,
    );
    isPlaying = position < last;
    show();
  }
  then = now;
  requestAnimationFrame(tick);
}

play.addEventListener("click", () => {
  isPlaying = !isPlaying;
  if (isPlaying && position === last) position = 0;
  show();
});
seek.addEventListener("input", () => {
  position = seek.valueAsNumber;
  show();
});
view.addEventListener("change", () => {
  shown = Infinity;
  show();
});

seek.max = String(last);
view.append(...film.views.map(({ name }) => new Option(name)));
play.focus();
tick();
