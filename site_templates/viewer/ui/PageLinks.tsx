/** What a page links to or cites, and what links to it, among the pages on the map. */

import { linksOf } from "../data/links";
import { shown } from "../model/state";
import { t } from "../phrases";
import { useLoaded } from "./hooks";
import { Section } from "./lists";
import { PageList } from "./PageList";

function LinkList({ title, pages = [] }: { title: string; pages?: number[] }) {
  const mapped = pages.filter((page) => shown.value.view.pageCell[page] >= 0);
  if (mapped.length === 0) return null;
  return (
    <Section title={title}>
      <PageList pages={mapped} first={5} />
    </Section>
  );
}

export function PageLinks({ page }: { page: number }) {
  const links = useLoaded(() => linksOf(page), [page]);
  return (
    <>
      <LinkList title={t("links_to")} pages={links?.to} />
      <LinkList title={t("linked_from")} pages={links?.from} />
    </>
  );
}
