import { analyse } from '../core/analyse.ts';
import type { Settings } from '../core/engine/diagnose.ts';
import type { Finding, Report } from '../core/engine/report.ts';
import { Collector } from '../core/evidence/collector.ts';
import type { Gap } from '../core/evidence/gap.ts';
import type { AnyResource } from '../core/evidence/kinds.ts';
import type { Container } from '../core/evidence/pod.ts';
import type { Ref } from '../core/evidence/resource.ts';
import { lifetimeOf } from '../core/health/restarts.ts';
import { addDetails } from '../sources/cluster/details.ts';
import type { Context } from './context.ts';
import type { Share } from './mirror/feeds.ts';
import { MirrorSource, type ClusterAccess } from './mirror/mirror-source.ts';
import { CLUSTER } from './mirror/mirror.ts';
import type { NodeReadings } from './node-readings.ts';
import type { Round } from './tracker.ts';

export interface Diagnosis extends Round {
  gaps: readonly Gap[];
  risks: readonly Finding[];
  /** The objects that were judged, which the mirror may since have replaced. */
  judged: readonly AnyResource[];
}

/** A kubelet that does not answer must not delay the findings that need no log. */
const LOG_WAIT_S = 3;
const AFTER_BOOT_S = 90;
const AFTER_OUTAGE_S = 60;
const SETTLING_S = 45;
/** The node controller takes up to a minute to reconnect, and until then takes every kubelet for dead. */
const NODE_SETTLING_S = 120;
const BACK_OFF_RESET_S = 600;

/** A container that restarted proves itself by running twice as long as the run that failed. */
function mayFailAgain(container: Container, now: number): boolean {
  const { restarts, state, lastState } = container;
  if (!restarts || state?.startedAt === undefined || state.phase !== 'running') return false;
  const lifetime = lastState?.reason === 'Unknown' ? 0 : (lifetimeOf(container) ?? 0);
  return (now - state.startedAt) / 1000 < Math.min(2 * lifetime + 15, BACK_OFF_RESET_S);
}

/** Runs the engine on some namespaces of the mirror. */
export class Diagnoser {
  readonly #access: ClusterAccess;
  readonly #nodes: NodeReadings;
  readonly #share: Share;
  readonly #context: Context;

  constructor(access: ClusterAccess, nodes: NodeReadings, share: Share, context: Context) {
    this.#access = access;
    this.#nodes = nodes;
    this.#share = share;
    this.#context = context;
  }

  async diagnose(namespaces: ReadonlySet<string>, settings: Settings): Promise<Diagnosis> {
    const { api, feeds } = this.#access;
    const { aim, clock, prometheus } = this.#context;
    const metrics = { address: prometheus ?? 'off', queries: settings.queries } as const;
    const gathered = new AbortController();
    const source = new MirrorSource(this.#access, clock.sleep(LOG_WAIT_S, gathered.signal), metrics);
    const { out } = source;
    const scope = {
      ...this.#share,
      namespaces,
      areNamespacesNamed: this.#share.namespaces !== undefined,
      isMeasured: metrics.address !== 'off',
    };
    out.capturedAt = api.now();
    out.aim = aim;
    // The system's pods are always in view, so that what is said of a node does not depend on what else has changed.
    await Promise.all([CLUSTER, 'kube-system', ...namespaces].map((namespace) => source.addNamespace(namespace)));
    await addDetails(source, scope, () => undefined).finally(() => gathered.abort());
    const diagnose = (): Pick<Report, 'findings' | 'risks' | 'gaps'> => {
      const own = { facts: [...out.facts], journals: [], logs: [...out.logs], gaps: [...out.gaps] };
      const all = Object.assign(new Collector(), out, own);
      this.#nodes.addTo(all);
      return all.hasRecords ? analyse(all, { ...settings, scope }) : { findings: [], risks: [], gaps: all.gaps };
    };
    const first = diagnose();
    const { findings, risks, gaps } = this.#nodes.dropOutdated(first.findings, out.resources) ? diagnose() : first;
    const now = clock.now();
    const booted = out.events.flatMap(({ reason, about, lastAt = 0 }) =>
      reason === 'Rebooted' && api.now() - lastAt < clock.toMilliseconds(AFTER_BOOT_S) ? about.name : [],
    );
    return {
      now,
      namespaces,
      findings,
      risks,
      gaps,
      judged: out.resources,
      settlingTime: ({ node, subject }: Finding) => {
        const sinceOutage = now - feeds.recoveredAt;
        if (subject.kind === 'Node' && sinceOutage < NODE_SETTLING_S) return NODE_SETTLING_S;
        const hasBooted = node ? booted.includes(node) : booted.length > 0;
        return hasBooted || sinceOutage < AFTER_OUTAGE_S ? SETTLING_S : 0;
      },
      awaitsFacts: ({ node }) => this.#nodes.isUnderWay(node),
      isUnproven: (ref) => this.#isUnproven(ref),
    };
  }

  #isUnproven(ref: Ref): boolean {
    const { api, mirror } = this.#access;
    const pod = mirror.get(ref);
    if (pod?.kind !== 'Pod' || pod.deletedAt || pod.phase === 'Succeeded' || pod.phase === 'Failed') return false;
    return !pod.ready || pod.containers.some((container) => mayFailAgain(container, api.now()));
  }
}
