/** All that the page does differently for the two kinds of regions, as in Python's `Method` protocol. */

import { core } from "../data/core";
import type { Place, Region } from "./view";

interface Method {
  /** Whether steps take this place's keyword as a plain term. */
  isTerm(place: Place): boolean;
  /** Whether quotes make a keyword a plain term even where a region is called so. */
  quotesTerms: boolean;
  /** Whether a delete takes all documents that hold the keyword, wherever they lie. */
  deletesByWord: boolean;
  /** Whether a merge's name stands for its parts' terms in later steps. */
  sumsTerms: boolean;
  /** Whether a trained enlarge always gives its region more cells. */
  enlargesSurely: boolean;
  /** The phrase that says what a region is, where readers would not guess it. */
  explanation?: "region_is_word";
  /** The keywords that every cell of a place starts with. */
  leadingKeywords(region: Region, part: Region): string[];
}

const COMMUNITIES: Method = {
  isTerm: () => false,
  quotesTerms: true,
  deletesByWord: false,
  sumsTerms: false,
  enlargesSurely: true,
  leadingKeywords: () => [],
};

/** In `sano` a region is its cells' first keyword. A sub-region is their second, which recurs in other regions. */
const KEYWORDS: Method = {
  isTerm: ({ sub }) => sub >= 0,
  quotesTerms: false,
  deletesByWord: true,
  sumsTerms: true,
  enlargesSurely: false,
  explanation: "region_is_word",
  leadingKeywords: (region, part) => [region.keyword, part.keyword],
};

export const method = core.regionsAreTerms ? KEYWORDS : COMMUNITIES;
