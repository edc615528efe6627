/** The rest is for the diagnosis, which for failing pods takes over half as much as their records. */
const SHARE_FOR_RECORDS = 0.5;

/** V8 aborts when its heap is full, and how many objects fill it depends on what they hold. */
export function isHeapFull(): boolean {
  // Only long lists ask, and loading the module would cost every paste 5 ms.
  const { used_heap_size: used, heap_size_limit: limit } = process.getBuiltinModule('node:v8').getHeapStatistics();
  return used > limit * SHARE_FOR_RECORDS;
}
