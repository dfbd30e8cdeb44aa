// The keys of `galley info`, and an asset's settings, as rows that an artist can read.

import { el } from "./dom.js";
import { counted, duration, number } from "./format.js";

const rounded = (value) => (Number.isInteger(value) ? number(value) : String(Number(value.toPrecision(4))));

function valueText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return rounded(value);
  if (Array.isArray(value)) return value.length <= 8 && value.every((item) => typeof item !== "object") ? value.map(valueText).join(", ") : number(value.length);
  return value !== null && typeof value === "object" ? valueText(Object.keys(value)) : value ?? "";
}

const KINDS = {
  texture: (facts) => ({
    size: `${facts.width} × ${facts.height}`,
    format: `${facts.format.toUpperCase()}, ${facts.srgb ? "sRGB" : "linear"}`,
    mips: facts.mips,
    faces: facts.faces > 1 ? facts.faces : "",
    layers: facts.layers > 1 ? facts.layers : "",
  }),
  mesh: ({ bounds, lods, parts, material_slots: slots, morph_targets: morphs }) => ({
    size: bounds.max.map((end, axis) => Number((end - bounds.min[axis]).toPrecision(3))).join(" × "),
    triangles: lods.map((lod) => number(lod.triangles)).join(" → "),
    vertices: lods[0]?.vertices,
    parts,
    material_slots: slots,
    morph_targets: morphs || "",
  }),
  audio: ({ frames, sample_rate: rate, channels, codec, loop }) => ({
    length: duration(frames / rate),
    format: `${codec}, ${number(rate)} Hz, ${counted(channels, "channel")}`,
    loop: loop ? `${duration(loop.start / rate)} to ${duration(loop.end / rate)}` : "none",
  }),
  animation: (facts) => ({ length: duration(facts.duration), tracks: facts.tracks, keys: facts.keys, root_motion: Boolean(facts.root_motion) }),
};
KINDS.environment = KINDS.texture;

const IS_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Null if there is nothing to show. Ids are left out, since what an asset uses is listed by name. */
export function table(values, nameOf = (key) => key) {
  const rows = Object.entries(values).map(([key, value]) => [nameOf(key), valueText(value)]).filter(([, text]) => text && !IS_ID.test(text));
  return rows.length > 0 ? el("dl", {}, rows.map(([name, text]) => [el("dt", {}, name), el("dd", {}, text)])) : null;
}

export const factTable = (kind, facts, more) =>
  table({ ...(facts && Object.hasOwn(KINDS, kind) ? KINDS[kind](facts) : facts), ...more },
    (key) => key[0].toUpperCase() + key.slice(1).replaceAll("_", " "));
