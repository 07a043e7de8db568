/** Remembers the results for the latest few arguments. */
export function memo<Key, Value>(compute: (key: Key) => Value, size = 16): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.has(key) ? (known.get(key) as Value) : compute(key);
    // A failure is forgotten, since it may pass, as when a served page loses its server for a moment.
    if (value instanceof Promise) value.catch(() => known.delete(key));
    known.delete(key);
    known.set(key, value);
    if (known.size > size) known.delete(known.keys().next().value as Key);
    return value;
  };
}

export function once<Value>(compute: () => Value): () => Value {
  const remembered = memo<void, Value>(compute);
  return () => remembered();
}
