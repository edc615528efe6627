import { formatBytes, formatCores } from '../evidence/quantity.ts';
import type { Unit } from '../evidence/series.ts';

const rounded = (value: number): number => (value >= 100 ? Math.round(value) : Number(value.toPrecision(2)));

const FORMATS: Record<Unit, (value: number) => string> = {
  seconds: (value) => (value < 1 ? `${rounded(value * 1000)} ms` : `${rounded(value)} s`),
  bytes: formatBytes,
  cores: formatCores,
  ratio: (value) => `${value < 0.001 ? 0 : rounded(value * 100)}%`,
  'per-second': (value) => `${rounded(value)}/s`,
};

export const formatValue = (value: number, unit: Unit): string => FORMATS[unit](value);
