import type { Container, Pod } from '../evidence/pod.ts';

/** How long after its start a process may use all that it can get, and answer slowly. */
export const WARM_UP_MS = 60_000;

/** When the latest of these containers began to run, or its pod became ready. */
export function readySince(pods: readonly Pod[], only?: Container): number {
  const moments = pods.flatMap(({ containers, conditions = [] }) => [
    ...(only ? [only] : containers).map(({ state }) => state?.startedAt),
    // A pod that has been ready before did not start anew when it came back.
    ...conditions.map(({ type, status, since = 0 }) =>
      type === 'Ready' && status === 'True' && containers.some(({ state }) => since - (state?.startedAt ?? 0) < 600_000)
        ? since
        : undefined,
    ),
  ]);
  return moments.reduce<number>((latest, moment = 0) => Math.max(latest, moment), 0);
}
