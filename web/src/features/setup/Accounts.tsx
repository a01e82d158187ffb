import type { Account } from "../../engine/scenario";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { DraftField } from "../../workspace/DraftField";
import { setField } from "../../workspace/edits";

/** More slots than this are kept, but would make the form slow. */
const MOST_SLOTS = 200;

const without = <Item,>(items: Item[], index: number) => items.filter((_, at) => at !== index);

export function Accounts() {
  const { draft, run, dispatch } = useWorkspace();
  const accounts = draft.value.accounts ?? [];
  const program = run.scenario.value?.program.address;
  const add = (account: Partial<Account>) => dispatch(setField("accounts", [...accounts, account]));
  return (
    <>
      {accounts.map((account, index) => (
        <AccountFields
          key={index}
          index={index}
          account={account}
          onRemove={() => dispatch(setField("accounts", without(accounts, index)))}
        />
      ))}
      <div class="actions">
        <Button label="Add an account" icon="plus" onClick={() => add({})} />
        {program && !accounts.some((one) => one.address === program) && (
          <Button
            label="Give the program a balance or storage"
            icon="plus"
            onClick={() => add({ address: program })}
          />
        )}
      </div>
    </>
  );
}

interface Props {
  index: number;
  account: Partial<Account>;
  onRemove: () => void;
}

function AccountFields({ index, account, onRemove }: Props) {
  const workspace = useWorkspace();
  const path = `accounts.${index}`;
  const slots = account.storage ?? [];
  const setSlots = (storage: object[]) => workspace.dispatch(setField(`${path}.storage`, storage));
  const problem = workspace.problemAt(path) ?? workspace.problemAt(`${path}.storage`);
  return (
    <fieldset>
      <legend>Account {index + 1}</legend>
      <DraftField path={`${path}.address`} label="Address" placeholder="0x…" wide />
      <DraftField path={`${path}.balance`} label="Balance" placeholder="0" />
      <DraftField path={`${path}.nonce`} label="Nonce" placeholder="0" />
      <div class="whole">
        <DraftField
          path={`${path}.code`}
          label="Its code"
          placeholder="Hex or mnemonics"
          lines={2}
        />
      </div>
      {slots.slice(0, MOST_SLOTS).map((_, at) => (
        <div key={at} class="whole slot-fields">
          <DraftField path={`${path}.storage.${at}.slot`} label="Slot" placeholder="0" />
          <DraftField path={`${path}.storage.${at}.value`} label="Holds" placeholder="0" />
          <Button
            label="Remove this slot"
            icon="close"
            iconOnly
            class="quiet"
            onClick={() => setSlots(without(slots, at))}
          />
        </div>
      ))}
      {slots.length > MOST_SLOTS && (
        <p class="whole faint">
          And {slots.length - MOST_SLOTS} more, which a scenario file shows.
        </p>
      )}
      {problem && (
        <p class="whole bad" role="alert">
          {problem.message}
        </p>
      )}
      <div class="whole actions">
        <Button label="Add a slot" class="small" onClick={() => setSlots([...slots, {}])} />
        <Button label="Remove this account" class="quiet small" onClick={onRemove} />
      </div>
    </fieldset>
  );
}
