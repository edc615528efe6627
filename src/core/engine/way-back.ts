import { fieldText } from '../changes/fields.ts';
import { managerOf } from '../changes/managers.ts';
import { migrationRisk } from '../changes/migration.ts';
import type { Comparison } from '../changes/rollout.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { refOf } from '../evidence/resource.ts';
import { inNamespace, target } from '../needs/needs.ts';
import { staysReady, type Symptom } from '../symptoms/symptom.ts';
import { sh } from '../text/shell.ts';
import type { Finding, Rollout } from './report.ts';

/** Always names the revision: a bare undo goes to the one before the newest, which may be a failing one. */
function undoCommand({ workload, earlier, earlierName = '' }: Comparison, { pod }: Symptom): string {
  const where = inNamespace(workload);
  const lookUp = sh`kubectl get controllerrevision ${earlierName} ${where} -o ${'jsonpath={.revision}'}`;
  const undo = `${sh`kubectl rollout undo ${target(workload)} ${where}`} --to-revision=${earlier?.number ?? `"$(${lookUp})"`}`;
  // A StatefulSet waits for its failing pod to become ready before it replaces it.
  return workload.kind === 'StatefulSet' && pod?.name
    ? `${undo} && ${sh`kubectl delete pod ${pod.name} ${where}`}`
    : undo;
}

export function wayBack(comparison: Comparison, { cause }: Finding, symptom: Symptom, evidence: Evidence): Rollout {
  const { workload, earlier, worked, isServing, change } = comparison;
  const owner = evidence.resolve(workload);
  const manager = owner && managerOf(owner);
  // A server that refuses the data has left it as it was.
  const caution = cause === 'data-version-mismatch' ? undefined : migrationRisk(comparison, evidence);
  const canVerify = !staysReady(symptom);
  return {
    revision: earlier?.number,
    stillReady: isServing,
    worked,
    caution,
    managedBy: manager?.name,
    how: manager?.how,
    changes: change.fields.map(fieldText),
    source: change.source,
    undo: manager?.undo ?? undoCommand(comparison, symptom),
    ...(earlier && worked && canVerify && { action: { type: 'roll-back', workload, to: refOf(earlier.record) } }),
  };
}
