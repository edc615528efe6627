import { setTimeout as sleep } from 'node:timers/promises';
import type { Aim } from '../core/evidence/aim.ts';
import type { PrometheusAddress } from '../sources/cluster/metrics/address.ts';

/** A source of intervals, in seconds. It never jumps, and a test can make it run fast. */
export class Clock {
  readonly #speed: number;

  constructor(speed = 1) {
    this.#speed = speed;
  }

  now(): number {
    return (performance.now() / 1000) * this.#speed;
  }

  toMilliseconds(seconds: number): number {
    return (seconds * 1000) / this.#speed;
  }

  /** Ends early, without an error, when the signal is aborted. */
  sleep(seconds: number, signal: AbortSignal): Promise<void> {
    return sleep(this.toMilliseconds(seconds), undefined, { signal }).catch(() => undefined);
  }
}

export interface Clocks {
  clock: Clock;
  /** Times connections and the Lease, which a server has a say in. */
  wireClock: Clock;
}

/** What every part of the watcher shares. */
export interface Context extends Clocks {
  /** Aborted when the watcher is to stop. */
  signal: AbortSignal;
  /** A line about the watcher itself, for stderr. */
  notice: (text: string) => void;
  /** Where the commands that it prints must aim. */
  aim: Aim;
  /** Without it the watcher reads no metrics. */
  prometheus?: PrometheusAddress;
}

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
