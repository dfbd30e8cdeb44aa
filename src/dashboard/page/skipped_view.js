// Files that are in the project's folder and are no assets, each with the reason.

import { get, oneAtATime } from "./api.js";
import { byId, draw, el } from "./dom.js";
import { counted, number, sentence } from "./format.js";
import { onChange } from "./live.js";
import { onMove, place } from "./place.js";
import { emptyState, fileLink, pathText } from "./widgets.js";

const REFRESH_MS = 3000;

const TAGS = {
  no_importer: "No importer", ignored: "Ignored", hidden: "Hidden", working_file: "Working file",
  input: "Side file", unusable: "Unusable", new: "New",
};

export function skippedRow({ path, why, message, help, readers, reader_count: readerCount }) {
  return el("article.skip", { "data-why": why },
    el("div.path", {}, pathText(path)),
    el("div", {},
      el("p.message", {}, sentence(message)),
      help && el("p.help", {}, sentence(help)),
      readers.length > 0 && el("p.readers", {}, readers.map(fileLink),
        readerCount > readers.length && el("span.quiet", {}, `and ${number(readerCount - readers.length)} more`))),
    el("span.tag", {}, TAGS[why]));
}

const refreshSkipped = oneAtATime(async () => {
  const { q, view } = place;
  if (view !== "skipped" || document.hidden) return;
  const { total, files } = await get("skipped", { q });
  draw(byId("skipped"), [q, total, files], () => {
    if (total === 0 && q) return emptyState("search", "No skipped file matches", "It may be an asset: look under Assets.");
    if (total === 0) return emptyState("sound", "Nothing is skipped", "Every file in the project's folder is a source.");
    return [
      el("p.lead.quiet", {}, `${counted(total, "file")} in the project's folder ${total === 1 ? "is not an asset" : "are not assets"}.`,
        total > files.length && ` These are the first ${files.length}: search to find another.`),
      files.map(skippedRow),
    ];
  });
});

export function startSkipped() {
  onMove(refreshSkipped);
  onChange(refreshSkipped);
  setInterval(refreshSkipped, REFRESH_MS);
}
