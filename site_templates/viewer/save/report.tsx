/** The report: one HTML file without scripts, made to be read and printed by someone who has no map. */

import { type ComponentChildren, render } from "preact";
import { urls } from "../data/core";
import { amountText, binCounts, type Scale } from "../facets/scale";
import { skippedNote } from "../facets/skipped";
import { mixText, type Trend, type Trends, trendMark } from "../facets/trends";
import { byline, facetName, ratioText, standingMark } from "../facets/wording";
import { markColour } from "../map/colours";
import { fitOf, titleOf } from "../model/names";
import type { Shown } from "../model/shown";
import { type Place, regionAt } from "../model/view";
import { number, percent, t } from "../phrases";
import { countOf, scopeOf } from "./captions";
import { linkOf } from "./lists";
import { PrintedMap } from "./pictures";
import type { Figures, Quotation, Summary, Topic } from "./summary";

/** A report makes no request, so it goes without the style sheets of the author's site. */
const SITE_SHEETS = /@import "[^"]*" layer\(site\);/g;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

/** A small mean keeps its last zeros, so that a column of them lines up. */
function meanText(scale: Scale, mean: number): string {
  if (!Number.isFinite(mean)) return "–";
  return Math.abs(mean) < 10 ? mean.toPrecision(3) : amountText(scale, mean);
}

const anchorOf = ({ region, sub }: Place) => `topic-${region}-${sub + 1}`;

function Name({ shown, place }: { shown: Shown; place: Place }) {
  return (
    <>
      <svg class="swatch" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <rect width={1} height={1} fill={markColour(shown, place)} />
      </svg>{" "}
      <bdi>{titleOf(regionAt(shown.view, place))}</bdi>
    </>
  );
}

function changeText(trend: Trend): string {
  return `${percent(trend.earlier)} → ${percent(trend.recent)} ${trendMark(trend)}`;
}

/** The documents in each period. The recent ones are darker. */
function Timeline({ trends: { timeline, firstRecent }, documents }: { trends: Trends; documents: number[] }) {
  const [counts, { bins }] = [binCounts(timeline, documents), timeline];
  const most = Math.max(...counts, 1);
  return (
    <span class="timeline">
      {bins[0][0]}
      <svg viewBox={`0 0 ${counts.length} ${most}`} preserveAspectRatio="none" aria-hidden="true">
        {counts.map((count, bin) => (
          <rect
            key={bin}
            x={bin}
            y={most - count}
            width={0.85}
            height={count}
            opacity={bin < firstRecent ? 0.4 : 1}
          />
        ))}
      </svg>
      {bins[bins.length - 1][1]}
    </span>
  );
}

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <>
      <dt dir="auto">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Facts({ summary, figures, trend }: { summary: Summary; figures: Figures; trend?: Trend }) {
  const { numbers, segmenting, trends, whole } = summary;
  const isPart = figures !== whole;
  return (
    <dl>
      {trends && (
        <Fact name={t("over_time")}>
          <Timeline trends={trends} documents={figures.documents} /> {trend && changeText(trend)}
          {trend?.mix && <p>{mixText(trend.mix)}</p>}
        </Fact>
      )}
      {numbers.map((scale, i) => (
        <Fact key={i} name={t("mean_of", { facet: facetName(scale.facet) })}>
          {meanText(scale, figures.means[i])}{" "}
          {isPart && <small>({t("overall", { amount: meanText(scale, whole.means[i]) })})</small>}
        </Fact>
      ))}
      {segmenting.map((facet, i) => (
        <Fact key={i} name={facetName(facet)}>
          {figures.segments[i].map(([value, rate]) => (
            <span key={value} class="segment">
              <bdi>{value}</bdi> {percent(rate.share)}{" "}
              <small>
                ({number(rate.count)}
                {isPart && `, ${standingMark(rate)}${ratioText(rate)}`})
              </small>
            </span>
          ))}
          {!figures.segments[i].length && "–"}
        </Fact>
      ))}
    </dl>
  );
}

function Quote({ quotation: { doc, title, text } }: { quotation: Quotation }) {
  const source = [title, byline(doc)].filter(Boolean).join(" · ");
  // A relative link would lead nowhere from a file that is handed on.
  const link = urls[doc] && /^https?:/i.test(linkOf(doc)) && linkOf(doc);
  return (
    <blockquote dir="auto">
      {text}{" "}
      <cite>
        {link ? (
          <a href={link} rel="noreferrer">
            {source || link}
          </a>
        ) : (
          source
        )}
      </cite>
    </blockquote>
  );
}

function TopicSection({ summary, topic }: { summary: Summary; topic: Topic }) {
  const { shown } = summary;
  const { place, documents, share, trend, quotations } = topic;
  const [Heading, region] = [place.sub < 0 ? ("h2" as const) : ("h3" as const), regionAt(shown.view, place)];
  return (
    <section id={anchorOf(place)} class={place.sub < 0 ? "topic" : "topic part"}>
      <Heading>
        <Name shown={shown} place={place} />{" "}
        <small>
          {t("documents", { count: documents.length })} · {percent(share)}
          {place.sub >= 0 && ` · ${t("region")}: ${titleOf(shown.view.regions[place.region])}`}
        </small>
      </Heading>
      <p class="hint" dir="auto">
        {region.terms.join(", ")}
      </p>
      {/* A name was checked against all of its documents, and not against those that a filter leaves. */}
      {!shown.hits && <p class="hint">{fitOf(region)}</p>}
      <Facts summary={summary} figures={topic} trend={trend} />
      {quotations.map((quotation) => (
        <Quote key={quotation.doc} quotation={quotation} />
      ))}
    </section>
  );
}

function RegionTable({ summary: { shown, numbers, trends, topics, whole } }: { summary: Summary }) {
  const cells = ({ documents, share, means }: Figures, trend?: Trend) => (
    <>
      <td>{number(documents.length)}</td>
      <td>{percent(share)}</td>
      {numbers.map((scale, i) => (
        <td key={i}>{meanText(scale, means[i])}</td>
      ))}
      {trends && <td class="change">{trend && changeText(trend)}</td>}
    </>
  );
  const means = numbers.map(({ facet }) => t("mean_of", { facet: facetName(facet) }));
  return (
    <div class="region-table">
      <table>
        <thead>
          <tr>
            {[t("region"), t("document_list"), t("share"), ...means].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
            {trends && (
              <th scope="col" class="change">
                {t("share_since", { date: trends.since })}
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {topics
            .filter(({ place }) => place.sub < 0)
            .map((topic) => (
              <tr key={topic.place.region}>
                <th scope="row">
                  <a href={`#${anchorOf(topic.place)}`}>
                    <Name shown={shown} place={topic.place} />
                  </a>
                </th>
                {cells(topic, topic.trend)}
              </tr>
            ))}
          <tr class="total">
            <th scope="row">{t("all")}</th>
            {cells(whole)}
          </tr>
        </tbody>
      </table>
    </div>
  );
}

function Report({ summary }: { summary: Summary }) {
  const { shown, whole, topics, trends, segmenting } = summary;
  const scope = [countOf(shown), ...scopeOf(shown), skippedNote(shown.address, whole.documents.length)];
  const notes = [
    t("report_note"),
    trends && t("report_trend_note", { date: trends.since }),
    topics.some(({ trend }) => trend?.mix) && t("mix_note"),
    segmenting.length && t("report_ratio_note"),
    document.querySelector(".credits")?.textContent,
  ];
  return (
    <main class="report">
      <h1 dir="auto">{document.title}</h1>
      {scope.map((line) => line && <p key={line}>{line}</p>)}
      <figure>
        <PrintedMap shown={shown} />
      </figure>
      <RegionTable summary={summary} />
      <section class="topic">
        <h2>
          {t("all")} <small>{t("documents", { count: whole.documents.length })}</small>
        </h2>
        <Facts summary={summary} figures={whole} />
        <div class="hint notes">{notes.map((note, i) => (note ? <p key={i}>{note}</p> : null))}</div>
      </section>
      {topics.map((topic) => (
        <TopicSection key={anchorOf(topic.place)} summary={summary} topic={topic} />
      ))}
    </main>
  );
}

/** The report takes the page's style sheet along, so a site's own colours and fonts reach it. */
export function reportFile(summary: Summary): Blob {
  const root = document.createElement("html");
  root.lang = document.documentElement.lang;
  render(
    <>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{document.title}</title>
        <style>{document.querySelector("style")?.textContent?.replace(SITE_SHEETS, "")}</style>
      </head>
      <body>
        <Report summary={summary} />
      </body>
    </>,
    root,
  );
  return new Blob(["<!doctype html>\n", root.outerHTML], { type: "text/html" });
}
