// Pieces that several views share.

import { address, post } from "./api.js";
import { byId, el, setText } from "./dom.js";
import { fileOf, folderOf, label, sentence } from "./format.js";
import { icon } from "./icons.js";
import { live, poll } from "./live.js";
import { show } from "./place.js";

const LARGEST_PIXEL_ART = 64;
const TOAST_MS = 8000;

/** With `delay`, in milliseconds, a tile that is only scrolled past asks for no picture. */
export function thumbnail(asset, delay = 0) {
  const standIn = () => icon(asset.kind || asset.health);
  const frame = el("span.thumb", { "data-kind": asset.kind, "data-health": asset.health });
  if (!asset.preview) {
    frame.append(standIn());
    return frame;
  }
  const image = el("img", {
    alt: "",
    draggable: "false",
    onload: () => image.classList.toggle("pixels", Math.max(image.naturalWidth, image.naturalHeight) <= LARGEST_PIXEL_ART),
    onerror: () => image.replaceWith(standIn()),
  });
  const load = () => {
    image.src = address("preview", asset.preview);
    frame.prepend(image);
  };
  if (delay > 0) setTimeout(() => frame.isConnected && load(), delay);
  else load();
  return frame;
}

export function assetLink(asset, ...more) {
  const { title, place } = label(asset);
  return el("button.row", { onclick: () => show(asset), title: asset.name, "data-key": `asset ${asset.id}` },
    thumbnail(asset),
    el("span.names", {}, el("span.clip", {}, title), el("span.quiet.clip", {}, [asset.kind, place].filter(Boolean).join(" · "))),
    more);
}

export const pathText = (path) => [el("strong", {}, fileOf(path)), folderOf(path) && el("span.quiet", {}, folderOf(path))];

export const fileLink = (path) =>
  el("button.link", { onclick: () => show({ source: path }), "data-key": `file ${path}` }, path);

/** The place is named only where it is not simply `source`. */
export function diagnosticText({ path, line, severity, message, help }, source) {
  const where = [path !== source && fileOf(path), line && `line ${line}`].filter(Boolean).join(", ");
  return el("div.diagnostic", { "data-severity": severity },
    el("p.message", {}, where && el("span.where", {}, where), sentence(message)),
    help && el("p.help", {}, sentence(help)));
}

export const emptyState = (mark, title, text) => el("div.empty", {}, icon(mark), el("h3", {}, title), el("p", {}, text));

let toastTimer;

function toast(text) {
  setText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
}

export function reimportButton(source) {
  const onclick = async () => {
    try {
      await post("reimport", { source }, live.token);
      toast(`${fileOf(source)} is being imported again.`);
      poll();
    } catch (error) {
      toast(error.status ? [error.message, error.help].filter(Boolean).join(": ") : "galley is not running.");
    }
  };
  return el("button.action.reimport", { onclick, "aria-label": `Reimport ${source}`, "data-key": `reimport ${source}` },
    icon("again"), "Reimport");
}
