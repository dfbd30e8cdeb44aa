// What has just cooked, so that a save is seen to have arrived.

import { byId, draw, el } from "./dom.js";
import { duration, fileOf, moment } from "./format.js";
import { live, onPoll } from "./live.js";
import { show } from "./place.js";

const OUTCOMES = { from_cache: "from the cache", updated: "updated", failed: "failed", removed: "removed" };

const entry = ({ path, outcome, seconds, when }) =>
  el("button.event", { onclick: () => show({ source: path }), title: path, "data-outcome": outcome, "data-key": `${path} ${when}` },
    el("span.clip", {}, fileOf(path)),
    el("span.quiet", {}, OUTCOMES[outcome] ?? duration(seconds)),
    el("time.quiet", {}, moment(new Date(when * 1000))));

export function startRecent() {
  onPoll(() => {
    if (!live.recent) return;
    draw(byId("recent"), live.recent, () => [
      el("h3", {}, "Recent"),
      live.recent.length > 0 ? live.recent.map(entry) : el("p.quiet", {}, "Save a file in the project, and it shows up here."),
    ]);
  });
}
