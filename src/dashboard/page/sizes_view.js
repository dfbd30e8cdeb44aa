// A treemap of what ships. A folder opens on a click, and a file shows its details.

import { get, oneAtATime } from "./api.js";
import { byId, draw, el } from "./dom.js";
import { counted, fileOf, kindName, size } from "./format.js";
import { live, onChange } from "./live.js";
import { go, onMove, place, show } from "./place.js";
import { squarify } from "./squarify.js";
import { emptyState } from "./widgets.js";

const HEADING = 22;
const INSET = 3;
const SMALLEST_OPEN_FOLDER = 64;
const SMALLEST_LABEL = { width: 52, height: 24 };

let tree = null;

const placed = ({ x, y, width, height }) => ({ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });

function cellsOf(node, box) {
  const name = node.type === "rest" ? counted(node.count, "smaller item") : fileOf(node.path);
  const hasRoom = box.width >= SMALLEST_LABEL.width && box.height >= SMALLEST_LABEL.height;
  const title = `${node.path ?? name}: ${size(node.size)}`;
  const text = hasRoom && [el("span.clip", {}, name), el("span.amount", {}, size(node.size))];
  const attributes = { title, "data-kind": node.kind, style: placed(box) };
  if (node.type === "rest") return el("div.cell.rest", attributes, text);

  Object.assign(attributes, {
    onclick: () => (node.type === "folder" ? go({ folder: node.path }) : show({ source: node.path })),
    tabindex: hasRoom ? 0 : -1, "aria-label": title, "data-key": node.path,
  });
  const isOpen = node.children?.some((child) => child.type !== "rest") && Math.min(box.width, box.height) >= SMALLEST_OPEN_FOLDER;
  if (!isOpen) return el("button.cell", attributes, text);
  const inner = { x: box.x + INSET, y: box.y + HEADING, width: box.width - 2 * INSET, height: box.height - HEADING - INSET };
  return [el("button.cell.folder", attributes, text), cellsIn(inner, node.children)];
}

function cellsIn(box, nodes) {
  const largestFirst = nodes.toSorted((a, b) => b.size - a.size);
  return squarify(largestFirst.map((node) => node.size), box).map((part, index) => cellsOf(largestFirst[index], part));
}

function drawSizes() {
  const map = byId("treemap");
  const box = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
  if (!tree || box.width === 0 || box.height === 0) return;
  const names = tree.folder ? tree.folder.split("/") : [];
  draw(byId("crumbs"), [names, live.project], () => [fileOf(live.project ?? "") || "Project", ...names].map((name, depth) =>
    el("button.link", { onclick: () => go({ folder: names.slice(0, depth).join("/") }), "data-key": `crumb ${depth}` }, name)));
  draw(byId("size-total"), tree.size, () => `${size(tree.size)} cooked, before a pak compresses it`);
  draw(map, [tree, box], () =>
    (tree.size > 0 ? cellsIn(box, tree.children) : emptyState("atlas", "Nothing ships from here yet", "Files show up once they have cooked.")));
  draw(byId("legend"), tree.kinds, () => Object.entries(tree.kinds).sort((a, b) => b[1] - a[1]).map(([kind, bytes]) =>
    el("span.chip", { "data-kind": kind }, kindName(kind), el("span.quiet", {}, size(bytes)))));
}

const refreshSizes = oneAtATime(async () => {
  const { view, folder } = place;
  if (view !== "sizes") return;
  tree = { folder, ...(await get("sizes", { folder })) };
  drawSizes();
});

export function startSizes() {
  onMove(refreshSizes);
  onChange(refreshSizes);
  new ResizeObserver(drawSizes).observe(byId("treemap"));
}
