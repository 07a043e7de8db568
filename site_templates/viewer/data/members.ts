/** The documents that a group is made of, as generator/page/published.py writes them. */

import { once } from "../memo";
import { hasBlock, readBlock } from "./packet";

export type Member = [title: string, url: string, date: string];

/** For each document, its members. It is empty on a map without groups. */
export const allMembers = once(async () =>
  hasBlock("members") ? (await readBlock<Member[][]>("members")).head : [],
);
