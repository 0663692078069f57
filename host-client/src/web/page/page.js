// Joining, the ladder, and the way from them into the game and back.

import { listen, wellFormed } from "./controls.js";
import { Link } from "./link.js";
import { find, Screen } from "./screen.js";
/** @import { FromGateway } from "./link.js" */

/** @typedef {{tab: number[], name: string | null, password: string}} Seat */
/** @typedef {{name: string, wins: number, rounds: number, gold: number, best: number}} Rung */
/**
 * @typedef {object} About
 * @property {number} round
 * @property {string | null} words
 * @property {boolean} password
 * @property {{name: string, playing: boolean, bot: boolean}[]} players
 * @property {{people: Rung[], bots: Rung[]} | null} [ladder]
 */

/** The gateway takes no larger window. */
const LARGEST = { columns: 200, rows: 80 };
const LOGGED_LINES = 20;

const element = (/** @type {string} */ id) => find(id, HTMLElement);
const [name, password] = [find("name", HTMLInputElement), find("password", HTMLInputElement)];
const screen = new Screen(element("screen"));
const isTouch = matchMedia("(pointer: coarse)").matches;
const randomBytes = () => [...crypto.getRandomValues(new Uint8Array(16))];
const secret = JSON.parse(stored("localStorage", "secret") ?? "null") ?? randomBytes();

/** @type {{seat: Seat, link: Link} | null} */
let game = null;

/**
 * Reads, or with a value writes, or with `null` removes. A browser may forbid all three.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {string | null} [value]
 */
function stored(storage, key, value) {
  try {
    if (value === null) window[storage].removeItem(`nuggets-${key}`);
    else if (value !== undefined) window[storage].setItem(`nuggets-${key}`, value);
    return window[storage].getItem(`nuggets-${key}`);
  } catch {
    return null;
  }
}

/**
 * A screen reader reads out whatever is set, even to the same words.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function windowSize() {
  const [[width, height], box] = [screen.cellSize(), screen.element.getBoundingClientRect()];
  const count = (/** @type {number} */ cells, /** @type {number} */ most) =>
    Math.max(1, Math.min(Math.floor(cells) || 1, most));
  return {
    columns: count(box.width / width, LARGEST.columns),
    rows: count(box.height / height, LARGEST.rows),
  };
}

/** @param {Seat} seat */
function join(seat) {
  element("welcome").hidden = true;
  element("game").hidden = false;
  screen.clear(0, 0);
  screen.element.focus();
  showButtons([]);
  setText("trouble", "Connecting...");
  const hello = () => {
    const knowsHeist = stored("localStorage", "knows-heist") !== null;
    return { ...seat, secret, window: windowSize(), touch: isTouch, knows_heist: knowsHeist };
  };
  const onLoss = () =>
    setText("trouble", "The connection is lost. Trying again; your seat waits for two minutes.");
  game = { seat, link: new Link(hello, take, onLoss) };
}

/** @param {FromGateway} message */
function take({ clear, runs, outline, chat, farewell }) {
  if (farewell !== undefined) return welcome(farewell);
  setText("trouble", "");
  if (clear) screen.clear(...clear);
  screen.change(runs ?? []);
  screen.paint();
  if (outline) {
    showButtons(outline.facts);
    setText("status", outline.status);
    setText("message", outline.message);
    if (outline.facts.includes("knows-heist")) stored("localStorage", "knows-heist", "yes");
  }
  const log = element("log");
  for (const line of chat ?? []) {
    log.appendChild(document.createElement("p")).textContent = line;
    if (log.childElementCount > LOGGED_LINES) log.firstChild?.remove();
  }
}

/** @param {string[]} facts */
function showButtons(facts) {
  for (const button of element("buttons").querySelectorAll("button")) {
    button.hidden = button.dataset.when !== undefined && !facts.includes(button.dataset.when);
  }
  for (const fact of ["reading", "watching"]) {
    screen.element.classList.toggle(fact, facts.includes(fact));
  }
  element("ready").ariaPressed = String(facts.includes("ready"));
}

/** @param {string} farewell */
async function welcome(farewell) {
  game = null;
  stored("sessionStorage", "seat", null);
  element("game").hidden = true;
  element("welcome").hidden = false;
  setText("farewell", farewell);
  setText("about", "");
  element("ladder").hidden = true;
  /** @type {About | null} */
  const about = await fetch("about.json")
    .then((response) => response.json())
    .catch(() => null);
  if (!about) return;
  element("password-row").hidden = !about.password;
  const people = about.players.filter((player) => player.playing && !player.bot);
  const who =
    people.length > 0 ? `Playing: ${people.map((player) => player.name).join(", ")}.` : "";
  setText("about", `Round ${about.round}. ${about.words ?? ""} ${who}`);
  element("ladder").hidden =
    !about.ladder || about.ladder.people.length + about.ladder.bots.length === 0;
  fillLadder(find("people", HTMLTableElement), about.ladder?.people ?? []);
  fillLadder(find("bots", HTMLTableElement), about.ladder?.bots ?? []);
}

/**
 * @param {HTMLTableElement} table
 * @param {Rung[]} rungs
 */
function fillLadder(table, rungs) {
  table.hidden = rungs.length === 0;
  table.querySelectorAll("thead, tbody").forEach((part) => part.remove());
  const head = table.createTHead().insertRow();
  for (const heading of ["#", "Name", "Wins", "Rounds", "Gold", "Best"]) {
    Object.assign(head.appendChild(document.createElement("th")), {
      scope: "col",
      textContent: heading,
    });
  }
  const body = table.createTBody();
  rungs.forEach(({ name, wins, rounds, gold, best }, index) => {
    const row = body.insertRow();
    [index + 1, name, wins, rounds, gold, best].forEach(
      (value) => (row.insertCell().textContent = String(value)),
    );
  });
}

// The seat is stored only while the page is out of sight, so a tab that is duplicated gets none.
function storeSeat(/** @type {boolean} */ isHidden) {
  stored("sessionStorage", "seat", game && isHidden ? JSON.stringify(game.seat) : null);
}
addEventListener("pagehide", () => storeSeat(true));
document.addEventListener("visibilitychange", () => storeSeat(document.hidden));

find("join", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  stored("localStorage", "name", name.value);
  const isWatching = event.submitter?.id === "watch";
  join({
    tab: randomBytes(),
    name: isWatching ? null : wellFormed(name.value),
    password: wellFormed(password.value),
  });
});
new ResizeObserver(() => game?.link.send({ window: windowSize() })).observe(screen.element);
listen(screen, (message) => game?.link.send(message) ?? false);

document.body.classList.toggle("touch", isTouch);
stored("localStorage", "secret", JSON.stringify(secret));
name.value = stored("localStorage", "name") ?? "";
const seat = stored("sessionStorage", "seat");
if (seat) {
  join(JSON.parse(seat));
  storeSeat(document.hidden);
} else {
  name.focus();
  await welcome("");
}
