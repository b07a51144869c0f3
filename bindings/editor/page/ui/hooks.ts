// Hooks that every view uses.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Computed<Value> {
  /** The newest result, which stays while the next one is worked out. */
  readonly value: Value | undefined;
  readonly error: string | undefined;
  readonly isPending: boolean;
}

/**
 * The result of `work` for the latest `inputs`. With a `delay`, it waits until they have stood still that long;
 * with an infinite one, until they change again.
 */
export function useComputed<Value>(
  work: (signal: AbortSignal) => Promise<Value> | undefined,
  inputs: readonly unknown[],
  delay?: number,
): Computed<Value> {
  const [result, setResult] = useState<{ value?: Value | undefined; error?: string; inputs?: readonly unknown[] }>({});
  // An ordinary effect would wait for the next frame.
  useLayoutEffect(() => {
    const superseded = new AbortController();
    const { signal } = superseded;
    const run = async () => {
      try {
        const value = await work(signal);
        if (!signal.aborted) setResult({ value, inputs });
      } catch (error) {
        if (!signal.aborted) setResult({ error: (error as Error).message, inputs });
      }
    };
    if (delay === Infinity) return;
    const timer = delay ? setTimeout(run, delay) : void run();
    return () => {
      superseded.abort();
      clearTimeout(timer);
    };
  }, inputs);
  const isPending = inputs.some((input, index) => !result.inputs || input !== result.inputs[index]);
  return { value: result.value, error: result.error, isPending };
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const listen = (event: WindowEventMap[Name]) => latest.current(event);
    addEventListener(name, listen);
    return () => removeEventListener(name, listen);
  }, [name]);
}

/** Has the browser ask before the page is left or reloaded. */
export function useUnloadGuard(isDirty: boolean): void {
  useWindowEvent("beforeunload", (event) => isDirty && event.preventDefault());
}

/** Ctrl+S or Cmd+S, for the view that is on show. */
export function useSaveKey(isShown: boolean, save: () => unknown): void {
  useWindowEvent("keydown", (event) => {
    if (!isShown || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!document.querySelector("dialog")) save();
  });
}
