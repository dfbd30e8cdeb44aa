// Line drawings on a square of 24.

const PATHS = {
  texture: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h.5",
  mesh: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  material: "M12 4a8 8 0 100 16 8 8 0 000-16zM8 11a4.5 4.5 0 013-3",
  audio: "M4 11v2M8 8v8M12 4v16M16 9v6M20 11v2",
  animation: "M3 12h3M18 12h3M12 6l6 6-6 6-6-6z",
  skeleton: "M12 3a2 2 0 100 4 2 2 0 000-4zM12 7v7l-4 7M12 14l4 7M6 12l6-3 6 3",
  shader: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  pipeline: "M3 9h5v6H3zM16 9h5v6h-5zM8 12h8",
  level: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  atlas: "M4 4h16v16H4zM4 13h9M13 4v16M13 9h7",
  config: "M4 7h16M4 12h16M4 17h16M9 5v4M15 10v4M8 15v4",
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

/** A name that has no drawing, such as a project's own kind, gets that of a file. */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.dataset.icon = name;
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", Object.hasOwn(PATHS, name) ? PATHS[name] : PATHS.file);
  return svg;
}
