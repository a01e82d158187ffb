import { useEffect, useState } from "preact/hooks";
import { DEFAULT_PANELS, PANELS } from "../../engine/constants";
import type { EmbedChoices, PanelName, Snippets } from "../../engine/protocol";
import { counted } from "../../panels/format";
import { useWorkspace } from "../../workspace/context";
import { problemOf } from "../../workspace/preparing";
import type { Workspace } from "../../workspace/workspace";
import { Copy } from "./Copy";
import type { Shared } from "./capture";
import { atStep } from "./fragment";
import { SITE } from "./permalink";

const THEMES = { auto: "The reader's", light: "Light", dark: "Dark" };
const EDITING = { button: "Behind a button", open: "Editor open", off: "Off" };
const FORMS = { iframe: "An iframe", element: "An element that fits its height" };

interface Recorded {
  step: number;
  recording: string;
  note: string;
  /** The panels that have something to show. */
  panels: PanelName[];
}

async function record(
  { engine, run }: Workspace,
  { scenario }: Shared,
  step: number,
): Promise<Recorded> {
  try {
    const moment = { ...scenario.moment, step };
    const ask = () => engine.request("record", { scenario: { ...scenario, moment } });
    const first = await ask();
    const hasMoreNames = first.wantedNames.length > 0 && (await run.addNames(first.wantedNames));
    const { recording, steps, lines, panels } = hasMoreNames ? await ask() : first;
    const carried = counted(steps, "step") + (lines ? ` and ${counted(lines, "line")}` : "");
    const note = `It carries ${carried}. Python loads only if the reader edits or goes further.`;
    return { step, recording, note, panels };
  } catch (error) {
    const note = `Readers will have to load Python: ${problemOf(error).message}`;
    return { step, recording: "", note, panels: DEFAULT_PANELS };
  }
}

export function EmbedTab({ shared }: { shared: Shared }) {
  const workspace = useWorkspace();
  const [step, setStep] = useState(shared.view.position);
  const [form, setForm] = useState<keyof typeof FORMS>("iframe");
  const [recorded, setRecorded] = useState<Recorded | null>(null);
  const [chosen, setChosen] = useState<Partial<EmbedChoices>>({});
  const [snippets, setSnippets] = useState<Snippets | null>(null);
  const choices: EmbedChoices = { panels: recorded?.panels ?? ["program", "stack"], ...chosen };
  const change = (some: Partial<EmbedChoices>) => setChosen({ ...chosen, ...some });
  useEffect(() => {
    let wanted = true;
    record(workspace, shared, step).then((result) => wanted && setRecorded(result));
    return () => {
      wanted = false;
    };
  }, [step]);
  useEffect(() => {
    if (!recorded) return;
    const { scenario, fragment } = shared;
    const { recording } = recorded;
    const link = atStep(fragment, recorded.step);
    // Replies come in the order of their requests, so the last one stays.
    workspace.engine
      .request("snippets", { scenario, site: SITE, link, recording, choices })
      .then(setSnippets, workspace.showError);
  }, [recorded, chosen]);

  function toggle(name: PanelName) {
    const toggled = PANELS.filter((one) => choices.panels.includes(one) !== (one === name));
    change({ panels: toggled.length > 0 ? toggled : choices.panels });
  }

  const { url, height = 0 } = snippets ?? {};
  return (
    <div class="share-columns">
      <div class="share-options">
        <fieldset>
          <legend>Panels</legend>
          {PANELS.map((name) => (
            <label key={name} class="share-check">
              <input
                type="checkbox"
                checked={choices.panels.includes(name)}
                onChange={() => toggle(name)}
              />
              {name}
            </label>
          ))}
        </fieldset>
        <label>
          First step
          <input
            class="input"
            type="number"
            min={0}
            defaultValue={step}
            onInput={({ currentTarget: { valueAsNumber } }) =>
              Number.isSafeInteger(valueAsNumber) && valueAsNumber >= 0 && setStep(valueAsNumber)
            }
          />
        </label>
        <Choice name="Theme" from={THEMES} onChange={(theme) => change({ theme })} />
        <Choice name="Editing" from={EDITING} onChange={(edit) => change({ edit })} />
        <Choice name="Form" from={FORMS} onChange={(key) => setForm(key)} />
        <label class="share-check">
          <input type="checkbox" onChange={() => change({ autoplay: !choices.autoplay })} />
          Autoplay
        </label>
        <Copy name="Snippet" text={snippets?.[form] ?? ""} rows={3} />
        <p class="faint">{recorded?.note ?? "Recording…"}</p>
      </div>
      <div class="share-preview" style={`min-height:${height}px`}>
        {/* A new frame for each address, which keeps the preview out of the page's history. */}
        {url && <iframe key={url} src={url} title="Preview of the embed" height={height} />}
      </div>
    </div>
  );
}

interface ChoiceProps<Key extends string> {
  name: string;
  from: Record<Key, string>;
  onChange: (key: Key) => void;
}

function Choice<Key extends string>({ name, from, onChange }: ChoiceProps<Key>) {
  return (
    <label>
      {name}
      <select class="input" onChange={(event) => onChange(event.currentTarget.value as Key)}>
        {Object.entries<string>(from).map(([key, words]) => (
          <option key={key} value={key}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
