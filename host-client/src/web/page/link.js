// The WebSocket to the gateway, which connects again whenever it is lost.

/** @import { Run } from "./screen.js" */
/** @typedef {{columns: number, rows: number}} Size */
/**
 * @typedef {object} Hello
 * @property {number[]} secret
 * @property {number[]} tab
 * @property {string | null} name
 * @property {string} password
 * @property {Size} window
 * @property {boolean} touch
 * @property {boolean} knows_heist
 */
/**
 * @typedef {{key: {name: string, shift: boolean}} | {tap: {column: number, row: number}}
 *   | {wheel: {down: boolean}} | {paste: string} | {say: string} | {window: Size} | "leave"} ToGateway
 */
/**
 * @typedef {object} FromGateway
 * @property {[number, number]} [clear]
 * @property {Run[]} [runs]
 * @property {{facts: string[], status: string, message: string}} [outline]
 * @property {string[]} [chat]
 * @property {string} [farewell]
 */

/** The gateway says something every two seconds. */
const SILENCE_MS = 6000;
const RETRY_MS = 1000;

export class Link {
  /**
   * @param {() => Hello} hello
   * @param {(message: FromGateway) => void} onMessage
   * @param {() => void} onLoss
   */
  constructor(hello, onMessage, onLoss) {
    this.hello = hello;
    this.onMessage = onMessage;
    this.onLoss = onLoss;
    this.isHeard = false;
    this.timer = 0;
    this.socket = this.connect();
  }

  connect() {
    const socket = new WebSocket(new URL("play", location.href).href.replace(/^http/, "ws"));
    socket.onopen = () => socket.send(JSON.stringify(this.hello()));
    socket.onclose = () => this.lose();
    socket.onmessage = (event) => {
      /** @type {FromGateway} */
      const message = JSON.parse(event.data);
      this.isHeard = true;
      this.after(SILENCE_MS, () => this.lose());
      if (message.farewell !== undefined) this.close();
      this.onMessage(message);
    };
    this.after(SILENCE_MS, () => this.lose());
    return socket;
  }

  /**
   * In place of whatever was to happen.
   * @param {number} milliseconds
   * @param {() => void} action
   */
  after(milliseconds, action) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }

  lose() {
    this.close();
    this.onLoss();
    this.after(RETRY_MS, () => (this.socket = this.connect()));
  }

  close() {
    clearTimeout(this.timer);
    this.isHeard = false;
    this.socket.onclose = null;
    this.socket.onmessage = null;
    this.socket.close();
  }

  /**
   * A key is dropped while the link is lost, as it would come too late.
   * @param {ToGateway} message
   */
  send(message) {
    if (this.isHeard) this.socket.send(JSON.stringify(message));
    return this.isHeard;
  }
}
