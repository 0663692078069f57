// Turns keys, taps, swipes and buttons into messages. What each means is for the gateway to say.

import { find } from "./screen.js";
/** @import { Screen } from "./screen.js" */
/** @import { ToGateway } from "./link.js" */

const NAMED_KEYS = /^(Arrow.*|Home|End|Page.*|Clear|Enter|Escape|Tab|Backspace|F1)$/;
/** Clockwise from the right. */
const SPRINTS = "LNJBHYKU";
const SWIPE_PIXELS = 24;
/** So that a message stays within the gateway's limit, whatever its characters. */
const LONGEST_TEXT = 200;
const WHEEL_MS = 50;
/** How far a notch of the wheel scrolls a page. */
const WHEEL_ROWS = 3;

/**
 * @param {Screen} screen
 * @param {(message: ToGateway) => boolean} send
 */
export function listen(screen, send) {
  const field = screen.element;
  const press = (/** @type {string} */ name, shift = false) => send({ key: { name, shift } });

  field.addEventListener("keydown", (event) => {
    // AltGr comes as Ctrl and Alt. Other shortcuts are the browser's, and Shift-Tab leaves the game.
    const isShortcut =
      event.metaKey || (event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"));
    const isOurs = [...event.key].length === 1 || NAMED_KEYS.test(event.key);
    if (isOurs && !isShortcut && !(event.key === "Tab" && event.shiftKey)) {
      event.preventDefault();
      press(event.key, event.shiftKey);
    }
  });
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text").slice(0, LONGEST_TEXT);
    if (text && document.activeElement === field) send({ paste: wellFormed(text) });
  });
  let wheeledAt = 0;
  field.addEventListener(
    "wheel",
    (event) => {
      if (event.timeStamp > wheeledAt + WHEEL_MS && send({ wheel: { down: event.deltaY > 0 } })) {
        wheeledAt = event.timeStamp;
      }
    },
    { passive: true },
  );

  /** @type {PointerEvent | null} */
  let start = null;
  field.addEventListener(
    "pointerdown",
    (event) => (start = event.isPrimary && event.button === 0 ? event : null),
  );
  field.addEventListener("pointerup", (end) => {
    if (start?.pointerId !== end.pointerId) return;
    const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    const [[width, height], box] = [screen.cellSize(), field.getBoundingClientRect()];
    const cell = (/** @type {number} */ pixels, /** @type {number} */ size) =>
      Math.max(0, Math.floor(pixels / size));
    if (Math.hypot(across, down) < SWIPE_PIXELS) {
      send({
        tap: {
          column: cell(start.clientX - box.left, width),
          row: cell(start.clientY - box.top, height),
        },
      });
    } else if (field.classList.contains("reading")) {
      for (let rows = 0; rows < Math.abs(down) / height; rows += WHEEL_ROWS) {
        send({ wheel: { down: down < 0 } });
      }
    } else if (end.pointerType !== "mouse") {
      // A spectator drags the map, so their view goes the other way.
      const halfTurn = field.classList.contains("watching") ? 4 : 0;
      const eighths = Math.round((Math.atan2(down, across) * 4) / Math.PI);
      press(SPRINTS[(eighths + halfTurn + 8) % 8], true);
    }
    start = null;
  });

  for (const button of find("buttons", HTMLElement).querySelectorAll("button")) {
    const key = button.dataset.key;
    if (key) button.addEventListener("click", () => press(key));
  }
  find("leave", HTMLButtonElement).addEventListener("click", () => {
    if (confirm("Leave the game?")) send("leave");
  });

  const [chat, line] = [find("chat", HTMLFormElement), find("line", HTMLInputElement)];
  const closeChat = () => {
    chat.hidden = true;
    field.focus();
  };
  find("open-chat", HTMLButtonElement).addEventListener("click", () => {
    chat.hidden = false;
    line.focus();
  });
  find("close-chat", HTMLButtonElement).addEventListener("click", closeChat);
  chat.addEventListener("submit", (event) => {
    event.preventDefault();
    if (send({ say: wellFormed(line.value) })) {
      line.value = "";
      closeChat();
    }
  });
}

/**
 * Text that was cut to a length may end in half a character.
 * @param {string} text
 */
export function wellFormed(text) {
  return new TextDecoder().decode(new TextEncoder().encode(text));
}
