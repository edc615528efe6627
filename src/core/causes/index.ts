import { admissionCauses } from './admission/index.ts';
import { configCauses } from './config/index.ts';
import { controlPlaneCauses } from './control-plane/index.ts';
import { dependencyCauses } from './dependencies/index.ts';
import { firewallCauses } from './firewall/index.ts';
import { imageCauses } from './images/index.ts';
import { networkCauses } from './network/index.ts';
import { pathCauses } from './path/index.ts';
import { probeCauses } from './probes/index.ts';
import { processCauses } from './process/index.ts';
import { schedulingCauses } from './scheduling/index.ts';
import { serviceCauses } from './services/index.ts';
import { storageCauses } from './storage/index.ts';
import { workloadCauses } from './workloads/index.ts';
import type { Cause } from './shared/cause.ts';

export const CAUSES: readonly Cause[] = [
  ...pathCauses,
  ...firewallCauses,
  ...networkCauses,
  ...probeCauses,
  ...processCauses,
  ...dependencyCauses,
  ...imageCauses,
  ...schedulingCauses,
  ...storageCauses,
  ...admissionCauses,
  ...workloadCauses,
  ...serviceCauses,
  ...configCauses,
  ...controlPlaneCauses,
];
