import { useEffect, useState } from "preact/hooks";
import { counted } from "../../panels/format";
import { useWorkspace } from "../../workspace/context";
import { problemOf } from "../../workspace/preparing";
import type { Workspace } from "../../workspace/workspace";
import { Copy } from "./Copy";
import type { Shared } from "./capture";
import { DEFAULT_PANELS, PANELS, type PanelName } from "./embed-options";
import { atStep } from "./fragment";
import { SITE } from "./permalink";
import { readRecording } from "./recording";
import {
  type EmbedChoices,
  elementSnippet,
  embedFragment,
  embedHeight,
  iframeSnippet,
} from "./snippet";

const OPTIONAL_PANELS = ["memory", "storage", "logs"] as const;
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
  { scenario, fragment }: Shared,
  step: number,
): Promise<Recorded> {
  try {
    const moment = { ...scenario.moment, step };
    const ask = () => engine.request("record", { scenario: { ...scenario, moment } });
    const first = await ask();
    const hasMoreNames = first.wantedNames.length > 0 && (await run.addNames(first.wantedNames));
    const { recording, steps } = hasMoreNames ? await ask() : first;
    const { views, apart = [], lines } = await readRecording(recording, fragment);
    const used = OPTIONAL_PANELS.filter((name) =>
      [...views, ...apart].some((view) => view[name].total > 0),
    );
    const carried = counted(steps, "step") + (lines ? ` and ${counted(lines.length, "line")}` : "");
    const note = `It carries ${carried}. Python loads only if the reader edits or goes further.`;
    const panels: PanelName[] = lines ? ["source", "variables"] : ["program", "stack", ...used];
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
  const panels = recorded?.panels ?? ["program", "stack"];
  const choices: EmbedChoices = {
    panels,
    theme: "auto",
    autoplay: false,
    edit: "button",
    ...chosen,
  };
  const change = (some: Partial<EmbedChoices>) => setChosen({ ...chosen, ...some });
  useEffect(() => {
    let wanted = true;
    record(workspace, shared, step).then((result) => wanted && setRecorded(result));
    return () => {
      wanted = false;
    };
  }, [step]);

  function toggle(name: PanelName) {
    const toggled = PANELS.filter((one) => choices.panels.includes(one) !== (one === name));
    change({ panels: toggled.length > 0 ? toggled : choices.panels });
  }

  const fragment =
    recorded && embedFragment(atStep(shared.fragment, recorded.step), choices, recorded.recording);
  const url = `${SITE}embed.html#${fragment}`;
  const height = embedHeight(choices, shared.scenario);
  const snippet =
    form === "iframe"
      ? iframeSnippet(url, shared.title, height)
      : elementSnippet(SITE, fragment ?? "", shared.title);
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
        <Copy name="Snippet" text={fragment ? snippet : ""} rows={3} />
        <p class="faint">{recorded?.note ?? "Recording…"}</p>
      </div>
      <div class="share-preview" style={`min-height:${height}px`}>
        {/* A new frame for each address, which keeps the preview out of the page's history. */}
        {fragment && <iframe key={url} src={url} title="Preview of the embed" height={height} />}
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
