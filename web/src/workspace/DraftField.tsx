import { Field, type FieldProps } from "../ui/Field";
import { useWorkspace } from "./context";
import { valueAt } from "./document";
import { setField, typedIn } from "./edits";
import type { Edit } from "./history";

type Props = Omit<FieldProps, "value" | "onInput" | "problem"> & {
  path: string;
  /** For a field whose text has to change more than itself. */
  edit?: (text: string) => Edit;
};

/** A field of the document. While it is empty it shows the default that Python took. */
export function DraftField({ path, edit = (text) => setField(path, text), ...rest }: Props) {
  const workspace = useWorkspace();
  const typed = valueAt(workspace.draft.value, path) as string | undefined;
  const taken = typed ? undefined : valueAt(workspace.run.scenario.value, path);
  return (
    <Field
      value={typed ?? ""}
      placeholder={taken as string | undefined}
      problem={workspace.problemAt(path)?.message}
      onInput={(text) => workspace.dispatch(typedIn(path, edit(text)))}
      {...rest}
    />
  );
}
