// Line drawings on a square of 24.

const PATHS = {
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  failed: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7.5V13M12 16.5v.1",
  warned: "M12 4l9 16H3zM12 10v4.5M12 17.3v.1",
  sound: "M12 3a9 9 0 100 18 9 9 0 000-18zM8 12.5l3 3 5-6",
  waiting: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  busy: "M12 3a9 9 0 109 9",
  stopped: "M12 3a9 9 0 100 18 9 9 0 000-18zM10 9v6M14 9v6",
  again: "M20 5v5h-5M19.5 10A8 8 0 1019 16",
  close: "M6 6l12 12M18 6L6 18",
  enlarge: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  light: "M12 8a4 4 0 100 8 4 4 0 000-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5",
  dark: "M20 14A8 8 0 1110 4a6.5 6.5 0 0010 10z",
  system: "M3 5h18v11H3zM9 20h6M12 16v4",
};

const SVG = "http://www.w3.org/2000/svg";

const kindPaths = new Map();
const kindColors = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, kindColors];

/** Takes the colour and drawing of each kind that galley's modules describe. */
export function setKindLooks(looks = []) {
  for (const { kind, color, icon: path } of looks) {
    if (kindPaths.has(kind)) continue;
    kindPaths.set(kind, path);
    kindColors.insertRule(`[data-kind="${CSS.escape(kind)}"] { --kind: ${color}; }`);
  }
}

/** A name that has no drawing, such as the kind of a project's command, gets that of a file. */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.dataset.icon = name;
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", kindPaths.get(name) || (Object.hasOwn(PATHS, name) ? PATHS[name] : PATHS.file));
  return svg;
}
