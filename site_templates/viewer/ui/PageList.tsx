/** Pages as rows, each with its byline and why it matched. */

import { isNew, readingOf, titles, urls } from "../data/library";
import { byline } from "../facets/bylines";
import { css, pageColour } from "../map/colours";
import { sortingScale } from "../model/ordering";
import { openPage, shown } from "../model/state";
import { t } from "../phrases";
import { useLoaded } from "./hooks";
import { Icon } from "./Icon";
import { Paged, Swatch } from "./lists";
import { Marked, Reasons } from "./Reasons";

function listedByline(page: number): string {
  const { address, grouping } = shown.value;
  return byline(page, (sortingScale(address.sort) ?? grouping?.scale)?.facet);
}

const TELLING_TITLE = 12;

/** A bare title such as "Options" needs the page's first words to tell it apart. */
function Opening({ page }: { page: number }) {
  const text = useLoaded(async () => (await readingOf(page)).text.slice(0, 100), [page]);
  return <>{[listedByline(page), text].filter(Boolean).join(" · ")}</>;
}

export function PageList({ pages, first = 25 }: { pages: number[]; first?: number }) {
  const { findings } = shown.value;
  return (
    <Paged items={pages} first={first} class="pages">
      {(page) => (
        <li key={page}>
          <button type="button" onClick={() => openPage(page)}>
            <Swatch colour={css(pageColour(shown.value, page))} />
            <span>
              <span class="title" dir="auto">
                {isNew(page) && <span class="new">{t("new")} </span>}
                <Marked text={titles[page]} />
              </span>
              <small>
                {titles[page].length < TELLING_TITLE && !findings.length ? (
                  <Opening page={page} />
                ) : (
                  listedByline(page)
                )}
              </small>
              <Reasons page={page} title={titles[page]} />
            </span>
          </button>
          {urls[page] && (
            <a
              class="icon-button"
              href={urls[page]}
              target="_blank"
              rel="noopener noreferrer"
              title={t("open")}
              aria-label={t("open_named", { title: titles[page] })}
            >
              <Icon name="open" />
            </a>
          )}
        </li>
      )}
    </Paged>
  );
}
