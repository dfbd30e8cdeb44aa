import { byId } from "./dom.js";
import { icon } from "./icons.js";

const THEMES = ["system", "light", "dark"];

export function startTheme() {
  const button = byId("theme");
  const apply = (theme) => {
    document.documentElement.dataset.theme = theme;
    button.replaceChildren(icon(theme));
    button.title = button.ariaLabel = `Theme: ${theme}`;
  };
  apply(THEMES.find((theme) => theme === localStorage.getItem("theme")) ?? "system");
  button.addEventListener("click", () => {
    const next = THEMES[(THEMES.indexOf(document.documentElement.dataset.theme) + 1) % THEMES.length];
    localStorage.setItem("theme", next);
    apply(next);
  });
}
