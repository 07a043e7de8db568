/** Runs only in pages that `somsite watch` serves. It reloads them, fetches what they lack, and adds the editor. */

import { computed, effect } from "@preact/signals";
import { once } from "../memo";
import { startEditor } from "./Editor";
import { showErrors, showNotes } from "./panels";
import { ask, listen, sending, served, state } from "./server";

const live = {
  fetchView: (steps: string[]) => ask("view", steps),
  fetchIndex: once(() => ask("index")),
  startEditor,
};
Object.assign(window, { somsiteLive: live });

// The server repeats its state, which must not unfold the notes again.
const notes = computed(() => JSON.stringify(state.value.notes));
effect(() => showNotes(JSON.parse(notes.value)));
effect(() => showErrors(state.value.errors));

let leaving = false;
effect(() => {
  const { version, errors } = state.value;
  if (version === served.version || sending.value || leaving) return;
  leaving = true;
  // A map whose spec was removed has neither a version nor an error.
  if (version || errors.length) location.reload();
  else location.assign("./");
});
listen();
