/** The members of a group, in its panel. Those whose title matches the search come first. */

import { allMembers, type Member } from "../data/members";
import { shown } from "../model/state";
import { t } from "../phrases";
import { GrowingList, Section } from "./lists";
import { useLoaded } from "./loading";
import { Marked, matchingMembers } from "./Reasons";

export function Members({ doc }: { doc: number }) {
  const members = useLoaded(
    async (): Promise<Member[]> => [
      ...new Set([...(await matchingMembers(doc)), ...((await allMembers())[doc] ?? [])]),
    ],
    [doc, shown.value.findings],
  );
  if (!members?.length) return null;
  return (
    <Section title={t("members", { count: members.length })}>
      <GrowingList items={members} first={10} class="members">
        {([title, url, date]) => (
          <li dir="auto">
            {url ? (
              <a href={url} target="_blank" rel="noopener noreferrer">
                <Marked text={title} />
              </a>
            ) : (
              <Marked text={title} />
            )}{" "}
            <small>{date}</small>
          </li>
        )}
      </GrowingList>
    </Section>
  );
}
