import type { Cause } from '../shared/cause.ts';
import { pvAlreadyBound } from './pv-already-bound.ts';
import { pvcAccessModeMismatch } from './pvc-access-mode-mismatch.ts';
import { pvcCapacityMismatch } from './pvc-capacity-mismatch.ts';
import { pvcMissing } from './pvc-missing.ts';
import { pvcNoVolume } from './pvc-no-volume.ts';
import { pvcSelectorMismatch } from './pvc-selector-mismatch.ts';
import { pvcStorageClassMismatch } from './pvc-storage-class-mismatch.ts';
import { statedOfClaim } from './stated-of-claim.ts';
import { volumeFilling } from './volume-filling.ts';
import { volumeFull } from './volume-full.ts';
import { volumeMountFailed } from './volume-mount-failed.ts';
import { volumeMultiAttach } from './volume-multi-attach.ts';
import { volumeNodeConflict } from './volume-node-conflict.ts';

export const storageCauses: Cause[] = [
  pvAlreadyBound,
  pvcAccessModeMismatch,
  pvcCapacityMismatch,
  pvcMissing,
  pvcNoVolume,
  pvcSelectorMismatch,
  pvcStorageClassMismatch,
  ...statedOfClaim,
  volumeFilling,
  volumeFull,
  volumeMountFailed,
  volumeMultiAttach,
  volumeNodeConflict,
];
