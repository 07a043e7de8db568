/** An address may be older than the page. This follows what has moved since, and says what is gone. */

import { facetAt } from "../facets/filters";
import { filterText } from "../facets/wording";
import { t } from "../phrases";
import { type Address, FIRST } from "./address";
import { titleOf } from "./names";
import { documentWithKey, presentName } from "./permalinks";
import { viewAfter } from "./resolve";
import { byFold, fold, isQuoted, mergedName, type Step, unquoted } from "./steps";
import { targetOf } from "./targets";
import { findPlace, type Place, placeCalled, regionAt, type View } from "./view";

/** The view that an address leads to, and what is open in it. `cell` and `doc` are -1 if none is open. */
export interface Selection {
  view: View;
  /** The open region or sub-region, whose detail map is drawn. */
  place?: Place;
  cell: number;
  doc: number;
}

/** The address to show in place of the one that was asked for, and why. */
export class Redirect extends Error {
  constructor(
    message: string,
    readonly address: Address,
  ) {
    super(message);
  }
}

/** A former name is never read as a plain term, which would take other documents. It is "" if gone. */
async function presentKeyword(view: View, keyword: string): Promise<string> {
  if (findPlace(view, keyword)) return keyword;
  // A term in quotes is never redirected, though a former name may itself have had quotes.
  const target = isQuoted(keyword) ? undefined : await targetOf(view, keyword);
  if (target?.place) return keyword;
  const present = presentName(keyword) ?? (target && presentName(target.keyword));
  if (present === undefined) return keyword;
  return findPlace(view, present) ? present : "";
}

/** Redirects a step that uses a former name. A merge keeps its own name, since later steps may use it. */
async function checkStep(address: Address, at: number): Promise<void> {
  const { steps } = address;
  const [view, step] = [await viewAfter(steps.slice(0, at)), steps[at]];
  for (const [i, keyword] of (step.kind === "map" ? [] : step.keywords).entries()) {
    const present = await presentKeyword(view, keyword);
    if (present === keyword) continue;
    if (!present)
      throw new Redirect(t("step_gone", { name: keyword }), { ...FIRST, steps: steps.slice(0, at) });
    const parts = step.keywords
      .toSorted(byFold)
      .map((each) => (findPlace(view, each) ? each : unquoted(each)));
    const name = step.kind === "merge" ? mergedName(step.name, parts) : "";
    const respelt: Step = { ...step, name, keywords: step.keywords.with(i, present) };
    throw new Redirect(t("renamed", { old: keyword, new: present }), {
      ...address,
      steps: steps.with(at, respelt),
    });
  }
}

function keywordsOf(view: View, place: Place): Pick<Address, "region" | "sub"> {
  return {
    region: view.regions[place.region].keyword,
    sub: place.sub < 0 ? "" : regionAt(view, place).keyword,
  };
}

function placeAt(view: View, address: Address): Place | undefined {
  const wanted = address.sub || address.region;
  if (!wanted) return undefined;
  const region = findPlace(view, address.region);
  if (region && !address.sub) return region;
  const parts = region ? view.regions[region.region].subregions : [];
  const sub = parts.findIndex(({ keyword }) => fold(keyword) === fold(wanted));
  const place = region && sub >= 0 ? { ...region, sub } : findPlace(view, wanted);
  if (place) return place;
  const present = findPlace(view, presentName(wanted) ?? "") ?? placeCalled(view, wanted);
  if (!present)
    throw new Redirect(t("region_gone", { name: wanted }), {
      ...address,
      [address.sub ? "sub" : "region"]: "",
    });
  throw new Redirect(t("renamed", { old: wanted, new: titleOf(regionAt(view, present)) }), {
    ...address,
    ...keywordsOf(view, present),
  });
}

function cellAt(view: View, address: Address): number {
  const cell = /^\d+$/.test(address.cell) ? Number(address.cell) : -1;
  if (address.cell && !(view.cellRegion[cell] >= 0))
    throw new Redirect(t("cell_gone"), { ...address, cell: "" });
  return cell;
}

function documentAt(view: View, address: Address): number {
  const doc = documentWithKey(address.page);
  if (!address.page || view.documentCell[doc] >= 0) return doc;
  if (doc < 0 || !address.steps.length) throw new Redirect(t("document_gone"), { ...address, page: "" });
  throw new Redirect(t("document_elsewhere"), { ...FIRST, page: address.page });
}

function checkFilters(address: Address): void {
  const lost = address.filters.find(([key]) => !facetAt(key));
  if (!lost) return;
  const filters = address.filters.filter(([key]) => key !== lost[0]);
  throw new Redirect(lost[0] === "new" ? t("nothing_new") : t("filter_gone", { facet: filterText(lost) }), {
    ...address,
    filters,
  });
}

async function selectionAsWritten(address: Address): Promise<Selection> {
  if (address.unreadable) throw new Redirect(t("address_unreadable"), FIRST);
  checkFilters(address);
  for (const at of address.steps.keys()) await checkStep(address, at);
  const view = await viewAfter(address.steps);
  return { view, place: placeAt(view, address), cell: cellAt(view, address), doc: documentAt(view, address) };
}

/** If the address cannot be followed as written, this rejects with one redirect that gives all the reasons. */
export function selectionAt(address: Address): Promise<Selection> {
  return selectionAsWritten(address).catch(async (first) => {
    if (!(first instanceof Redirect)) throw first;
    await selectionAt(first.address).catch((next) => {
      throw new Redirect(`${first.message} ${next.message}`, next instanceof Redirect ? next.address : FIRST);
    });
    throw first;
  });
}
