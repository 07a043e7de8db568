import { useEffect, useState } from "preact/hooks";

/** The result of `load`, once it has come for the current `keys`. */
export function useLoaded<Value>(load: () => Promise<Value>, keys: unknown[]): Value | undefined {
  const [loaded, setLoaded] = useState<{ value: Value; keys: unknown[] }>();
  useEffect(() => {
    let wanted = true;
    load().then((value) => wanted && setLoaded({ value, keys }));
    return () => {
      wanted = false;
    };
  }, keys);
  return loaded?.keys.every((key, i) => key === keys[i]) ? loaded.value : undefined;
}
