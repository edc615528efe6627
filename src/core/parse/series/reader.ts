import type { Collector } from '../../evidence/collector.ts';
import type { Origin } from '../../evidence/origin.ts';
import type { Point } from '../../evidence/series.ts';
import { listOf } from '../../text/phrases.ts';
import { jsonAt } from '../objects/json.ts';
import { each, fields, text, textMap, type Fields } from '../objects/values.ts';
import { originAt, type Reader } from '../reader.ts';
import { standardise, type NamedSeries } from './standard.ts';

const IS_ANSWER =
  /"resultType"\s{0,9}:\s{0,9}"(?:matrix|vector)"|"result"\s{0,9}:[\s[{]{2,80}"(?:metric|values?)"|"status"\s{0,9}:\s{0,9}"error",\s{0,40}"errorType"/;
const OPENING = /^\s{0,40}\{\s{0,9}(?:$|"(?:status|data|result|resultType)")/;
const CITED_LABELS = ['namespace', 'workload', 'pod', 'container', 'persistentvolumeclaim', 'node', 'quantile'];
/** The year 2286, in milliseconds. */
const LATEST_TIME = 1e13;

function pointsOf(samples: unknown): Point[] {
  return (Array.isArray(samples) ? samples : [])
    .map((sample): Point => (Array.isArray(sample) ? [Number(sample[0]) * 1000, parseFloat(`${sample[1]}`)] : [0, 0]))
    .filter(([time, value]) => time > 0 && time < LATEST_TIME && value >= 0 && value < Infinity)
    .sort((a, b) => a[0] - b[0]);
}

function seriesOf({ metric, values, value, query }: Fields, origin: Origin): NamedSeries {
  const { __name__: name = '', ...labels } = textMap(metric);
  const matchers = CITED_LABELS.flatMap((key) => (labels[key] ? `${key}=${JSON.stringify(labels[key])}` : []));
  return {
    name,
    labels,
    points: pointsOf(values ?? [value]),
    query: text(query) ?? `${name}{${matchers.join()}}`,
    origin,
  };
}

function readAnswer(answer: Fields, origin: Origin, out: Collector): void {
  const what = `the metrics in ${origin.file}`;
  if (answer.status === 'error') return out.addGap(what, `the query failed: ${text(answer.error)?.slice(0, 200)}`);
  const all = each(fields(answer.data ?? answer).result, (result) => seriesOf(result, origin));
  const { known, unknown } = standardise(all);
  for (const series of known) out.series.push(series);
  const named = unknown.filter(Boolean).map((name) => name.slice(0, 80));
  if (all.length === 0) out.addGap(what, 'the query matched no series');
  if (named.length > 0) out.addGap(what, `podcause has no use for ${listOf(named)}, or not on its own`);
  if (named.length < unknown.length) {
    out.addGap(what, 'a function in the query took the name off its series: ask for the bare metric, with no rate()');
  }
}

/** What Prometheus answers to `/api/v1/query_range` or `/api/v1/query`. */
export const seriesReader: Reader = {
  name: 'Prometheus JSON',
  read(block, at, out) {
    const { lines } = block;
    if (!OPENING.test(lines[at] ?? '')) return undefined;
    const head = lines.slice(at, at + 8).map((line) => line.slice(0, 300));
    if (!IS_ANSWER.test(head.join(''))) return undefined;
    const { value, end } = jsonAt(lines, at, 0);
    if (value === undefined) out.addGap(`the metrics in ${block.file}`, 'their JSON is cut off or damaged');
    else readAnswer(fields(value), originAt(block, at), out);
    return end;
  },
};
