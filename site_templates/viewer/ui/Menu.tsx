/** A button that opens a few choices. A choice, Escape, Tab, Back or a press elsewhere closes them again. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { address } from "../model/state";
import { Icon, type IconName } from "./Icon";

/** The id of the menu that is open. */
const opened = signal("");

export function openMenu(id: string): void {
  opened.value = id;
}

// A menu's choices are about one address, so it closes when the reader goes to another.
address.subscribe(() => openMenu(""));

interface MenuProps {
  id: string;
  label: string;
  icon: IconName;
  children: ComponentChildren;
}

export function Menu({ id, label, icon, children }: MenuProps) {
  const open = opened.value === id;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (open) button.current?.focus();
  }, [open]);
  const show = (wanted: boolean) => {
    openMenu(wanted ? id : "");
    button.current?.focus();
  };
  const handlers = {
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      show(false);
    },
    onFocusOut({ relatedTarget }: FocusEvent) {
      if (relatedTarget && !button.current?.parentElement?.contains(relatedTarget as Node)) openMenu("");
    },
    onClick({ target }: MouseEvent) {
      if ((target as Element).closest(".choices button, .backdrop")) show(false);
    },
  };
  return (
    <div class="menu" {...(open && handlers)}>
      <button
        type="button"
        class="icon-button"
        ref={button}
        title={label}
        aria-label={label}
        aria-expanded={open}
        onClick={() => show(!open)}
      >
        <Icon name={icon} />
      </button>
      {open && (
        <>
          <div class="backdrop" />
          <div class="choices" id={id} tabIndex={-1}>
            {children}
          </div>
        </>
      )}
    </div>
  );
}
