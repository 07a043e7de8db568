/** A button that opens a few choices. A choice, Escape, Tab or a press elsewhere closes them again. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface MenuProps {
  id: string;
  label: string;
  icon: IconName;
  children: ComponentChildren;
}

export function Menu({ id, label, icon, children }: MenuProps) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const show = (wanted: boolean) => {
    setOpen(wanted);
    button.current?.focus();
  };
  const handlers = {
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      show(false);
    },
    onFocusOut({ relatedTarget }: FocusEvent) {
      if (relatedTarget && !button.current?.parentElement?.contains(relatedTarget as Node)) setOpen(false);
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
