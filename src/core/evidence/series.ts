import type { Sourced } from './origin.ts';
import type { Labels } from './resource.ts';

export type Unit = 'seconds' | 'bytes' | 'cores' | 'ratio' | 'per-second';

/** Every series that podcause reads, with its unit. Saved, each has the prefix `podcause:`. */
export const SERIES_UNITS = {
  cpu_cores: 'cores',
  cpu_throttled_ratio: 'ratio',
  cpu_throttled_seconds_per_second: 'seconds',
  memory_bytes: 'bytes',
  memory_rss_bytes: 'bytes',
  probe_seconds: 'seconds',
  volume_used_ratio: 'ratio',
  requests_per_second: 'per-second',
  success_ratio: 'ratio',
  latency_seconds: 'seconds',
  calls_per_second: 'per-second',
  dns_failure_ratio: 'ratio',
  node_cpu_ratio: 'ratio',
  node_memory_ratio: 'ratio',
  node_scrape_seconds: 'seconds',
  node_tcp_retransmit_ratio: 'ratio',
  node_tcp_retransmits_per_second: 'per-second',
} as const satisfies Record<string, Unit>;

export type SeriesName = keyof typeof SERIES_UNITS;

export const SERIES_PREFIX = 'podcause:';

/** Epoch milliseconds, and the value then. */
export type Point = readonly [time: number, value: number];

/** One quantity of one object over time. */
export interface Series extends Sourced {
  name: SeriesName;
  /** What it is about: `namespace` with `workload`, `pod` or `persistentvolumeclaim`; or `node` or `instance`. */
  labels: Labels;
  /** Oldest first, and never empty. A moment with no value has no point. */
  points: readonly Point[];
  /** What gives these numbers again. */
  query: string;
}
