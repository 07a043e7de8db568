/** Why a document matched the search, with the words marked. */

import { contentsOf, facets, valuesOf } from "../data/core";
import { allMembers, type Member } from "../data/members";
import { type Index, wordIndex } from "../data/words";
import { facetName } from "../facets/wording";
import type { Finding } from "../model/search";
import { shown } from "../model/state";
import { holds, regionAt } from "../model/view";
import { t } from "../phrases";
import { isJapaneseNegative, negationOf } from "../search/negation";
import { spansIn } from "../search/patterns";
import { plainWithParts } from "../search/query";
import { useLoaded } from "./loading";

const [BEFORE_MATCH, SNIPPET] = [30, 100];

type Reason = [label: string, text: string];

function wanted(): Finding[] {
  return shown.value.findings.filter(({ clause, optional }) => !clause.unwanted && !optional);
}

/** A phrase is marked whole, and never by its words. */
function patternsOf({ clause, whole, parts }: Finding): RegExp[] {
  return [whole, ...(clause.quoted ? [] : parts)].map(({ pattern }) => pattern);
}

function shows(text: string, finding: Finding): boolean {
  const has = ({ pattern }: { pattern: RegExp }) => plainWithParts(text).search(pattern) >= 0;
  return (
    has(finding.whole) || (!finding.clause.quoted && finding.parts.length > 0 && finding.parts.every(has))
  );
}

export function Marked({ text }: { text: string }) {
  const patterns = wanted().flatMap(patternsOf);
  const cuts = [0, ...(patterns.length ? spansIn(text, patterns).flat() : [])];
  const pieces = cuts.map((cut, i) => text.slice(cut, cuts[i + 1]));
  return <>{pieces.map((piece, i) => (i % 2 ? <mark key={cuts[i]}>{piece}</mark> : piece))}</>;
}

/** The passage around the first match in the text. */
function snippet(text: string, findings: Finding[]): string {
  const patterns = findings.flatMap(patternsOf);
  // Marking is slow, so only the line that has the match is marked.
  const line = text
    .split("\n")
    .find((each) => patterns.some((pattern) => plainWithParts(each).search(pattern) >= 0));
  const [first] = spansIn(line ?? "", patterns);
  if (!line || !first) return "";
  const before = line.slice(0, first[0]);
  const lead =
    before.length > BEFORE_MATCH ? `…${before.slice(-BEFORE_MATCH).replace(/^\S*\s/, "")}` : before;
  const rest = line.slice(first[0]);
  return lead + (rest.length > SNIPPET ? `${rest.slice(0, SNIPPET).replace(/ \S{0,20}$/, "")}…` : rest);
}

function valuesShowing(doc: number, finding: Finding): Reason[] {
  const { view } = shown.value;
  const regions = finding.named.filter((place) => holds(view, place, view.documentCell[doc]));
  return [
    ...facets.flatMap((facet) =>
      valuesOf(facet, doc)
        .filter((value) => shows(value, finding))
        .map((value): Reason => [facetName(facet), value]),
    ),
    ...regions.map((place): Reason => [t("region"), regionAt(view, place).keyword]),
  ];
}

/** The members of a group whose titles show some of the search, those that show most of it first. */
export async function matchingMembers(doc: number): Promise<Member[]> {
  const findings = wanted();
  return ((await allMembers())[doc] ?? [])
    .map((member) => ({ member, count: findings.filter((finding) => shows(member[0], finding)).length }))
    .filter(({ count }) => count)
    .sort((a, b) => b.count - a.count)
    .map(({ member }) => member);
}

/** The index knows that a word is negated, but not by which word. */
function forReader(entry: string): string {
  const word = entry.slice(negationOf(entry).length);
  return word === entry || isJapaneseNegative(word) ? word : t("negated", { word });
}

function wordsFound(index: Index, doc: number, { whole, parts }: Finding): string[] {
  const used = (whole.grades[doc] ? [whole] : parts).filter(({ grades }) => grades[doc]);
  const words = [...new Set(used.map(({ entries }) => forReader(index.written(entries[doc]))))];
  const telling = words.filter((word) => !index.small.has(word));
  return (telling.length ? telling : words).filter(
    (word) => !words.some((other) => other !== word && other.includes(word)),
  );
}

async function reasonsFor(doc: number, title: string) {
  const findings = wanted();
  const [index, { text }] = await Promise.all([wordIndex(), contentsOf(doc)]);
  const [member] = await matchingMembers(doc);
  const passage = member?.[0] ?? (text === title ? "" : snippet(text, findings));
  const unseen = findings.filter((finding) => !shows(title, finding) && !shows(passage, finding));
  const values = new Map(
    unseen.flatMap((each) => valuesShowing(doc, each)).map((each) => [each.join(), each]),
  );
  const words = [...new Set(unseen.flatMap((finding) => wordsFound(index, doc, finding)))];
  return {
    passage,
    values: [...values.values()],
    words,
    unsure: findings.some(({ unsure, grades, clause }) => unsure[doc] && !grades[doc] && !clause.negation),
  };
}

/** What the title does not show: a passage, a facet's value, or else the words that the index has. */
export function Reasons({ doc, title }: { doc: number; title: string }) {
  const { findings } = shown.value;
  const reasons = useLoaded(
    async () => (findings.length ? reasonsFor(doc, title) : undefined),
    [doc, findings],
  );
  if (!reasons) return null;
  const { passage, values, words, unsure } = reasons;
  return (
    <span class="reasons">
      {passage && (
        <span dir="auto">
          <Marked text={passage} />
        </span>
      )}
      {values.map(([label, value]) => (
        <span key={label + value}>
          {label}: <Marked text={value} />
        </span>
      ))}
      {words.length > 0 && (
        <span>
          {t("in_text")}: {words.flatMap((word, i) => [i ? ", " : "", <mark key={word}>{word}</mark>])}
          {unsure && ` (${t("order_unknown")})`}
        </span>
      )}
    </span>
  );
}
