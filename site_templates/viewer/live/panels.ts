// What a live page shows over the map: the errors and notes of the build, and the lines that keep a view.

import { t } from "../phrases";

export interface KeepingLines {
  start: string;
  views: string;
  /** How many of the view's steps these lines keep. */
  kept: number;
}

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
const BUTTON: Style = {
  marginLeft: "0.6rem",
  padding: "0 0.5rem",
  border: "1px solid",
  borderRadius: "4px",
  font: "inherit",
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
  panel.open = true;
  replace("somsite-notes", notes.length ? panel : undefined);
}

function offer(purpose: string, line: string): HTMLElement {
  const copy = element("button", BUTTON, t("copy"));
  copy.onclick = async () => {
    await navigator.clipboard.writeText(line);
    copy.textContent = t("copied");
  };
  const code = element("pre", { ...CODE, userSelect: "all" }, line);
  return element("div", { marginTop: "0.6rem" }, purpose, copy, code);
}

/** All views share this element, so that it stays open or closed from one to the next. */
const keeping = element("details", { ...FLOATING, bottom: "4rem", background: "#1f2937" });

export function hideKeepingLines(): void {
  keeping.remove();
}

export function showKeepingLines(lines: KeepingLines, steps: number): void {
  keeping.replaceChildren(
    element("summary", { cursor: "pointer" }, t("keep_view")),
    lines.kept < steps ? t("kept_up_to", { step: lines.kept }) : "",
    offer(t("as_start"), lines.start),
    offer(t("as_view"), lines.views),
  );
  replace("somsite-keep", keeping);
}
