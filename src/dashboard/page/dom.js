// Building the page. Data only ever becomes text nodes and attribute values, never markup.

export const byId = (id) => document.getElementById(id);

// Control characters, and those that turn text around, could make one file's name look like another's.
const UNSEEN = /[\u0000-\u001f\u007f\u202a-\u202e\u2066-\u2069]/g;

export const visible = (text) => text.replace(UNSEEN, "\ufffd");

const nodesOf = (children) =>
  children.flat(Infinity).filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : visible(String(child))));

/** `tag` is as in "button.plain". `on...` attributes take functions, and `style` an object. Empty children are left out. */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key === "style") Object.entries(value).forEach(([property, setting]) => node.style.setProperty(property, setting));
    else node.setAttribute(key, key === "title" || key === "aria-label" ? visible(String(value)) : value);
  }
  node.append(...nodesOf(children));
  return node;
}

export function setText(node, text) {
  if (node.textContent !== visible(text)) node.textContent = visible(text);
}

const drawnFrom = new WeakMap();

/**
 * Fills `container` with what `build` gives, unless it shows the same `data` already. Elements with a `data-key`
 * keep their focus, and stay folded or unfolded.
 */
export function draw(container, data, build) {
  const signature = JSON.stringify(data);
  if (drawnFrom.get(container) === signature) return;
  drawnFrom.set(container, signature);
  const focused = container.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  const folds = new Map([...container.querySelectorAll("details")].map((fold) => [fold.dataset.key, fold.open]));
  container.replaceChildren(...nodesOf([build()]));
  for (const node of container.querySelectorAll("[data-key]")) {
    if (folds.has(node.dataset.key)) node.open = folds.get(node.dataset.key);
    if (node.dataset.key === focused) node.focus({ preventScroll: true });
  }
}
