import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { problemOf } from "../../workspace/preparing";
import { chainOf } from "./chains";
import { cancel, progress, typedUrl } from "./node";
import "./chain.css";

const loadingForm = signal<object | null>(null);

interface Props {
  /** Whose default node is asked when none is typed. */
  chainId: number | null;
  onLoad: (url: string) => Promise<unknown>;
  /** A Load waits while this holds. */
  isWaiting?: boolean;
  /** One that came before this form was used. */
  error?: string | null;
  /** Fields to go before the node's. */
  children?: ComponentChildren;
}

/** Names a node, and waits for the user before anything is asked of it. */
export function NodeForm({ chainId, onLoad, isWaiting, children, ...given }: Props) {
  const [error, setError] = useState<string | null>();
  const isLoading = useRef(false);
  useEffect(() => () => void (isLoading.current && cancel()), []);
  const usual = chainOf(chainId)?.url;

  const [isAsked, setAsked] = useState(false);
  useEffect(() => {
    if (!isAsked || isWaiting) return;
    setAsked(false);
    begin();
  }, [isAsked, isWaiting]);

  function submit(event: Event) {
    event.preventDefault();
    setAsked(true);
  }

  async function begin() {
    if (isLoading.current) return;
    const url = typedUrl.peek().trim() || usual;
    setError(url ? null : "Choose a chain, or give a node's URL.");
    if (!url) return;
    isLoading.current = true;
    loadingForm.value = isLoading;
    await onLoad(url).catch((failure) => setError(problemOf(failure).message));
    isLoading.current = false;
    if (loadingForm.peek() === isLoading) loadingForm.value = null;
  }

  useEffect(
    () => () => {
      if (loadingForm.peek() === isLoading) loadingForm.value = null;
    },
    [],
  );

  const shown = error === undefined ? given.error : error;
  return (
    <form class="node-form" onSubmit={submit}>
      {children}
      <div class="node-row">
        <Field
          label="Node URL"
          value={typedUrl.value}
          placeholder={usual ?? "https://…"}
          onInput={(text) => (typedUrl.value = text)}
        />
        <button type="submit" class="button primary" aria-disabled={!!progress.value}>
          Load
        </button>
      </div>
      {isAsked && isWaiting && <p role="status">Waiting for Python…</p>}
      <Progress of={isLoading} />
      {shown && !progress.value && (
        <p role="alert" class="bad">
          {sentence(shown)}
        </p>
      )}
      {!shown && !progress.value && (
        <p class="faint">Only this node is asked. Its URL is never saved or shared.</p>
      )}
    </form>
  );
}

/** It shows once: in the form that asked, or else in the Overview. */
export function Progress({ of = null }: { of?: object | null }) {
  return progress.value && loadingForm.value === of ? (
    <div class="node-progress">
      <span role="status">{progress.value}…</span>
      <Button label="Cancel" class="small" onClick={cancel} />
    </div>
  ) : null;
}

export const sentence = (text: string) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
