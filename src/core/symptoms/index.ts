import { logDetectors } from './logs.ts';
import { measuredSymptoms } from './measured.ts';
import { nodeDetectors } from './nodes.ts';
import { objectDetectors } from './objects.ts';
import { podSymptoms } from './pods.ts';
import type { Detector } from './symptom.ts';

export const DETECTORS: readonly Detector[] = [
  podSymptoms,
  ...logDetectors,
  ...objectDetectors,
  ...nodeDetectors,
  measuredSymptoms,
];
