// One asset in full.

import { get, isOutage, oneAtATime } from "./api.js";
import { comparison } from "./comparison.js";
import { byId, draw, el } from "./dom.js";
import { factTable, table } from "./facts.js";
import { counted, duration, fileOf, kindName, label, moment, number, sentence, size } from "./format.js";
import { icon } from "./icons.js";
import { onChange } from "./live.js";
import { go, onMove, place } from "./place.js";
import { skippedRow } from "./skipped_view.js";
import { assetLink, diagnosticText, emptyState, fileLink, reimportButton, thumbnail } from "./widgets.js";

const STATES = { stale: "Waiting to cook", importing: "Cooking", loaded: "Up to date", failed: "Failed" };
const MOST_FILES = 100;

const panel = byId("details");
let opener = null;

export function closeDetails() {
  const hadFocus = panel.contains(document.activeElement);
  go({ source: "", id: "" });
  if (hadFocus) (opener?.isConnected ? opener : byId("grid")).focus();
}

const heading = (title, path) => el("header", {},
  el("div", {}, el("h2", {}, title), path !== title && el("p.quiet", {}, path)),
  el("button.plain", { onclick: closeDetails, "aria-label": "Close the details", "data-key": "close" }, icon("close")));

const section = (title, ...content) => el("section", { "data-section": title }, el("h3", {}, title), content);

function links({ count, assets }, paths = []) {
  const unlisted = count - assets.length + Math.max(paths.length - MOST_FILES, 0);
  return [
    assets.map((asset) => assetLink(asset)),
    paths.slice(0, MOST_FILES).map((path) => el("p.file", {}, icon("file"), fileLink(path))),
    unlisted > 0 && el("p.quiet", {}, `and ${number(unlisted)} more`),
  ];
}

function history({ state, reasons, cooked_at: at, seconds, from_cache: fromCache }) {
  if (!at) return null;
  return section(state === "failed" ? "Why it was last tried" : "Why it last cooked",
    reasons.map((reason) => el("p", {}, sentence(reason))),
    el("p.quiet", {}, `${moment(new Date(at))} · ${fromCache ? "taken from the cache" : `took ${duration(seconds)}`}`));
}

function picture(asset, tile, title) {
  const hero = () => el("div.hero", {}, thumbnail(tile));
  if (!asset.can_compare || !asset.facts) return tile.preview && hero();
  return comparison({ source: asset.source, id: tile.id, version: asset.version, title, format: String(asset.facts.format ?? tile.kind).toUpperCase(), standIn: hero });
}

function relations({ inputs, readers, links: { uses, built_in: builtIn, used_by: usedBy, parts } }) {
  return [
    uses.count + inputs.length + builtIn > 0 && section("Uses", links(uses, inputs),
      builtIn > 0 && el("p.quiet", {}, `${counted(builtIn, "asset")} with no file, such as a placeholder`)),
    section("Used by", usedBy.count + readers.length > 0 ? links(usedBy, readers) : el("p.quiet", {}, "No other asset. The game may still load it by name.")),
    parts.count > 0 && section("In the same file", links(parts)),
  ];
}

function assetDetails(asset) {
  const tile = asset.links?.tile;
  const title = tile ? label(tile).title : fileOf(asset.source);
  const settings = table(asset.settings ?? {});
  return [
    heading(title, asset.source),
    el("div.standing", {},
      el("span.tag", { "data-state": asset.state }, STATES[asset.state]),
      tile?.kind && el("span.chip", { "data-kind": tile.kind }, kindName(tile.kind)),
      reimportButton(asset.source)),
    asset.diagnostics.map((diagnostic) => el("div.card", { "data-severity": diagnostic.severity }, diagnosticText(diagnostic, asset.source))),
    tile?.kind && [
      asset.state === "failed" && el("p.quiet", {}, "The game has the last good version, which is shown below."),
      picture(asset, tile, title),
      factTable(tile.kind, asset.facts, { cooked: size(tile.size), source_file: size(asset.source_size) }),
    ],
    history(asset),
    tile?.kind && [
      relations(asset),
      section("Settings", settings ?? el("p.quiet", {}, "All are the defaults."),
        asset.reason && el("p.quiet", {}, sentence(asset.reason)),
        el("p.quiet", {}, `They can be set in ${fileOf(asset.source)}.meta, or in galley.toml.`)),
      section("For code", el("dl", {}, el("dt", {}, "Name"), el("dd.code", {}, tile.name), el("dt", {}, "Id"), el("dd.code", {}, tile.id))),
    ],
  ];
}

let drawnFor = "";

const refreshDetails = oneAtATime(async () => {
  const { source, id } = place;
  if (!source) return;
  const asset = await get("asset", { source, id }).catch((error) => {
    if (isOutage(error)) throw error;
    return { gone: error.message };
  });
  if (source !== place.source || id !== place.id) return;
  const hadFocus = panel.contains(document.activeElement);
  draw(panel, [source, id, asset], () => {
    if (asset.gone) return [heading(fileOf(source), source), emptyState("file", sentence(asset.gone), "It may have been moved, renamed or deleted.")];
    return asset.skipped ? [heading(fileOf(source), source), skippedRow(asset.skipped)] : assetDetails(asset);
  });
  if (hadFocus && !panel.contains(document.activeElement)) panel.focus();
  if (drawnFor !== source + id) panel.scrollTop = 0;
  drawnFor = source + id;
});

export function startDetails() {
  onChange(refreshDetails);
  onMove(() => {
    const isOpening = panel.hidden && place.source;
    panel.hidden = !place.source;
    if (panel.hidden) draw(panel, null, () => null);
    if (isOpening) {
      opener = document.activeElement;
      // In the grid, the arrows go on to the next asset.
      if (opener !== byId("grid")) panel.focus();
    }
    refreshDetails();
  });
}
