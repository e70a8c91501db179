"use strict";
// Elements, downloads and the packed rows. Text only ever reaches the page as text nodes.

const SWITCHES = ["scenario", "entity"];
let page; // what the engine packed: blocks, choices and words

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== undefined && child !== null));
  return element;
}
const el = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const say = (key, values = {}) => page.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

function downloadCsv(name, rows) {
  const cell = (value) => {
    if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
    const text = String(value ?? "");
    const isFormula = /^(?:[=@\t\r]|[-+](?![\d.]*%?$))/.test(text);
    return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
  };
  // The byte-order mark tells Excel that the file is UTF-8.
  const content = `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
  const href = URL.createObjectURL(new Blob([content], { type: "text/csv" }));
  const stem = name
    .replace(/\.csv$/, "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  el("a", { href, download: `${stem.slice(0, 100) || "table"}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function inflated(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

class Frame {
  constructor({ length, columns }, codes, floats) {
    this.length = length;
    this.columns = columns;
    for (const column of Object.values(columns)) {
      if (column.labels) {
        column.values = new Int32Array(codes, column.at, length);
        for (let row = 1; row < length; row++) column.values[row] += column.values[row - 1];
      } else {
        column.values = new (column.size === 8 ? Float64Array : Float32Array)(floats, column.at, length);
      }
    }
  }

  get(name, row) {
    const column = this.columns[name];
    if (!column) return NaN;
    const value = column.values[row];
    return column.labels ? column.labels[value] : column.size === 4 ? Number(value.toPrecision(7)) : value;
  }

  /** The rows for where the switches stand. A row with no key shows for all. */
  select(chosen, except) {
    const tests = SWITCHES.filter((name) => name !== except && this.columns[name]?.labels).map((name) => [
      this.columns[name].values,
      this.columns[name].labels.indexOf(chosen[name]),
    ]);
    const rows = [];
    next: for (let row = 0; row < this.length; row++) {
      for (const [codes, code] of tests) if (codes[row] !== code && codes[row] >= 0) continue next;
      rows.push(row);
    }
    return rows;
  }
}

async function unpack(text) {
  const [description, codes, floats] = await Promise.all(text.split(" ").map(inflated));
  const unpacked = JSON.parse(new TextDecoder().decode(description));
  for (const part of unpacked.blocks.flatMap((block) => block.layers ?? [block])) {
    part.frame = new Frame(part.frame, codes, floats);
  }
  return unpacked;
}
