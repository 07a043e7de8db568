/** The page's side of `somsite watch`: its state, questions to it, and edits. */

import { signal } from "@preact/signals";
import { t } from "../phrases";

export interface State {
  version: string;
  errors: string[];
  notes: string[];
  secret: string;
  editor: {
    file: string;
    unsaved: number;
    undo: boolean;
    redo: boolean;
    dropped: number;
    /** False where regions are terms, which decide where a document lies. */
    canSort: boolean;
    topics: string[];
    hidden: string[];
  } | null;
}

/** As `Request` in generator/watch/edits.py. */
export interface Edit {
  action:
    | "rename"
    | "merge"
    | "hide"
    | "move"
    | "topic"
    | "dissolve"
    | "show"
    | "keep"
    | "undo"
    | "redo"
    | "save";
  name?: string;
  regions?: string[];
  documents?: number[];
  words?: string[];
  steps?: string[];
}

export interface Outcome {
  state: State;
  /** The other documents that have moved, by their numbers in the next version of the page. */
  moved?: number[];
  hidden?: number;
  /** Those of a view that was kept under a title. */
  steps?: string[];
}

/** The phrases that the server may refuse an edit with. */
type Refusal =
  | "name_in_use"
  | "title_taken"
  | "nothing_left"
  | "not_on_first_view"
  | "overruled"
  | "page_outdated"
  | "spec_changed"
  | "spec_read_only";

/** The state that this page was served with, and the latest one. */
export const served = JSON.parse(document.getElementById("somsite-state")?.textContent ?? "{}") as State;
export const state = signal(served);
/** True while an edit is on its way. The page must not reload before it has the reply. */
export const sending = signal(false);

function address(what: string, steps: string[] = []): string {
  const query = new URLSearchParams([["live", what], ...steps.map((step) => ["step", step])]);
  return `${location.pathname}?${query}`;
}

async function fetched<T>(url: string, options?: RequestInit): Promise<T> {
  const reply = await fetch(url, options).catch(() => {
    throw new Error(t("no_answer"));
  });
  if (reply.ok) return (await reply.json()) as T;
  if (reply.headers.get("Content-Type") !== "application/json") throw new Error(await reply.text());
  const { phrase, message } = await reply.json();
  throw new Error(phrase ? t(phrase as Refusal) : message);
}

export function ask<T>(what: "view" | "doubts" | "index", steps: string[] = []): Promise<T> {
  return fetched(address(what, steps));
}

export function post(edit: Edit): Promise<Outcome> {
  return fetched(address("edit"), {
    method: "POST",
    headers: { "Content-Type": "application/json", "Somsite-Secret": state.value.secret },
    body: JSON.stringify({ ...edit, version: served.version }),
  });
}

/** A hidden tab closes its connection, since a browser allows only six connections to one host. */
export function listen(): void {
  let events: EventSource | undefined;
  const connect = (): void => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(address("events"));
    events.onmessage = (event) => {
      state.value = JSON.parse(event.data) as State;
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
