// A grid of any length, with elements only for the tiles in or near the window.

import { byId, el } from "./dom.js";
import { label, size } from "./format.js";
import { icon } from "./icons.js";
import { isShown, place, show } from "./place.js";
import { thumbnail } from "./widgets.js";

const NARROWEST_TILE = 140;
const TILE_HEIGHT = 186;
const MARGIN = 12;
const SPARE_ROWS = 2;
const FLING_DELAY_MS = 90;

function tileOf(asset, delay) {
  const { title, place: where } = label(asset);
  const picture = thumbnail(asset, delay);
  if (asset.kind && asset.health !== "sound") picture.append(el("span.badge", { title: asset.health }, icon(asset.health)));
  const note = asset.kind ? size(asset.size) : asset.health;
  return el("div.tile", { role: "option", title: asset.name, "aria-label": `${asset.name}, ${asset.kind} ${asset.health === "sound" ? "" : asset.health}` },
    picture,
    el("span.name.clip", {}, title),
    el("span.under.quiet", {}, el("span.clip", {}, where || asset.kind), el("span", {}, note)));
}

export class Grid {
  #view = byId("grid");
  #canvas = byId("grid-canvas");
  #pages;
  #tiles = new Map();
  #columns = 1;
  #cursor = 0;
  #lastTop = 0;

  constructor(pages) {
    this.#pages = pages;
    this.#view.addEventListener("scroll", () => this.draw(), { passive: true });
    this.#view.addEventListener("keydown", (event) => this.#onKey(event));
    this.#canvas.addEventListener("click", (event) => {
      const tile = event.target.closest(".tile");
      if (tile) this.#open(Number(tile.ariaPosInSet) - 1);
    });
    new ResizeObserver(() => this.draw()).observe(this.#view);
  }

  rewind() {
    this.#cursor = 0;
    this.#view.scrollTop = 0;
  }

  draw() {
    const width = this.#view.clientWidth - 2 * MARGIN;
    if (width <= 0) return;
    const total = this.#pages.total ?? 0;
    this.#cursor = Math.max(Math.min(this.#cursor, total - 1), 0);
    this.#layOut(Math.max(Math.floor(width / NARROWEST_TILE), 1), total);
    const top = this.#view.scrollTop;
    const delay = Math.abs(top - this.#lastTop) > TILE_HEIGHT ? FLING_DELAY_MS : 0;
    this.#lastTop = top;
    const first = Math.max(Math.floor(top / TILE_HEIGHT) - SPARE_ROWS, 0) * this.#columns;
    const end = Math.min((Math.ceil((top + this.#view.clientHeight) / TILE_HEIGHT) + SPARE_ROWS) * this.#columns, total);
    this.#pages.want(first, Math.max(end - 1, first));

    const tileWidth = Math.floor(width / this.#columns);
    const kept = new Map();
    for (let index = first; index < end; index++) {
      const asset = this.#pages.at(index);
      const key = JSON.stringify(asset);
      if (!asset || kept.has(key)) continue;
      const tile = this.#tiles.get(key) ?? this.#canvas.appendChild(tileOf(asset, delay));
      kept.set(key, tile);
      Object.assign(tile, { id: `tile-${index}`, ariaPosInSet: index + 1, ariaSetSize: total, ariaSelected: isShown(asset) });
      tile.classList.toggle("cursor", index === this.#cursor);
      Object.assign(tile.style, {
        width: `${tileWidth}px`,
        left: `${MARGIN + (index % this.#columns) * tileWidth}px`,
        top: `${Math.floor(index / this.#columns) * TILE_HEIGHT}px`,
      });
    }
    for (const [key, tile] of this.#tiles) if (!kept.has(key)) tile.remove();
    this.#tiles = kept;
    this.#view.setAttribute("aria-activedescendant", `tile-${this.#cursor}`);
  }

  /** When the rows wrap anew, as when the details open, what was being looked at stays where it was. */
  #layOut(columns, total) {
    const top = this.#view.scrollTop;
    const rowTop = (index) => Math.floor(index / this.#columns) * TILE_HEIGHT;
    const isCursorInView = rowTop(this.#cursor) + TILE_HEIGHT > top && rowTop(this.#cursor) < top + this.#view.clientHeight;
    const anchor = isCursorInView ? this.#cursor : Math.floor(top / TILE_HEIGHT) * this.#columns;
    const offset = rowTop(anchor) - top;
    const hasRewrapped = columns !== this.#columns;
    this.#columns = columns;
    this.#canvas.style.height = `${Math.ceil(total / columns) * TILE_HEIGHT + MARGIN}px`;
    if (hasRewrapped) this.#view.scrollTop = rowTop(anchor) - offset;
  }

  #open(index, options) {
    this.#cursor = index;
    const asset = this.#pages.at(index);
    if (asset) show(asset, options);
  }

  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      return this.#open(this.#cursor);
    }
    const screenful = Math.max(Math.floor(this.#view.clientHeight / TILE_HEIGHT), 1) * this.#columns;
    const step = {
      ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.#columns, ArrowDown: this.#columns,
      PageUp: -screenful, PageDown: screenful, Home: -Infinity, End: Infinity,
    }[event.key];
    if (!step) return;
    event.preventDefault();
    this.#cursor = Math.max(Math.min(this.#cursor + step, this.#pages.total - 1), 0);
    const top = Math.floor(this.#cursor / this.#columns) * TILE_HEIGHT;
    this.#view.scrollTop = Math.min(Math.max(this.#view.scrollTop, top + TILE_HEIGHT - this.#view.clientHeight), top);
    if (place.source) this.#open(this.#cursor, { replace: true });
    this.draw();
  }
}
