// The bar at the top of the page.
import type { ComponentChildren } from "preact";
import { Button } from "./parts.tsx";

/** The page follows the system until this is used. */
function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

export function TopBar({ status, children }: { status: ComponentChildren; children?: ComponentChildren }) {
  return (
    <header class="top">
      <h1>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M2 3h12M4 6v8M8 6v8M12 6v8" />
        </svg>
        Wicket
      </h1>
      {children}
      <span class="status">{status}</span>
      <Button kind="quiet" label="Switch between light and dark" onClick={switchTheme}>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" />
          <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
        </svg>
      </Button>
    </header>
  );
}
