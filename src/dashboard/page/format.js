// Numbers and names, as people read them.

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A name keeps its case: a program's, or a setting's before a colon. */
export const sentence = (text) => text.replace(/^(?!galley|dxc)[a-z](?=[a-z]*[ ,;])/, (letter) => letter.toUpperCase());

export const kindName = (kind) => kind.replaceAll("_", " ");

export function size(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  let amount = bytes / 1000;
  let unit = 0;
  for (; amount >= 999.95 && unit < 3; unit++) amount /= 1000;
  return `${amount.toFixed(1)} ${"kMGT"[unit]}B`;
}

export function duration(seconds) {
  if (seconds < 0.001) return "<1 ms";
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(Math.round(seconds) / 60)} min ${Math.round(seconds) % 60} s`;
}

/** The time of day, and the date unless it is today's. */
export function moment(date) {
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { timeStyle: "short", ...(isToday ? {} : { dateStyle: "medium" }) });
}

export const fileOf = (path) => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** What to call an asset, and where it is: a file's folder, or the file that holds a part. */
export function label(asset) {
  const mark = asset.is_main ? -1 : asset.name.lastIndexOf(`#${asset.kind}/`);
  if (mark >= 0) return { title: asset.name.slice(mark + asset.kind.length + 2), place: fileOf(asset.source) };
  if (asset.name !== asset.source) return { title: asset.name, place: fileOf(asset.source) };
  return { title: fileOf(asset.source), place: folderOf(asset.source) };
}
