// A grid of cells, as rows of text.

/**
 * A row, a column, classes and a text: ASCII, or else one other character and its width.
 * @typedef {[number, number, string, string, number?]} Run
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {{text: string} | undefined} cell */
function isRightToLeft(cell) {
  return /^[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u.test(cell?.text ?? "");
}

export class Screen {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** @type {{text: string, classes: string, width?: number}[][]} */
    this.rows = [];
    /** @type {Set<number>} The rows that `paint` must draw again. */
    this.changed = new Set();
  }

  /**
   * @param {number} columns
   * @param {number} rows
   */
  clear(columns, rows) {
    const blank = { text: " ", classes: "" };
    this.rows = Array.from({ length: rows }, () => Array.from({ length: columns }, () => blank));
    this.changed = new Set(this.rows.keys());
    this.element.replaceChildren(...this.rows.map(() => document.createElement("div")));
  }

  /** @param {Run[]} runs */
  change(runs) {
    for (const [row, column, classes, text, width] of runs) {
      const cells = this.rows[row];
      if (width) {
        cells[column] = { text, classes, width };
      } else {
        [...text].forEach((text, offset) => (cells[column + offset] = { text, classes }));
      }
      this.changed.add(row);
    }
  }

  paint() {
    for (const row of this.changed) {
      /** @type {{text: string, classes: string, width?: number}[]} */
      const runs = [];
      const cells = this.rows[row];
      for (let column = 0; column < cells.length; column += cells[column].width ?? 1) {
        const [cell, last] = [cells[column], runs.at(-1)];
        const letter = cell.text === " " ? cells[column + 1] : cell;
        if (last && !last.width && !cell.width && last.classes === cell.classes) {
          last.text += cell.text;
        } else if (last?.width && isRightToLeft(last) && isRightToLeft(letter)) {
          // In one box, the browser orders and joins them, and the rest of the row stays in place.
          last.text += cell.text;
          last.width += cell.width ?? 1;
        } else {
          runs.push({ ...cell });
        }
      }
      const spans = runs.map(({ text, classes, width }) => {
        const span = document.createElement("span");
        // Fonts differ on all but ASCII, so any other character is given its width.
        span.className = width ? `${classes} box` : classes;
        if (width) span.style.width = `${width}ch`;
        span.textContent = text;
        return span;
      });
      this.element.children[row].replaceChildren(...spans);
    }
    this.changed.clear();
  }

  /** The width and the height of a cell, in pixels. */
  cellSize() {
    const ruler = this.element.appendChild(document.createElement("div"));
    const text = ruler.appendChild(document.createElement("span"));
    text.textContent = "0".repeat(100);
    const size = [text.getBoundingClientRect().width / 100, ruler.getBoundingClientRect().height];
    ruler.remove();
    return size;
  }
}
