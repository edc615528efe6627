import { serviceAt, serviceRefOf } from '../../evidence/addresses.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { WORKLOAD_KINDS } from '../../evidence/kinds.ts';
import type { Pod } from '../../evidence/pod.ts';
import { refKey, type Ref } from '../../evidence/resource.ts';
import type { Question } from '../../needs/needs.ts';
import { complaintsIn, type ObservedCall } from '../../observations/calls.ts';
import { observe } from '../../observations/observe.ts';
import { logsOfPod } from '../../symptoms/pod-logs.ts';
import { NO_LINES, type Symptom } from '../../symptoms/symptom.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, seen, supports, unknown, weakens, type Seen } from '../shared/clue.ts';
import { fromObservation } from '../shared/from-observation.ts';
import { nameOf, whoFails } from '../shared/names.ts';
import { backendOf, isUp } from './support/backends.ts';
import { failingLookups } from './support/dns-series.ts';
import { CONNECTING, failureOf } from './support/failures.ts';
import { isWellKnownHost } from './support/names.ts';

const CLUSTER_DNS: Ref = { kind: 'Service', name: 'kube-dns', namespace: 'kube-system' };

const dnsPods = (evidence: Evidence): Pod[] =>
  evidence
    .list('Pod')
    .filter(({ name }) => /^(?:rke2-)?(?:coredns|kube-dns|dns-default)-(?!autoscaler)/.test(name ?? ''));

/** How many workloads get no answer from DNS. */
function victimCount(evidence: Evidence): number {
  const failing = evidence.logs.filter(({ about, lines }) =>
    complaintsIn(lines, about, evidence).some(({ kind }) => kind === 'dns-silent'),
  );
  return new Set(failing.map(({ about }) => refKey(evidence.workloadOf(about)))).size;
}

/** The containers of a pod share one resolver, and a sidecar often words the failure better than the application. */
function siblingFailure(symptom: Symptom, evidence: Evidence): ObservedCall | undefined {
  const { pod } = symptom;
  if (!pod || pod.containers.length < 2 || symptom.kind === 'log-errors') return undefined;
  return logsOfPod(pod, undefined, evidence)
    .filter(
      ({ run, container }) => run === 'current' && container !== undefined && container !== symptom.container?.name,
    )
    .map(({ lines }) =>
      failureOf(observe({ ...symptom, ...NO_LINES, kind: 'log-errors', logs: lines }, evidence), 'dns-silent'),
    )
    .find(Boolean);
}

/** For a name that did not resolve: what shows that it should have. */
function existence(
  { host, observation: entry }: ObservedCall,
  { subject }: Symptom,
  evidence: Evidence,
): Seen | undefined {
  if (host === undefined) return undefined;
  if (isWellKnownHost(host)) return seen(`${host} is a name that exists`, entry.line);
  const service = serviceAt(host, subject.namespace, evidence);
  const mayBeEmpty = service?.clusterIp === 'None' && !isUp(backendOf(service, evidence));
  return service && !mayBeEmpty
    ? seen(`The Service ${service.name} exists, so its name should resolve`, service)
    : undefined;
}

/** The setting that sends lookups past cluster DNS. A quoted error goes with the one manifest beside it. */
function bypassOf({ pod }: Symptom, evidence: Evidence): Seen | undefined {
  const workloads = pod ? [] : WORKLOAD_KINDS.flatMap((kind) => evidence.list(kind));
  const record = pod ?? (workloads.length === 1 ? workloads[0] : undefined);
  const spec = pod ?? workloads[0]?.template;
  if (!record || !spec) return undefined;
  // `describe` does not show the policy, but a manifest that leaves it out has the default.
  const policy = spec.dnsPolicy ?? (record.view === 'object' ? 'ClusterFirst' : undefined);
  if (policy !== 'Default' && policy !== 'None' && !(spec.hostNetwork && policy === 'ClusterFirst')) return undefined;
  const where = spec.hostNetwork ? ' on the host network' : '';
  return seen(`With dnsPolicy: ${policy}${where}, it does not ask cluster DNS`, record, 'dnsPolicy');
}

export const dnsFailure: Cause = {
  id: 'dns-failure',
  explains: CONNECTING,
  assess(symptom, evidence) {
    const own = failureOf(symptom, 'dns-silent');
    const silent =
      own?.observation.bearing === 'passing'
        ? (siblingFailure(symptom, evidence) ?? own)
        : (own ?? siblingFailure(symptom, evidence));
    const failure = silent ?? failureOf(symptom, 'unknown-host');
    if (!failure) return undefined;
    const { host, resolver, observation } = failure;
    const { subject } = symptom;
    const exists = existence(failure, symptom, evidence);
    const isOutside = host !== undefined && !serviceRefOf(host, subject.namespace, evidence);

    const servers = evidence.memo(dnsPods);
    const down = servers.some(({ ready }) => ready) ? undefined : servers.find(({ ready }) => ready === false);
    const isUpstream = observation.values.upstream !== undefined;
    const isShared = silent !== undefined && !isUpstream && evidence.memo(victimCount) > 1;
    const policy = !isOutside && !isUpstream && bypassOf(symptom, evidence);
    const checks: Question[] = [
      { need: 'exec', about: subject, argv: ['cat', '/etc/resolv.conf'], decides: 'which server the pod asks' },
      {
        need: 'list',
        kinds: 'pods,services,endpoints',
        namespace: 'kube-system',
        selector: 'k8s-app=kube-dns',
        show: 'wide',
        decides: 'whether cluster DNS is up, and at which address',
      },
    ];
    const isDoubtful = !silent && !exists && !down && !policy;
    const who = whoFails(symptom, evidence);
    return fromObservation(symptom, evidence, observation, {
      summary: isUpstream
        ? `Cluster DNS gets no answer from its upstream server${resolver ? ` ${resolver}` : ''}`
        : silent
          ? `${who} gets no answer from DNS${resolver ? ` at ${resolver}` : ''}${host ? ` when it looks up ${host}` : ''}`
          : `DNS ${isDoubtful ? 'may be failing' : 'fails'} to resolve ${host ?? 'names'} for ${nameOf(symptom, evidence)}`,
      locus: isShared ? CLUSTER_DNS : undefined,
      blames: down && evidence.workloadOf(down),
      clues: [
        supports(exists),
        supports(policy),
        supports(silent && failingLookups(evidence)),
        supports(down && seen(`No pod of cluster DNS is ready`, down, 'status')),
        (isOutside ? notes : weakens)(
          isDoubtful && seen('A name that does not exist gets the same error', observation.line),
        ),
        ...checks.map((check) => supports(unknown(check))),
      ],
      fixes: [
        {
          text: isUpstream
            ? "Point the Corefile's forward line, or the node's resolv.conf, at a server that pods can reach on port 53."
            : "Make sure that the pod asks the kube-dns Service's address (dnsPolicy, dnsConfig), that CoreDNS is ready, and that nothing drops port 53 between them.",
          risk: 'disruptive',
        },
      ],
    });
  },
};
