// What a live page asks of `somsite watch`. Every request goes to the page's own address.

import { t } from "../phrases";

export interface State {
  version: string;
  errors: string[];
  start: string[];
}

export interface KeepingLines {
  start: string;
  views: string;
  /** How many of the steps they keep. */
  kept: number;
}

function address(what: string, steps: string[] = []): string {
  const query = new URLSearchParams([["live", what], ...steps.map((step) => ["step", step])]);
  return `${location.pathname}?${query}`;
}

export async function ask<T>(what: "view" | "keep" | "index", steps: string[] = []): Promise<T> {
  const reply = await fetch(address(what, steps)).catch(() => {
    throw new Error(t("no_answer"));
  });
  if (!reply.ok) throw new Error(await reply.text());
  return (await reply.json()) as T;
}

/** A hidden tab lets go of its connection, since a browser allows one host only six. */
export function listen(onState: (state: State) => void): void {
  let events: EventSource | undefined;
  const connect = (): void => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(address("events"));
    events.onmessage = (event) => onState(JSON.parse(event.data) as State);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
