/** The editor, at the foot of the panel. It only asks: the server changes the draft spec, and the page reloads. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { stepText } from "../model/steps";
import type { Region } from "../model/view";
import { percent, t } from "../phrases";
import { Action, Form, NameForm, Opener } from "./controls";
import {
  busy,
  connect,
  failure,
  first,
  form,
  memory,
  remember,
  send,
  shown,
  ticked,
  viewer,
} from "./editing";
import { ask, type Edit, served, state } from "./server";
import type { Viewer } from "./viewer";

const LISTED = 50;
const canSort = served.editor?.canSort;

function byTitle(regions: Region[]): { keyword: string; title: string }[] {
  const titled = regions.map((region) => ({ keyword: region.keyword, title: viewer.titleOf(region) }));
  return titled.sort((a, b) => a.title.localeCompare(b.title));
}

function MergeForm({ keyword }: { keyword: string }) {
  const [others, setOthers] = useState<string[]>([]);
  const toggle = (other: string) =>
    setOthers(others.includes(other) ? others.filter((each) => each !== other) : [...others, other]);
  const merge = (name: string) => send({ action: "merge", regions: [keyword, ...others], name });
  return (
    <NameForm
      label={t("new_name")}
      verb={t("merge_regions")}
      initial={keyword}
      ready={others.length > 0}
      onName={merge}
    >
      <ul class="rows scrolling">
        {byTitle(first.regions.filter((region) => region.keyword !== keyword)).map((other) => (
          <li key={other.keyword}>
            <label>
              <input
                type="checkbox"
                checked={others.includes(other.keyword)}
                onChange={() => toggle(other.keyword)}
              />
              {other.title}
            </label>
          </li>
        ))}
      </ul>
    </NameForm>
  );
}

const regionOf = (doc: number) => first.regions[first.cellRegion[first.documentCell[doc]]];

function MoveTo({ documents }: { documents: number[] }) {
  const targets = first.regions.filter((region) => documents.some((doc) => regionOf(doc) !== region));
  const subject =
    documents.length > 1 ? t("documents", { count: documents.length }) : viewer.titles[documents[0]];
  return (
    <Opener label={t("move_to")}>
      <Form>
        <p class="subject">{subject}</p>
        <p class="chips scrolling">
          {byTitle(targets).map(({ keyword, title }) => (
            <Action key={keyword} label={title} run={{ action: "move", regions: [keyword], documents }} />
          ))}
        </p>
      </Form>
    </Opener>
  );
}

function MakeTopic({
  documents,
  words = [],
  name,
}: {
  documents: number[];
  words?: string[];
  name?: string;
}) {
  return (
    <Opener label={t("make_topic")}>
      <NameForm
        label={t("topic_name")}
        verb={`${t("make_topic")} · ${t("documents", { count: documents.length })}`}
        initial={name ?? words.join(" ")}
        onName={(name) => send({ action: "topic", name, documents, words })}
      />
    </Opener>
  );
}

function PlaceActions({ region, isPart }: { region: Region; isPart: boolean }) {
  const { keyword } = region;
  const { address, documents, hits } = shown.value;
  const isWhole = !address.steps.length;
  // After a step a new name is one more step, which is kept or left with the others.
  const rename = (name: string) =>
    isWhole
      ? send({ action: "rename", regions: [keyword], name })
      : viewer.takeStep({ kind: "merge", keywords: [keyword], name });
  return (
    <>
      <Opener label={t("rename")}>
        <NameForm label={t("new_name")} verb={t("rename")} initial={keyword} onName={rename} />
      </Opener>
      {isWhole && !isPart && first.regions.length > 1 && (
        <Opener label={t("merge_regions")}>
          <MergeForm keyword={keyword} />
        </Opener>
      )}
      {(isPart || !isWhole) && !hits && canSort && <MakeTopic documents={documents} name={keyword} />}
      {isWhole && <Action label={t("hide_region")} run={{ action: "hide", regions: [keyword] }} />}
      {isWhole && state.value.editor?.topics.includes(keyword) && (
        <Action label={t("dissolve")} run={{ action: "dissolve", name: keyword }} />
      )}
    </>
  );
}

/** The buttons for what the author has before them: ticked documents, or else what the panel shows. */
function Actions() {
  const { address, view, place, cell, doc, documents, hits, findings } = shown.value;
  const chosen = ticked.value.length ? ticked.value : doc >= 0 ? [doc] : undefined;
  const region = !chosen && cell < 0 && place && view.regions[place.region];
  const listed = chosen ?? (!region && (hits || cell >= 0) ? documents : []);
  const wanted =
    chosen || cell >= 0 ? [] : findings.filter(({ clause, optional }) => !clause.unwanted && !optional);
  const subject = region && (region.subregions[place.sub] ?? region);
  if (!subject && !(listed.length && canSort))
    return address.steps.length ? null : <p class="hint">{t("edit_hint")}</p>;
  return (
    <p class="chips">
      <span class="subject" dir="auto">
        {subject ? viewer.titleOf(subject) : t("documents", { count: listed.length })}
      </span>
      {subject ? (
        <PlaceActions region={subject} isPart={place.sub >= 0} />
      ) : (
        <>
          <MoveTo documents={listed} />
          <MakeTopic documents={listed} words={wanted.map(({ clause }) => address.q.slice(...clause.span))} />
        </>
      )}
    </p>
  );
}

function KeepView() {
  const { steps } = shown.value.address;
  const edit: Edit = { action: "keep", steps: steps.map((step) => stepText(step)) };
  // Only the page can map a search or the new documents. "Make a topic" keeps those.
  const needsPage = steps.some(
    ({ kind, keywords }) =>
      kind === "map" && (keywords[0] || keywords.some((key, i) => i % 2 && key === "new")),
  );
  return needsPage ? null : (
    <p class="chips">
      <span class="hint">{t("steps_hint")}</span>
      <Opener label={t("keep_view")}>
        <NameForm
          above={<Action label={t("as_first_view")} run={edit} />}
          label={t("view_title")}
          verb={t("as_titled_view")}
          onName={(name) => send({ ...edit, name })}
        />
      </Opener>
    </p>
  );
}

function DocumentLink({ doc, note }: { doc: number; note: string }) {
  return (
    <button type="button" class="document" dir="auto" onClick={() => viewer.openDocument(doc)}>
      {viewer.titles[doc]} <small>{note}</small>
    </button>
  );
}

/** To keep a document where it is makes it an example there, so that it leaves this list. */
function Doubts() {
  const [doubts, setDoubts] = useState<[doc: number, confidence: number][]>();
  // To keep a document may leave the map as it is, and then the page does not reload.
  useEffect(() => {
    ask<typeof doubts>("doubts").then(setDoubts, (error) => {
      failure.value = error.message;
    });
  }, [state.value.editor?.unsaved]);
  if (!doubts?.length) return <p class="hint">{doubts ? t("no_doubts") : "…"}</p>;
  return (
    <ul class="doubts scrolling">
      {doubts.map(([doc, confidence]) => (
        <li key={doc}>
          <DocumentLink doc={doc} note={percent(confidence)} />
          <p class="chips">
            <Action
              label={t("keep_in", { name: viewer.titleOf(regionOf(doc), 1) })}
              run={{ action: "move", regions: [regionOf(doc).keyword], documents: [doc] }}
            />
            <MoveTo documents={[doc]} />
          </p>
        </li>
      ))}
    </ul>
  );
}

function Lists({ hiddenTopics }: { hiddenTopics: string[] }) {
  const { moved = [], reviewing } = memory.value;
  const review = ({ currentTarget }: { currentTarget: HTMLDetailsElement }) => {
    if (currentTarget.open !== Boolean(reviewing))
      remember({ ...memory.value, reviewing: currentTarget.open });
  };
  return (
    <div hidden={Boolean(form.value)}>
      {moved.length > 0 && (
        <details>
          <summary>{t("also_moved", { count: moved.length })}</summary>
          <ul class="scrolling">
            {moved.slice(0, LISTED).map((doc) => (
              <li key={doc}>
                <DocumentLink doc={doc} note={`→ ${viewer.titleOf(regionOf(doc), 1)}`} />
              </li>
            ))}
          </ul>
        </details>
      )}
      <details hidden={!canSort} open={reviewing} onToggle={review}>
        <summary>{t("least_certain")}</summary>
        {reviewing && <Doubts />}
      </details>
      {hiddenTopics.length > 0 && (
        <details>
          <summary>
            {t("hidden_topics")} · {hiddenTopics.length}
          </summary>
          <p class="chips scrolling">
            {hiddenTopics.map((name) => (
              <Action key={name} label={t("show_again", { name })} run={{ action: "show", name }} />
            ))}
          </p>
        </details>
      )}
    </div>
  );
}

function Editor() {
  const { editor } = state.value;
  if (!editor) return null;
  const { file, unsaved, undo, redo, dropped } = editor;
  const { hidden, keptUpTo } = memory.value;
  const hasSteps = shown.value.address.steps.length > 0;
  const status = unsaved ? t("unsaved", { count: unsaved }) : undo ? t("all_saved") : "";
  const warnings = [
    failure.value,
    dropped && t("edits_dropped", { count: dropped }),
    hidden && t("also_hidden", { count: hidden }),
    keptUpTo && t("kept_up_to", { step: keptUpTo }),
  ];
  return (
    <fieldset disabled={busy.value} aria-busy={busy.value}>
      <p class="status">
        <b>{t("editing", { file })}</b> <span role="status">{busy.value ? t("working") : status}</span>
      </p>
      {warnings.filter(Boolean).map((warning) => (
        <p key={warning} role="alert">
          {warning}
        </p>
      ))}
      {form.value ?? <Actions />}
      {!form.value && hasSteps && <KeepView />}
      <Lists hiddenTopics={editor.hidden} />
      {!form.value && (undo || redo) && (
        <p class="chips saving">
          {undo && <Action label={t(unsaved ? "undo_edit" : "undo_save")} run={{ action: "undo" }} />}
          {redo && <Action label={t("redo_edit")} run={{ action: "redo" }} />}
          {unsaved > 0 && (
            <button type="button" class="primary" onClick={() => send({ action: "save" })}>
              {t("save_edits")}
            </button>
          )}
        </p>
      )}
    </fieldset>
  );
}

export async function startEditor(given: Viewer): Promise<void> {
  // In a frame, another site could lay the buttons under the author's pointer.
  if (window.parent !== window) return;
  await connect(given);
  const section = Object.assign(document.createElement("section"), { id: "somsite-editor", tabIndex: -1 });
  section.ariaLabel = t("editing", { file: served.editor?.file ?? "" });
  document.querySelector(".panel")?.append(section);
  render(<Editor />, section);
  // The keyboard goes on where it was before the reload.
  if (memory.value.version) section.focus({ preventScroll: true });
}
