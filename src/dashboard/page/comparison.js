// A texture's source beside what was cooked from it. Both pictures pan and zoom as one.

import { address, get, isOutage, oneAtATime } from "./api.js";
import { byId, draw, el } from "./dom.js";
import { sentence } from "./format.js";
import { icon } from "./icons.js";
import { onChange } from "./live.js";

const SMALLEST_VIEW = 12; // In texels, at the closest zoom.
const PANS = { ArrowLeft: [0.1, 0], ArrowRight: [-0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] };

function verdict(psnr) {
  if (psnr === null) return ["sound", "Identical"];
  if (psnr >= 40) return ["sound", "Very close"];
  return psnr >= 32 ? ["fair", "Close"] : ["warned", "Worth a look"];
}

function score({ psnr, channels }) {
  const [grade, words] = verdict(psnr);
  return el("p.score", { "data-grade": grade },
    el("span.tag", {}, words),
    psnr !== null && el("span", { title: `Peak signal-to-noise ratio over ${channels}. Higher is closer.` }, `PSNR ${psnr.toFixed(1)} dB`));
}

function panes(subject, compared) {
  const frames = ["source", "cooked"].map((side) => el("div.pane", {},
    el("img", { src: address("comparison", { source: subject.source, id: subject.id, version: compared.version, side }), alt: side, draggable: "false" })));
  return el("div.panes", {}, frames.map((frame, index) =>
    el("figure", {}, frame, el("figcaption.quiet", {}, index === 0 ? "Source" : `Cooked · ${subject.format}`))));
}

/** Offsets are in panes, from the middle. */
function makeZoomable(pair, { width, height }) {
  const view = { zoom: 1, x: 0, y: 0 };
  const closest = Math.max(Math.max(width, height) / SMALLEST_VIEW, 1);
  const move = (factor, [x, y], [aboutX, aboutY] = [0, 0]) => {
    const zoom = Math.min(Math.max(view.zoom * factor, 1), closest);
    const within = (offset) => Math.min(Math.max(offset, (1 - zoom) / 2), (zoom - 1) / 2);
    view.x = within(aboutX + ((view.x - aboutX) * zoom) / view.zoom + x);
    view.y = within(aboutY + ((view.y - aboutY) * zoom) / view.zoom + y);
    view.zoom = zoom;
    for (const image of pair.querySelectorAll("img")) {
      image.style.transform = `translate(${view.x * 100}%, ${view.y * 100}%) scale(${zoom})`;
      image.classList.toggle("pixels", zoom * Math.min(image.clientWidth / width, image.clientHeight / height) >= 2);
    }
  };
  for (const pane of pair.querySelectorAll(".pane")) {
    pane.addEventListener("wheel", (event) => {
      event.preventDefault();
      const box = pane.getBoundingClientRect();
      move(Math.exp(-event.deltaY / 400), [0, 0], [(event.clientX - box.x) / box.width - 0.5, (event.clientY - box.y) / box.height - 0.5]);
    }, { passive: false });
    pane.addEventListener("pointerdown", (event) => pane.setPointerCapture(event.pointerId));
    pane.addEventListener("pointermove", (event) => {
      if (pane.hasPointerCapture(event.pointerId)) move(1, [event.movementX / pane.clientWidth, event.movementY / pane.clientHeight]);
    });
  }
  pair.addEventListener("keydown", ({ key }) => move({ "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key] ?? 1, PANS[key] ?? [0, 0]));
  pair.tabIndex = 0;
  move(1, [0, 0]);
}

function openCloseup(subject, compared) {
  const dialog = byId("closeup");
  const pair = panes(subject, compared);
  dialog.replaceChildren(
    el("header", {},
      el("h2.clip", {}, subject.title),
      score(compared),
      el("span.quiet", {}, "Scroll or press + and − to zoom. Drag or use the arrows to pan.", compared.is_shrunk && " Shown below full size."),
      el("button.plain", { onclick: () => dialog.close(), "aria-label": "Close" }, icon("close"))),
    pair);
  dialog.showModal();
  makeZoomable(pair, compared);
  pair.focus();
}

const holder = el("section.comparison");
let wanted = null;
let metOutage = false;

const compare = oneAtATime(async () => {
  const subject = wanted;
  const compared = await get("comparison", { source: subject.source, id: subject.id }).catch((error) => ({ error }));
  if (subject !== wanted) return;
  metOutage = Boolean(compared.error) && isOutage(compared.error);
  if (metOutage) return;
  draw(holder, [subject, compared], () => {
    if (compared.error) return [subject.standIn(), el("p.quiet", {}, sentence(`${compared.error.message}.`))];
    const onclick = () => openCloseup(subject, compared);
    const pair = panes(subject, compared);
    pair.addEventListener("click", onclick);
    pair.classList.toggle("pixels", Math.max(compared.width, compared.height) <= 96);
    return [pair, el("footer", {}, score(compared), el("button.action", { onclick, "data-key": "closeup" }, icon("enlarge"), "Compare closely"))];
  });
});

onChange(() => metOutage && compare());

/** Always the same element, so that its pictures stay while the details around it are drawn again. */
export function comparison(subject) {
  if (JSON.stringify(subject) !== JSON.stringify(wanted)) {
    wanted = subject;
    draw(holder, subject, () => [
      el("div.panes", {}, ["Source", "Cooked"].map((side) => el("figure", {}, el("div.pane"), el("figcaption.quiet", {}, side)))),
      el("footer", {}, el("p.score.quiet", {}, "Comparing…")),
    ]);
    compare();
  }
  return holder;
}
