// What a live page shows over the map: the errors and notes of the build.

import { t } from "../phrases";

type Style = Partial<Record<keyof CSSStyleDeclaration, string>>;

const FLOATING: Style = {
  position: "fixed",
  zIndex: "1000",
  left: "50%",
  transform: "translateX(-50%)",
  boxSizing: "border-box",
  width: "max-content",
  maxWidth: "min(46rem, 94vw)",
  maxHeight: "60vh",
  overflow: "auto",
  padding: "0.5rem 0.9rem",
  borderRadius: "8px",
  boxShadow: "0 2px 12px #0006",
  color: "#fff",
  font: "14px/1.5 system-ui, sans-serif",
};
const CODE: Style = {
  margin: "0.4rem 0",
  whiteSpace: "pre-wrap",
  overflowWrap: "anywhere",
  font: "13px/1.5 ui-monospace, monospace",
};

// The page's policy forbids style attributes and unknown style sheets, but allows the style object.
function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  style: Style,
  ...children: (Node | string)[]
) {
  const made = document.createElement(tag);
  Object.assign(made.style, style);
  made.append(...children);
  return made;
}

function replace(id: string, panel?: HTMLElement): void {
  document.getElementById(id)?.remove();
  if (panel) document.body.append(Object.assign(panel, { id }));
}

export function showErrors(errors: string[]): void {
  const panel = element(
    "div",
    { ...FLOATING, top: "0.5rem", background: "#8f1d1d" },
    element("strong", {}, t("build_failed")),
    ...errors.map((error) => element("pre", CODE, error)),
  );
  panel.role = "alert";
  replace("somsite-errors", errors.length ? panel : undefined);
}

/** Such as the new documents that a delete has taken, which the author would otherwise never see. */
export function showNotes(notes: string[]): void {
  const panel = element(
    "details",
    { ...FLOATING, top: "0.5rem", zIndex: "999", background: "#1f2937" },
    element("summary", { cursor: "pointer" }, t("build_notes")),
    ...notes.map((note) => element("pre", CODE, note)),
  );
  // Each edit reloads the page, and notes that were shown before then stay folded.
  const key = `somsite notes ${location.pathname}`;
  panel.open = sessionStorage.getItem(key) !== notes.join("\n");
  sessionStorage.setItem(key, notes.join("\n"));
  replace("somsite-notes", notes.length ? panel : undefined);
}
