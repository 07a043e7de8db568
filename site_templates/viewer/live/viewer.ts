/** What the viewer hands to the editor. The two are bundled apart, so that no published page holds the editor. */

import type { titles } from "../data/core";
import type { titleOf } from "../model/names";
import type { viewAfter } from "../model/resolve";
import type { openDocument, shown, takeStep, ticked } from "../model/state";

export interface Viewer {
  shown: typeof shown;
  ticked: typeof ticked;
  titles: typeof titles;
  titleOf: typeof titleOf;
  openDocument: typeof openDocument;
  takeStep: typeof takeStep;
  viewAfter: typeof viewAfter;
}
