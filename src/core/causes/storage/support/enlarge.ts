import type { Ref } from '../../../evidence/resource.ts';
import { inNamespace } from '../../../needs/needs.ts';
import { sh } from '../../../text/shell.ts';
import type { Remedy } from '../../shared/cause.ts';

export function enlarge(claim: string | null | undefined, user: Ref): Remedy {
  const growth = JSON.stringify({ spec: { resources: { requests: { storage: 'SIZE' } } } });
  return {
    text: 'Enlarge the volume, if its class allows expansion, or delete data that is not needed.',
    command: claim ? sh`kubectl patch pvc ${claim} ${inNamespace(user)} -p ${growth}` : undefined,
    risk: 'disruptive',
  };
}
