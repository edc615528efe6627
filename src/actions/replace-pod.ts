import { ApiError, hasStatus } from '../sources/cluster/api/errors.ts';
import { getObject, objectPath, type Api, type LivePod } from './api.ts';
import { jobObjection } from './job-guard.ts';

export type RefusalReason =
  'gone' | 'job-would-fail' | 'unchecked' | 'static-pod' | 'no-controller' | 'disruption-budget' | 'forbidden';

/** `why` is a sentence without its full stop. `gone` means that the pod with this UID is deleted or on its way. */
export type Replacement = { replaced: true } | { replaced: false; reason: RefusalReason; why: string };

const refuse = (reason: RefusalReason, why: string): Replacement => ({ replaced: false, reason, why });

export function isGone(pod: LivePod | undefined, uid: string): boolean {
  return pod?.metadata.uid !== uid || pod.metadata.deletionTimestamp !== undefined;
}

function objection({ metadata }: LivePod): Replacement | undefined {
  const controller = metadata.ownerReferences?.find((owner) => owner.controller);
  if (controller?.kind === 'Node' || metadata.annotations?.['kubernetes.io/config.mirror']) {
    const instead = "move its manifest out of the node's static pod directory and back";
    return refuse('static-pod', `${metadata.name} is a static pod, so deleting it restarts nothing: ${instead}`);
  }
  return controller
    ? undefined
    : refuse('no-controller', `${metadata.name} has no controller, so nothing would create it again`);
}

/** Evicts exactly this pod, so that its controller makes a new one. Errors other than a refusal are thrown. */
export async function replacePod(
  api: Api,
  { name, namespace, uid }: { name: string; namespace: string; uid: string },
  { dryRun = false, siblingsBefore = 0 } = {},
): Promise<Replacement> {
  const ref = { kind: 'Pod', name, namespace };
  const gone = refuse('gone', `${name} has already been deleted`);
  try {
    const pod = await getObject<LivePod>(api, ref);
    if (!pod || isGone(pod, uid)) return gone;
    const refusal = objection(pod);
    if (refusal) return refusal;
    const danger = await jobObjection(api, pod, namespace, siblingsBefore);
    if (danger) return refuse(danger.reason, danger.why);
    const evict = (apiVersion: string): Promise<unknown> =>
      api.post(`${objectPath(ref)}/eviction`, {
        apiVersion,
        kind: 'Eviction',
        metadata: { name, namespace },
        deleteOptions: { preconditions: { uid }, ...(dryRun && { dryRun: ['All'] }) },
      });
    // Before 1.22 the server cannot read the first.
    await evict('policy/v1').catch((error: unknown) => {
      if (!hasStatus(error, 400)) throw error;
      return evict('policy/v1beta1');
    });
    return { replaced: true };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const { status, body } = error;
    const message = (body?.details?.causes?.[0]?.message ?? error.message).replace(/\.$/, '');
    if (status === 404 || (status === 409 && message.includes('UID'))) return gone;
    if (status === 403) return refuse('forbidden', message);
    // 429 is also how a busy server throttles, and 500 how it reports a pod under two budgets.
    if (/disruption ?budget/i.test(message))
      return refuse('disruption-budget', `${name} may not be evicted. ${message}`);
    throw error;
  }
}
