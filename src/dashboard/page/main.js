import { startAssets } from "./assets_view.js";
import { closeDetails, startDetails } from "./details.js";
import { byId } from "./dom.js";
import { icon } from "./icons.js";
import { poll } from "./live.js";
import { arrive, go, onMove, place } from "./place.js";
import { startProblems } from "./problems.js";
import { startRecent } from "./recent.js";
import { startSizes } from "./sizes_view.js";
import { startSkipped } from "./skipped_view.js";
import { startSlowest } from "./slowest_view.js";
import { startTheme } from "./theme.js";

const search = byId("search");

function startTabs() {
  const tabs = [...byId("tabs").children];
  for (const tab of tabs) tab.addEventListener("click", () => go({ view: tab.dataset.view }));
  onMove(() => {
    if (!tabs.some((tab) => tab.dataset.view === place.view)) place.view = "assets";
    for (const tab of tabs) {
      tab.ariaCurrent = tab.dataset.view === place.view ? "page" : null;
      byId(tab.dataset.view).hidden = !tab.ariaCurrent;
    }
  });
}

function startSearch() {
  search.before(icon("search"));
  search.addEventListener("input", () =>
    go({ q: search.value, view: place.view === "skipped" ? "skipped" : "assets" }, { replace: true }));
  search.addEventListener("keydown", (event) => {
    if (event.isComposing || place.view !== "assets" || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    byId("grid").focus();
  });
  onMove(() => {
    if (search.value !== place.q) search.value = place.q;
  });
}

addEventListener("keydown", (event) => {
  if (byId("closeup").open || event.ctrlKey || event.metaKey) return;
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
    search.select();
  }
  // In a search box that has text, Escape clears that.
  if (event.key === "Escape" && place.source && !(event.target === search && search.value)) closeDetails();
});

for (const start of [startTheme, startTabs, startSearch, startProblems, startRecent, startAssets, startSizes, startSlowest, startSkipped, startDetails]) start();
arrive();
poll();
