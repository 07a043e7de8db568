const PATHS = {
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  back: "M14 6l-6 6 6 6",
  open: "M9 6H6v12h12v-3M13 5h6v6M19 5l-8 8",
  enlarge: "M14 5h5v5M19 5l-5 5M10 19H5v-5M5 19l5-5",
  delete: "M5 7h14M10 7V4.5h4V7M7 7l1 12.5h8L17 7",
  focus: "M4 9V5h4M16 5h4v4M20 15v4h-4M8 19H4v-4M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  merge: "M4 6h3l6 6h7M4 18h3l6-6M17 9l3 3-3 3",
  undo: "M9 5 5 9l4 4M5 9h9a5 5 0 0 1 0 10h-3",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  reset: "M4 11l8-7 8 7M6.5 9.5V19h11V9.5",
  flat: "M12 3.5l7.4 4.25v8.5L12 20.5l-7.4-4.25v-8.5z",
  more: "M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0",
  raise: "M6 15l6-6 6 6",
  lower: "M6 9l6 6 6-6",
  close: "M6 6l12 12M18 6 6 18",
  save: "M12 4v11M8 11l4 4 4-4M5 19h14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  name: IconName;
  label: string;
  /** A short word that is shown beside the icon. */
  word?: string;
  pressed?: boolean;
  onClick(): void;
}

export function IconButton({ name, label, word, pressed, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={word ? "icon-button worded" : "icon-button"}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={name} />
      {word}
    </button>
  );
}
