/** Whatever draws progress on the terminal. It stops while a prompt is open, so as not to write over it. */
export interface Display {
  pause: () => void;
  resume: () => void;
}

export const displays = new Set<Display>();
let open = 0;

export const isPrompting = (): boolean => open > 0;

/** Runs work that may ask something on the terminal, as a credential plugin or ssh may. */
export async function whilePrompting<T>(work: () => Promise<T>): Promise<T> {
  if (open === 0) for (const display of displays) display.pause();
  open++;
  try {
    return await work();
  } finally {
    if (--open === 0) for (const display of displays) display.resume();
  }
}
