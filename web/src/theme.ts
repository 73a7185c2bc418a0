/** Light or dark: the system's choice, until the button is pressed. */

import { byId } from "./dom.ts";

const KEY = "grundy-theme";

/** Storage throws where a browser blocks it, and the theme is then simply not kept. */
function stored(use: (storage: Storage) => string | null | void): string | null | void {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function offerThemes(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = stored((storage) => storage.getItem(KEY));
  const isDark = (): boolean => (chosen ? chosen === "dark" : system.matches);
  const apply = (): void => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", String(isDark()));
    dispatchEvent(new Event("themechange"));
  };
  byId("theme").addEventListener("click", () => {
    const theme = (chosen = isDark() ? "light" : "dark");
    stored((storage) => storage.setItem(KEY, theme));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
