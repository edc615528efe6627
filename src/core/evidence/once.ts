interface Cache<K, T> {
  has(key: K): boolean;
  get(key: K): T | undefined;
  set(key: K, value: T): unknown;
}

/** What a `Map` or `WeakMap` holds for a key, which is computed on first use. Even `undefined` is kept. */
export function once<K, T>(cache: Cache<K, T>, key: K, compute: (key: NoInfer<K>) => NoInfer<T>): T {
  if (!cache.has(key)) cache.set(key, compute(key));
  return cache.get(key) as T;
}
