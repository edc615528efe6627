import type { Evidence } from '../../../core/evidence/evidence.ts';
import type { Node } from '../../../core/evidence/kinds.ts';
import type { Pod } from '../../../core/evidence/pod.ts';
import type { Labels } from '../../../core/evidence/resource.ts';
import { SERIES_PREFIX, type SeriesName } from '../../../core/evidence/series.ts';
import type { Result } from './prometheus.ts';
import { CLUSTER_QUERIES, LABELS, NAMESPACE_QUERIES, OR, type Template } from './queries.ts';

export type OwnQueries = Partial<Record<SeriesName, string>>;

/** One range query. */
export interface Question {
  template: Template;
  variables: Record<string, string>;
  range: { seconds: number; step: number };
}

const HOUR = { seconds: 3600, step: 15 };
const DAY = { seconds: 86_400, step: 600 };
const MOST_NODES = 30;
/** A node is judged beside others. */
const FEWEST_NODES = 3;
/** Of one answer. */
const MOST_SERIES = 500;
/** One query repeats the workloads' names eight times, and a gateway may take no URL longer than 8 KB. */
const LONGEST_NAMES = 200;

/** Kubernetes' names and addresses have no other sign that means something to a regular expression or a string. */
const anyOf = (names: readonly (string | null | undefined)[]): string =>
  [...new Set(names)].flatMap((name) => name?.replace(/[^\w:-]/g, '.') ?? []).join('|');

export function queryOf({ template, variables }: Pick<Question, 'template' | 'variables'>): string {
  return template.query.replace(/\$([a-z]+)/g, (whole, name: string) => variables[name] ?? whole);
}

function withOwn(standard: Template[], own: OwnQueries, isOfCluster: boolean): Template[] {
  const added = Object.entries(own).flatMap(([name, query]) =>
    /^(?:node|dns)_/.test(name) === isOfCluster && !standard.some((each) => each.name === name)
      ? { name: name as SeriesName, query }
      : [],
  );
  return [...standard.map((each) => ({ ...each, query: own[each.name] ?? each.query })), ...added];
}

export function questionsAboutPods(pods: readonly Pod[], own: OwnQueries, evidence: Evidence): Question[] {
  const workloads = anyOf(pods.map((pod) => evidence.workloadOf(pod).name));
  const variables = {
    namespace: pods[0]?.namespace ?? '',
    pods: anyOf(pods.map(({ name }) => name)),
    workloads: workloads.length > LONGEST_NAMES ? '.+' : workloads,
    claims: anyOf(pods.flatMap(({ volumes = [] }) => volumes.map(({ claim }) => claim))),
  };
  const isOld = pods.some(({ createdAt }) => (evidence.ago(createdAt) ?? 0) > HOUR.seconds);
  const templates = withOwn(NAMESPACE_QUERIES, own, false).filter(
    ({ query }) => variables.claims || !query.includes('$claims'),
  );
  return [
    ...templates.flatMap((template) =>
      (template.quantiles ?? ['']).map((quantile) => ({
        template,
        variables: { ...variables, quantile },
        range: HOUR,
      })),
    ),
    ...templates
      .filter(({ isLong, name }) => isLong && (isOld || name === 'volume_used_ratio'))
      .map((template) => ({ template, variables, range: DAY })),
  ];
}

/** These nodes, and enough others to judge them by. */
export function withOthers(nodes: readonly Node[], all: readonly Node[]): Node[] {
  return [...new Set([...nodes, ...all.slice(0, FEWEST_NODES)])].slice(0, MOST_NODES);
}

export function questionsAboutNodes(nodes: readonly Node[], own: OwnQueries): Question[] {
  const names = anyOf(nodes.flatMap(({ name, addresses = [] }) => [name, addresses[0]]));
  // An IPv6 address stands in brackets.
  const variables = { nodes: `[[]?(${names})[]]?(:[0-9]+)?` };
  return nodes.length === 0
    ? []
    : withOwn(CLUSTER_QUERIES, own, true).map((template) => ({ template, variables, range: HOUR }));
}

function labelsOf(metric: Labels, { template, variables }: Question): Labels {
  const [isOfCluster, isCall] = [variables.nodes !== undefined, template.name === 'calls_per_second'];
  const found = Object.entries(LABELS).flatMap(([label, sources]) => {
    const isWanted = isOfCluster === (label === 'instance') && (isCall || !label.startsWith('to_'));
    const value = sources.map((source) => metric[source]).find((each) => typeof each === 'string' && each);
    return isWanted && value ? [[label, value.replace(`${variables.namespace}/`, '')] as const] : [];
  });
  const { namespace, quantile } = variables;
  return { ...(namespace && { namespace }), ...Object.fromEntries(found), ...(quantile && { quantile }) };
}

/** The part of a question that gives one series: only its source's query, and only for its object. */
function queryFor(metric: Labels, labels: Labels, { template, variables }: Question): string {
  const keptBy = (part: string): string[] => /by\(([\w,]+)\)/.exec(part)?.[1]?.split(',') ?? [];
  const isSource = (part: string): boolean => Object.keys(metric).every((label) => keptBy(part).includes(label));
  const query = template.query.split(OR).find(isSource) ?? template.query;
  const { pod, workload, persistentvolumeclaim, instance } = labels;
  const own = { pods: pod, workloads: workload ?? pod, claims: persistentvolumeclaim, nodes: instance };
  const narrowed = Object.entries(own).flatMap(([name, value]) => (value ? [[name, anyOf([value])] as const] : []));
  const single = query.replaceAll('$pods|$workloads', '$pods');
  return queryOf({
    template: { ...template, query: single },
    variables: { ...variables, ...Object.fromEntries(narrowed) },
  });
}

/** An answer as podcause saves it: under its own names, with the labels that it uses and the query of each series. */
export function savedResults(results: readonly Result[], question: Question): object[] {
  return results.slice(0, MOST_SERIES).flatMap(({ metric, values }) => {
    const labels = labelsOf(metric, question);
    const points = (Array.isArray(values) ? values : []).flatMap((sample) => {
      const value = parseFloat(sample?.[1]);
      return Number.isFinite(value) ? [[Number(sample[0]), String(Number(value.toPrecision(5)))]] : [];
    });
    const name = `${SERIES_PREFIX}${question.template.name}`;
    return points.length > 0
      ? { metric: { __name__: name, ...labels }, query: queryFor(metric, labels, question), values: points }
      : [];
  });
}
