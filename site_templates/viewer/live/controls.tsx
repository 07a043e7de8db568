/** The editor's buttons and forms. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../phrases";
import { open, send } from "./editing";
import type { Edit } from "./server";

export function Action({ label, run }: { label: string; run: Edit | (() => unknown) }) {
  return (
    <button type="button" class="chip" onClick={() => (typeof run === "function" ? run() : send(run))}>
      {label}
    </button>
  );
}

export function Opener({ label, children }: { label: string; children: ComponentChildren }) {
  return <Action label={label} run={() => open(children)} />;
}

interface FormProps {
  children: ComponentChildren;
  /** The button that submits it, if it has one. */
  verb?: string;
  ready?: boolean;
  onSubmit?(): unknown;
}

export function Form({ children, verb, ready, onSubmit }: FormProps) {
  const element = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    const control = element.current?.querySelector<HTMLElement>("input, button");
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit?.();
  };
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.stopPropagation();
    open();
  };
  return (
    <form ref={element} onSubmit={submit} onKeyDown={closeOnEscape}>
      {children}
      <p class="buttons">
        {verb && (
          <button type="submit" class="primary" disabled={!ready}>
            {verb}
          </button>
        )}
        <button type="button" class="more" onClick={() => open()}>
          {t("cancel")}
        </button>
      </p>
    </form>
  );
}

interface NameProps {
  label: string;
  verb: string;
  initial?: string;
  ready?: boolean;
  above?: ComponentChildren;
  children?: ComponentChildren;
  onName(name: string): unknown;
}

export function NameForm({ label, verb, initial = "", ready = true, above, children, onName }: NameProps) {
  const [name, setName] = useState(initial);
  return (
    <Form verb={verb} ready={ready && Boolean(name.trim())} onSubmit={() => onName(name.trim())}>
      {above}
      <label class="field">
        {label}
        <input
          type="text"
          dir="auto"
          maxLength={80}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      {children}
    </Form>
  );
}
