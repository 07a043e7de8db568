/** The browser's history, as visits that know where they came from. */

/** Browsers keep about 50 entries, and stay silent when asked for an older one. So the wait has an end. */
const TRAVERSAL_TIMEOUT = 5000; // milliseconds
const RETRY_AFTER = 1000;

export interface Visit {
  id: number;
  hash: string;
  from?: Visit;
}

const visits = new Map<number, Visit>();
/** In a frame, going back could move the page around it, which shares the history. */
const framed = window.parent !== window;
/** Set while the browser is going back. It holds the entries to write once it has arrived. */
let traversal: { writes: (() => void)[]; timer: number } | undefined;

function newVisit(hash: string, from?: Visit): Visit {
  const visit = { id: Math.random(), hash, from };
  visits.set(visit.id, visit);
  return visit;
}

function write(visit: Visit, method: "pushState" | "replaceState"): void {
  try {
    // The whole address is written, since in a `srcdoc` frame a bare hash would resolve against the parent.
    history[method]({ id: visit.id }, "", location.href.split("#")[0] + visit.hash);
  } catch {
    // Safari and Firefox refuse for some seconds after many writes, as from a key that is held down.
    setTimeout(() => visit === current && write(visit, method), RETRY_AFTER);
  }
}

function inTurn(action: () => void): void {
  if (traversal) traversal.writes.push(action);
  else action();
}

function arrive(): void {
  const { writes = [], timer } = traversal ?? {};
  clearTimeout(timer);
  traversal = undefined;
  writes.forEach(inTurn);
}

/** An entry that this page did not write, as after a reload or a typed address, has no earlier visit. */
function adopt(): Visit {
  const visit = visits.get(history.state?.id) ?? newVisit(location.hash);
  visit.hash = location.hash;
  history.replaceState({ ...history.state, id: visit.id }, "");
  return visit;
}

export let current = adopt();

export function record(hash: string, replace: boolean): void {
  const visit = newVisit(hash, replace ? current.from : current);
  current = visit;
  inTurn(() => write(visit, replace ? "replaceState" : "pushState"));
}

/** The latest first. */
export function earlierVisits(): Visit[] {
  const earlier = [];
  for (let visit = current.from; visit; visit = visit.from) earlier.push(visit);
  return earlier;
}

export function returnTo(visit: Visit): void {
  const distance = earlierVisits().indexOf(visit) + 1;
  current = visit;
  if (!framed) {
    inTurn(() => {
      traversal = { writes: [], timer: setTimeout(arrive, TRAVERSAL_TIMEOUT) };
      history.go(-distance);
    });
  }
  inTurn(() => history.state?.id === visit.id || write(visit, "replaceState"));
}

/** Calls back when the reader moves through the history with the browser's own controls. */
export function onTraversal(moved: () => void): void {
  addEventListener("popstate", () => {
    if (traversal) return arrive();
    current = adopt();
    moved();
  });
}
