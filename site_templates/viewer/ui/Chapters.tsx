/** The chapters of a long panel. They follow one another, under a bar that leads to each in one press. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../phrases";
import { chapterInSight } from "./positions";
import { detent } from "./sheet";

export type Chapter = [id: string, title: string, content: ComponentChildren];

function jumpTo(id: string): void {
  const chapter = document.querySelector(`[data-chapter="${id}"]`) as HTMLElement;
  if (detent.value === "peek") detent.value = "half";
  (chapter.closest(".content") as Element).scrollTop =
    chapter.offsetTop - Number.parseFloat(getComputedStyle(chapter).scrollMarginTop);
  (chapter.querySelector<HTMLElement>(".pages button") ?? chapter).focus({ preventScroll: true });
}

export function Chapters({ chapters }: { chapters: (Chapter | false)[] }) {
  const listed = chapters.filter((chapter) => chapter !== false);
  const bar = useRef<HTMLElement>(null);
  const [current, setCurrent] = useState<string>();
  useLayoutEffect(() => {
    const content = bar.current?.parentElement;
    const follow = () => setCurrent(chapterInSight()?.dataset.chapter);
    follow();
    content?.addEventListener("scroll", follow, { passive: true });
    return () => content?.removeEventListener("scroll", follow);
  }, [chapters]);
  return (
    <>
      {listed.length > 1 && (
        <nav class="jumps" aria-label={t("chapters")} ref={bar}>
          {listed.map(([id, title]) => (
            <button key={id} type="button" aria-current={id === current} onClick={() => jumpTo(id)}>
              {title}
            </button>
          ))}
        </nav>
      )}
      {listed.map(([id, , content]) => (
        <div key={id} class="chapter" data-chapter={id} tabIndex={-1}>
          {content}
        </div>
      ))}
    </>
  );
}
