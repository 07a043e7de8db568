/** The search's own words, in the language of `<html lang>`. */

import { t as common, number } from "../phrases";

const en = {
  didYouMean: (words: string) => `Did you mean “${words}”?`,
  inText: "In the text",
  orderUnknown: "word order unknown",
  unsure: (n: number, phrase: string) =>
    `${common.pages(n)} may have the words of “${phrase}” in another order. This file holds only the openings of texts.`,
  unsurelyLeftOut: (n: number, phrase: string) =>
    `${common.pages(n)} left out may have the words of “${phrase}” in another order. This file holds only the openings of texts.`,
  thinned: (n: number) =>
    `To keep this file small, search covers each page's title and its ${number(n)} most telling words.`,
  unpaired: "To keep this file small, search knows the word order of fewer phrases.",
};

const ja: typeof en = {
  didYouMean: (words) => `もしかして「${words}」？`,
  inText: "本文",
  orderUnknown: "語順は不明",
  unsure: (n, phrase) =>
    `${common.pages(n)}は、「${phrase}」の語を別の順序で含む可能性があります。このファイルには本文の冒頭しかありません。`,
  unsurelyLeftOut: (n, phrase) =>
    `除いたうちの${common.pages(n)}は、「${phrase}」の語を別の順序で含む可能性があります。このファイルには本文の冒頭しかありません。`,
  thinned: (n) => `ファイルを小さくするため、検索の対象は各ページのタイトルと特徴的な${number(n)}語です。`,
  unpaired: "ファイルを小さくするため、語順を確認できる語句を減らしています。",
};

export const say = document.documentElement.lang === "ja" ? ja : en;
