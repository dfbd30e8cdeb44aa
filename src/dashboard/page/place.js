// Where in the dashboard someone is. It is kept in the address, so that Back, reloading and bookmarks work.

const START = { view: "assets", q: "", kind: "", order: "", folder: "", source: "", id: "" };

export const place = { ...START };

const listeners = [];

export const onMove = (listener) => listeners.push(listener);

export function arrive() {
  const fields = new URLSearchParams(location.hash.slice(1));
  for (const key of Object.keys(START)) place[key] = fields.get(key) ?? START[key];
  listeners.forEach((listener) => listener());
}

/** With `replace`, the step is left out of the history, as each letter of a search should be. */
export function go(changes, { replace = false } = {}) {
  const fields = Object.entries({ ...place, ...changes }).filter(([key, value]) => value !== START[key]);
  history[replace ? "replaceState" : "pushState"](null, "", fields.length > 0 ? `#${new URLSearchParams(fields)}` : "/");
  arrive();
}

export const show = (asset, options) => go({ source: asset.source, id: asset.is_main === false ? asset.id : "" }, options);

export const isShown = (asset) => asset.source === place.source && (place.id ? asset.id === place.id : asset.is_main);

addEventListener("popstate", arrive);
