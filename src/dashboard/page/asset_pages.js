// The matches of a search, of which only the pages near the window are ever fetched.

import { get, oneAtATime } from "./api.js";

const PAGE = 120; // As in listings.cpp.
const MOST_PAGES = 24;

export class AssetPages {
  /** Null until the first answer. */
  total = null;
  kinds = {};

  #terms = {};
  #pages = new Map();
  #wanted = [0];
  #edition = 0;
  #searchOfPages = "";
  #onArrival;

  /** `onArrival` is told whether the page is the first of a new search. */
  constructor(onArrival) {
    this.#onArrival = onArrival;
  }

  /** What is held stays on show until its replacement comes, so that nothing flickers. */
  search(terms) {
    if (JSON.stringify(terms) !== JSON.stringify(this.#terms)) this.#wanted = [0];
    this.#terms = terms;
    this.#edition++;
    this.#fetch();
  }

  /** Undefined until its page is here. */
  at(index) {
    return this.#pages.get(Math.floor(index / PAGE))?.assets[index % PAGE];
  }

  want(first, last) {
    if (this.#searchOfPages !== JSON.stringify(this.#terms)) return;
    const start = Math.floor(first / PAGE);
    this.#wanted = Array.from({ length: Math.max(Math.floor(last / PAGE) - start + 1, 1) }, (_, step) => start + step);
    if (this.#missing() !== undefined) this.#fetch();
  }

  #missing() {
    return this.#wanted.find((page) => this.#pages.get(page)?.edition !== this.#edition);
  }

  #fetch = oneAtATime(async () => {
    const page = this.#missing();
    if (page === undefined) return;
    const edition = this.#edition;
    const search = JSON.stringify(this.#terms);
    const { total, kinds, assets } = await get("assets", { ...this.#terms, offset: page * PAGE });
    const isNewSearch = search !== this.#searchOfPages;
    for (const [held, { edition: its }] of this.#pages) {
      const isSpare = !this.#wanted.includes(held) && (its !== edition || this.#pages.size > MOST_PAGES);
      if (isNewSearch || isSpare) this.#pages.delete(held);
    }
    this.#searchOfPages = search;
    this.#pages.set(page, { edition, assets });
    Object.assign(this, { total, kinds });
    this.#onArrival(isNewSearch);
  });
}
