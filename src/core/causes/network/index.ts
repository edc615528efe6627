import type { Cause } from '../shared/cause.ts';
import { cniNotReady } from './cni-not-ready.ts';
import { nodeAddressChanged } from './node-address-changed.ts';
import { nodeKernelSetting } from './node-kernel-setting.ts';
import { nodeNetworkBySeries } from './node-network-by-series.ts';
import { nodeWrongInterface } from './node-wrong-interface.ts';
import { podCidrMismatch } from './pod-cidr-mismatch.ts';
import { podIpDuplicate } from './pod-ip-duplicate.ts';
import { podIpExhausted } from './pod-ip-exhausted.ts';
import { podNetworkDelay } from './pod-network-delay.ts';
import { podNetworkStale } from './pod-network-stale.ts';
import { portConflictInPod } from './port-conflict-in-pod.ts';
import { portEphemeralCollision } from './port-ephemeral-collision.ts';
import { portHeldByListener } from './port-held-by-listener.ts';

export const networkCauses: Cause[] = [
  cniNotReady,
  nodeAddressChanged,
  nodeKernelSetting,
  nodeNetworkBySeries,
  nodeWrongInterface,
  podCidrMismatch,
  podIpDuplicate,
  podIpExhausted,
  podNetworkDelay,
  podNetworkStale,
  portConflictInPod,
  portEphemeralCollision,
  portHeldByListener,
];
