import type { Evidence } from '../../../evidence/evidence.ts';
import { formatCores } from '../../../evidence/quantity.ts';
import type { Symptom } from '../../../symptoms/symptom.ts';
import type { Remedy } from '../../shared/cause.ts';
import { patchRemedy } from '../../shared/patch-remedy.ts';

/** A throttled container cannot show how much it would use, so the value is a trial even beside its series. */
export function moreCpu(symptom: Symptom, evidence: Evidence, limit: number | undefined): Remedy {
  const cpu = formatCores(limit === undefined ? 0.1 : Math.max(2 * limit, 0.5));
  return patchRemedy(symptom, evidence, {
    text: `${limit === undefined ? 'Request' : 'Raise the CPU limit to'} ${cpu}${limit === undefined ? ' of CPU' : ''}. That is a trial value: set it from measured use.`,
    patch: { resources: limit === undefined ? { requests: { cpu } } : { limits: { cpu } } },
    trial: true,
  });
}
