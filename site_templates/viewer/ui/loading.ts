/** Content that comes later than the panel around it, since it must first be unpacked. */

import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

/** How many parts of the panel still wait for their content. */
export const pendingLoads = signal(0);

function countAsPending(): () => void {
  pendingLoads.value++;
  return () => pendingLoads.value--;
}

/** The result of `load`, once it has come for the current `keys`. */
export function useLoaded<Value>(load: () => Promise<Value>, keys: unknown[]): Value | undefined {
  const [loaded, setLoaded] = useState<{ value?: Value; keys: unknown[] }>();
  useEffect(() => {
    let wanted = true;
    const settle = (value?: Value) => wanted && setLoaded({ value, keys });
    // After a failure the page must not say for ever that it is loading.
    load().then(settle, (error) => {
      settle();
      reportError(error);
    });
    return () => {
      wanted = false;
    };
  }, keys);
  const current = loaded?.keys.every((key, i) => key === keys[i]) ? loaded : undefined;
  useLayoutEffect(() => (current ? undefined : countAsPending()), [current]);
  return current?.value;
}
