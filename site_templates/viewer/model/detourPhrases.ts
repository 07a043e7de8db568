/** What the page says of an address that it cannot follow as written, in the language of `<html lang>`. */

const en = {
  unreadable: "This address cannot be read, so the whole map is shown.",
  renamed: (old: string, present: string) => `“${old}” is now called “${present}”.`,
  regionGone: (name: string) => `The region “${name}” is no longer on this map.`,
  stepGone: (name: string) => `The region “${name}” is no longer on this map, so the steps stop before it.`,
  cellGone: "The cell in this address is no longer on this map.",
  pageGone: "The page in this address is no longer on this map.",
  pageElsewhere: "The steps in this address now leave its page out, so it is shown on the whole map.",
  filterGone: (name: string) => `This map has no “${name}” to filter by.`,
  nothingNew: "No page is new in this edition.",
};

const ja: typeof en = {
  unreadable: "このアドレスは読み取れないため、全体を表示しています。",
  renamed: (old, present) => `「${old}」は「${present}」という名前になりました。`,
  regionGone: (name) => `領域「${name}」はこの地図からなくなりました。`,
  stepGone: (name) => `領域「${name}」はこの地図からなくなったため、その手前の操作までを表示しています。`,
  cellGone: "このアドレスのセルはこの地図からなくなりました。",
  pageGone: "このアドレスのページはこの地図からなくなりました。",
  pageElsewhere: "このアドレスの操作ではページが除かれるようになったため、全体の地図で表示しています。",
  filterGone: (name) => `この地図は「${name}」では絞り込めません。`,
  nothingNew: "この版に新着のページはありません。",
};

export const d = document.documentElement.lang === "ja" ? ja : en;
