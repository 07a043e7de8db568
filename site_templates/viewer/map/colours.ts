/** Colours, mixed as they are written: in sRGB, with no lighting model between them and the screen. */

import { Color, ColorManagement } from "three";
import { core } from "../data/core";
import type { Means } from "../facets/means";
import { memo } from "../memo";
import type { Grouping } from "../model/grouping";
import type { Shown } from "../model/shown";
import type { Place, View } from "../model/view";

ColorManagement.enabled = false;

const [PALETTE, MIXED_PALETTE] = [core.palette, core.mixedPalette].map((all) =>
  all.map((each) => new Color(each)),
);
const GREY = new Color("#a3a8b0");
export const LOW_TO_HIGH = ["#7059d0", "#3596c0", "#4fbf8b", "#f2d64b"].map((colour) => new Color(colour));
/** Turns of hue and steps of lightness that set a region's sub-regions apart. */
const SHADES = [
  [0, 0],
  [0.06, 0.15],
  [-0.06, -0.14],
  [-0.07, 0.17],
  [0.07, -0.15],
  [0.13, 0.04],
  [-0.13, 0.02],
  [0, 0.25],
  [0, -0.24],
];

export interface Theme {
  dark: boolean;
  ground: Color;
  ink: Color;
}

export const PRINT: Theme = { dark: false, ground: new Color("#ffffff"), ink: new Color("#1d2330") };

/** The theme is read from the style sheet, so that a site's own colours reach the map. */
export const themeOf = memo((dark: boolean): Theme => {
  const { style } = document.documentElement; // Where the page has the site's style, `siteColours.ts` sets it.
  const body = getComputedStyle(document.body);
  const backgroundColor = style.getPropertyValue("--ground") || body.backgroundColor;
  const color = style.getPropertyValue("--ink") || body.color;
  return { dark, ground: new Color(backgroundColor), ink: new Color(color) };
});

export function mix(from: Color, to: Color, share: number): Color {
  return from.clone().lerp(to, share);
}

export function css(colour: Color): string {
  return `#${colour.getHexString()}`;
}

export function placeColour(view: View, { region, sub }: Place, contrast = 1): Color {
  const { colour, mixed, subregions } = view.regions[region];
  const base = (mixed ? MIXED_PALETTE : PALETTE)[colour];
  if (!mixed && subregions[sub]?.mixed) return mix(base, MIXED_PALETTE[colour], contrast);
  const [turn, step] = SHADES[Math.max(sub, 0) % SHADES.length];
  const { h, s, l } = base.getHSL({ h: 0, s: 0, l: 0 });
  const middle = sub < 0 ? l : Math.min(Math.max(l, 0.46), 0.62);
  return mix(base, new Color().setHSL(h + turn, sub < 0 ? s : Math.min(s, 0.66), middle + step), contrast);
}

/** The colour of a place's mark. It is grey while a facet colours the map, so that it looks like no value. */
export function markColour({ view, grouping, means }: Shown, place: Place): string {
  if (means) return css(amountColour(means, means.of(place)));
  return css(grouping ? GREY : placeColour(view, place));
}

function rampColour(share: number): Color {
  const along = share * (LOW_TO_HIGH.length - 1);
  return mix(LOW_TO_HIGH[Math.floor(along)], LOW_TO_HIGH[Math.ceil(along)], along % 1);
}

export function amountColour(means: Means, amount: number): Color {
  return Number.isFinite(amount) ? rampColour(means.along(amount)) : GREY;
}

export function groupColour({ scale, names }: Grouping, group: number): Color {
  if (!(group < names.length)) return GREY;
  return scale ? rampColour(group / Math.max(names.length - 1, 1)) : PALETTE[group];
}

/** The colour of a document's mark in lists. */
export function documentColour({ view, grouping, means, place }: Shown, doc: number): Color {
  if (means) return amountColour(means, means.scale.amounts[doc]);
  if (grouping) return groupColour(grouping, grouping.documentGroup[doc]);
  const [region, sub] = [view.cellRegion, view.cellSubregion].map((of) => of[view.documentCell[doc]]);
  return placeColour(view, { region, sub: region === place?.region ? sub : -1 });
}
