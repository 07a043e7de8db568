/** Lays a draft out from where its documents lay before. This needs no vectors, and trains nothing. */

import { core } from "../data/core";
import type { TermTable } from "../data/terms";
import { type Grid, neighboursOf } from "../map/hex";
import { memo, once } from "../memo";
import { method } from "../model/method";
import { isNamed } from "../model/names";
import type { Draft, Region, View } from "../model/view";
import { type Clumps, clumpsOf, gridOf, partQuotas, regionQuotas, weightOf } from "./shares";
import { seat, spread } from "./spreading";
import { bands, claim } from "./territories";

const CELL_KEYWORDS = 3;
/** The cost of a colour that is already in use. A neighbour that looks alike costs up to 1. */
const REUSE_COST = 0.2;

export function arranged(draft: Draft, terms: TermTable): View {
  const clumps = clumpsOf(draft);
  const grid = gridOf(draft, clumps);
  const cells = [...Array(grid.rows * grid.cols).keys()];
  const cellRegion = regionCells(grid, cells, clumps);
  const cellSubregion = new Int32Array(cells.length).fill(-1);
  const documentCell = new Int32Array(draft.documentRegion.length).fill(-1);
  clumps.forEach((parts, region) => {
    const patch = cells.filter((cell) => cellRegion[cell] === region);
    const quotas = partQuotas(parts.map(weightOf), patch.length);
    spread(grid, patch, parts.flat());
    const owner = claim(grid, patch, parts, quotas);
    parts.forEach((part, sub) => {
      const own = patch.filter((_, i) => owner[i] === sub);
      for (const cell of parts.length > 1 ? own : []) cellSubregion[cell] = sub;
      seat(grid, own, part, documentCell);
    });
  });
  const regions = coloured(grid, cellRegion, draft.regions);
  const { refilled } = draft.source;
  const laidOut = { ...grid, regions, documentCell, cellRegion, cellSubregion, refilled, sums: draft.sums };
  return {
    ...laidOut,
    layout: "kept",
    documentAlso: secondRegions(draft),
    cellKeywords: keywordsOf(draft, laidOut, terms),
  };
}

function regionCells(grid: Grid, cells: number[], clumps: Clumps): Int32Array {
  const [groups, quotas] = [
    clumps.map((parts) => parts.flat()),
    regionQuotas(
      clumps.map((parts) => parts.map(weightOf)),
      cells.length,
    ),
  ];
  spread(grid, cells, groups.flat());
  const owner = claim(grid, cells, groups, quotas);
  const cramped = clumps.some(
    (parts, region) => owner.filter((each) => each === region).length < parts.length,
  );
  return cramped ? bands(grid, quotas) : owner;
}

/** A region keeps its colour unless a neighbour has the same. */
function coloured(grid: Grid, cellRegion: Int32Array, regions: Region[]): Region[] {
  const touching = regions.map(() => new Set<number>());
  neighboursOf(grid).forEach((around, cell) => {
    const region = cellRegion[cell];
    for (const next of around)
      if (next >= 0 && cellRegion[next] !== region) touching[region].add(cellRegion[next]);
  });
  const colours = regions.map(({ colour }) => colour);
  for (const [region, others] of touching.entries()) {
    const beside = [...others].map((other) => colours[other]);
    if (colours[region] >= 0 && !beside.includes(colours[region])) continue;
    const costs = core.likeness.map((likeness, colour) =>
      beside.includes(colour)
        ? Infinity
        : beside.reduce(
            (cost, other) => cost + (likeness[other] ?? 0),
            colours.includes(colour) ? REUSE_COST : 0,
          ),
    );
    colours[region] = costs.indexOf(Math.min(...costs));
  }
  return regions.map((region, i) => ({ ...region, colour: colours[i] }));
}

function secondRegions({ source, regions }: Draft): Int32Array {
  const named = (keyword: string) => (region: Region) =>
    [region, ...region.subregions].some((part) => part.keyword === keyword);
  const heirs = source.regions.map(({ keyword }) => regions.findIndex(named(keyword)));
  return source.documentAlso.map((region) => heirs[region] ?? -1);
}

type LaidOut = Pick<View, "regions" | "documentCell" | "cellRegion" | "cellSubregion">;

/** A cell takes those keywords of its documents' old cells that they hold, and then its sub-region's. */
function keywordsOf(
  { source, retired }: Draft,
  { regions, documentCell, cellRegion, cellSubregion }: LaidOut,
  terms: TermTable,
) {
  const sorted = once(() => {
    const [members, thinned] = [Array.from(cellRegion, (): number[] => []), new Set<number>()];
    documentCell.forEach((cell, doc) => {
      if (cell >= 0) members[cell].push(doc);
      else thinned.add(source.documentCell[doc]);
    });
    return { members, thinned };
  });
  return memo((cell: number) => {
    const { members, thinned } = sorted();
    const region = regions[cellRegion[cell]];
    const part = region.subregions[cellSubregion[cell]] ?? region;
    const origins = new Set(members[cell].map((doc) => source.documentCell[doc]));
    const isHeld = (word: string, origin: number) => {
      const holders = terms.spelt(word)?.documents;
      // A term that the page cannot look up stays only if its old cell has lost no document.
      return holders ? members[cell].some((doc) => holders[doc]) : !thinned.has(origin);
    };
    const own = [...origins]
      .slice(0, CELL_KEYWORDS)
      .flatMap((origin) => source.cellKeywords(origin).filter((word) => isHeld(word, origin)));
    const name = isNamed(part) ? part.keyword : "";
    const words = new Set([...method.leadingKeywords(region, part), ...own, name, ...part.terms]);
    return [...words].filter((word) => word && word !== retired).slice(0, CELL_KEYWORDS);
  }, cellRegion.length);
}
