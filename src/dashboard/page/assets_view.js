// The grid with its filters. Above it, any files that match the search and are no assets.

import { get, oneAtATime } from "./api.js";
import { AssetPages } from "./asset_pages.js";
import { byId, draw, el } from "./dom.js";
import { counted, kindName, number } from "./format.js";
import { Grid } from "./grid.js";
import { live, onChange } from "./live.js";
import { go, onMove, place } from "./place.js";
import { skippedRow } from "./skipped_view.js";
import { emptyState } from "./widgets.js";

const FEW_NEAR_MISSES = 2;
const MOST_NEAR_MISSES = 6;

// Looking for skipped files walks the disk, so it waits for a pause in the typing.
const TYPING_PAUSE_MS = 200;
const SKIPPED_REFRESH_MS = 3000;

const pages = new AssetPages((isNewSearch) => {
  if (isNewSearch) grid.rewind();
  drawAssets();
});
const grid = new Grid(pages);
let skipped = { q: "", total: 0, files: [] };

const nearMisses = () => (place.q && skipped.q === place.q ? skipped : { total: 0, files: [] });

function kindChips() {
  const chip = (kind, text, count) =>
    el("button.chip", { onclick: () => go({ kind }), "aria-pressed": place.kind === kind, "data-kind": kind || null, "data-key": `kind ${kind}` },
      text, el("span.quiet", {}, number(count)));
  const counts = Object.entries({ ...(place.kind && { [place.kind]: 0 }), ...pages.kinds });
  return [
    chip("", "All", counts.reduce((sum, [, count]) => sum + count, 0)),
    counts.filter(([kind]) => kind).sort((a, b) => b[1] - a[1]).map(([kind, count]) => chip(kind, kindName(kind), count)),
  ];
}

function nothingFound() {
  if (pages.total === null || (pages.total === 0 && live.backlog > 0)) return ["waiting", "One moment", "galley is looking through the project."];
  if (pages.total > 0 || nearMisses().total > 0 || (place.q && skipped.q !== place.q)) return null;
  if (place.kind) return ["search", `No ${place.kind} matches`, "Choose All to see the other kinds."];
  if (place.q) return ["search", "No file of that name is in the project", `Check that it was saved somewhere inside ${live.project}.`];
  return ["texture", "No assets yet", `Save a texture, a model or a sound anywhere inside ${live.project}, and it shows up here.`];
}

function drawAssets() {
  draw(byId("kinds"), [pages.kinds, place.kind], kindChips);
  const { total, files } = nearMisses();
  const shown = files.slice(0, pages.total > 0 ? FEW_NEAR_MISSES : MOST_NEAR_MISSES);
  draw(byId("near-misses"), [total, shown], () => total > 0 && [
    el("h3", {}, total === 1 ? "1 matching file is not an asset" : `${counted(total, "matching file")} are not assets`,
      total > shown.length && el("button.link", { onclick: () => go({ view: "skipped" }), "data-key": "all" }, "Show all")),
    shown.map(skippedRow),
  ]);
  const nothing = nothingFound();
  draw(byId("no-assets"), nothing, () => nothing && emptyState(...nothing));
  grid.draw();
}

const seekSkipped = oneAtATime(async () => {
  const { q, view } = place;
  if (!q || view !== "assets" || document.hidden) return;
  skipped = { q, ...(await get("skipped", { q })) };
  drawAssets();
});

export function startAssets() {
  let searched = "";
  let typing;
  const terms = () => ({ q: place.q.trim(), kind: place.kind, order: place.order });
  const search = () => {
    searched = place.view === "assets" ? JSON.stringify(terms()) : "";
    if (searched) pages.search(terms());
  };
  byId("order").addEventListener("change", (event) => go({ order: event.target.value }));
  onChange(search);
  onMove(() => {
    byId("order").value = place.order;
    if (searched !== JSON.stringify(terms())) search();
    clearTimeout(typing);
    if (skipped.q !== place.q) typing = setTimeout(seekSkipped, TYPING_PAUSE_MS);
    drawAssets();
  });
  // A file that is no source comes and goes without an event.
  setInterval(seekSkipped, SKIPPED_REFRESH_MS);
}
