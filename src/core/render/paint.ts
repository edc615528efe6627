// Libraries that also detect a terminal open process.stdout as they load, which costs more than rendering does.
import styles from 'ansi-styles';

const STYLES = ['bold', 'dim', 'red', 'green', 'yellow', 'cyan'] as const;

export type Paint = (text: string) => string;
export type Paints = Record<(typeof STYLES)[number], Paint>;

export const plain: Paint = (text) => text;

export function paintsFor(colour: boolean): Paints {
  const paint = ({ open, close }: { open: string; close: string }): Paint =>
    colour ? (text) => open + text + close : plain;
  return Object.fromEntries(STYLES.map((name) => [name, paint(styles[name])])) as Paints;
}
