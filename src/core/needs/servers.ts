import { serviceAt, serviceRefOf, settingsOf } from '../evidence/addresses.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import type { Pod } from '../evidence/pod.ts';
import { referencesOf } from '../evidence/references.ts';
import { refKey, type Ref } from '../evidence/resource.ts';
import { podsBehind } from '../evidence/services.ts';
import { complaintsIn } from '../observations/calls.ts';
import { addressesIn } from '../text/addresses.ts';

/** The Services that a pod's logs and settings name, whether or not they exist. Those that it fails to reach come first. */
function servicesNamedBy(pod: Pod, evidence: Evidence): Ref[] {
  const logged = evidence.logsOf(pod).flatMap(({ lines }) => complaintsIn(lines, pod, evidence));
  const called = evidence
    .logsOf(pod)
    .flatMap(({ lines }) => lines.flatMap(({ text }) => addressesIn(text.slice(0, 1000))).reverse());
  const hosts = [...logged, ...called, ...settingsOf(pod, evidence)].flatMap(({ host }) => host ?? []);
  const named = hosts.flatMap(
    (host) => serviceAt(host, pod.namespace, evidence) ?? serviceRefOf(host, pod.namespace, evidence) ?? [],
  );
  const referred = referencesOf(pod, evidence).filter(
    ({ namespace }) => namespace === pod.namespace || evidence.get('Namespace', namespace),
  );
  return [...named, ...referred.map(({ name, namespace }) => ({ kind: 'Service', name, namespace }))];
}

/** One pod of each server that these pods call, an unready one if there is any, and the namespaces that they are in. */
export function serversOf(clients: readonly Pod[], evidence: Evidence): { pods: Pod[]; namespaces: string[] } {
  const refs = uniqueBy(
    clients.flatMap((pod) => servicesNamedBy(pod, evidence)),
    refKey,
  );
  const pods = refs.flatMap(({ name, namespace }) => {
    const service = evidence.get('Service', name, namespace);
    const running = service ? podsBehind(service, evidence).filter(({ phase }) => phase === 'Running') : [];
    return running.find(({ ready }) => !ready) ?? running[0] ?? [];
  });

  return { pods, namespaces: [...new Set(refs.flatMap(({ namespace }) => namespace ?? []))] };
}
