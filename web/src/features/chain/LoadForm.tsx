import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { ChainTarget } from "../../engine/protocol";
import { Field } from "../../ui/Field";
import { useWorkspace } from "../../workspace/context";
import { COMMON, chainName, chainOf, chainOfExplorer, MAINNET, OTHERS } from "./chains";
import { NodeForm } from "./NodeForm";
import { load, typedUrl } from "./node";

interface Props {
  /** A hash, an address or a link to one, and what Python has made of it so far. */
  text: string;
  target: ChainTarget | null;
  /** `target` is not yet that of `text`, so the chain is not known. */
  isUnread?: boolean;
  onLoaded?: () => void;
  children?: ComponentChildren;
}

export function LoadForm({ text, target, isUnread, onLoaded, children }: Props) {
  const workspace = useWorkspace();
  const [chosen, choose] = useState<number | null>();
  const [typedBlock, setBlock] = useState<string>();
  const block = typedBlock ?? target?.block ?? "";
  const linked = target?.chainId ?? chainOfExplorer(target?.explorer ?? null);
  // The chain of an unknown explorer is not guessed. Nor is that of the user's own node.
  const usual = typedUrl.value.trim() || target?.explorer ? null : MAINNET;
  const chainId = chosen === undefined ? (linked ?? usual) : chosen;

  async function onLoad(url: string) {
    if (await load(workspace, { url, text, chainId, block })) onLoaded?.();
  }
  return (
    <NodeForm chainId={chainId} isWaiting={isUnread} onLoad={onLoad}>
      {children}
      <div class="node-row">
        <ChainChoice chainId={chainId} onChoose={choose} />
        {target?.kind === "address" && (
          <Field label="Block" value={block} placeholder="latest" onInput={setBlock} />
        )}
      </div>
    </NodeForm>
  );
}

interface ChoiceProps {
  chainId: number | null;
  onChoose: (id: number | null) => void;
}

function ChainChoice({ chainId, onChoose }: ChoiceProps) {
  const id = useId();
  const option = (chain: { id: number; name: string }) => (
    <option key={chain.id} value={chain.id}>
      {chain.name}
    </option>
  );
  return (
    <div class="field">
      <label for={id}>Chain</label>
      <select
        id={id}
        class="input"
        value={chainId ?? ""}
        onChange={({ currentTarget: { value } }) => onChoose(value ? Number(value) : null)}
      >
        <option value="">Whichever the node is on</option>
        {chainId !== null && !chainOf(chainId) && option({ id: chainId, name: chainName(chainId) })}
        {COMMON.map(option)}
        <optgroup label="Others">{OTHERS.map(option)}</optgroup>
      </select>
    </div>
  );
}
