import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

interface FieldProps {
  label: ReactNode;
  help?: ReactNode;
  error?: string | undefined;
}

interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

function Field({ label, help, error, children }: FieldProps & { children(props: ControlProps): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="grid min-w-0 content-start gap-1">
      <label htmlFor={id} className="wrap-anywhere font-semibold text-label">
        {label}
      </label>
      {children({ id, "aria-invalid": error !== undefined, "aria-describedby": `${id}-help` })}
      <p id={`${id}-help`} className={clsx("wrap-anywhere text-label empty:hidden", error ? "text-bad" : "text-muted")}>
        {error ?? help}
      </p>
    </div>
  );
}

interface TextFieldProps extends FieldProps, Omit<ComponentProps<"input">, "onChange"> {
  value: string;
  onChange(value: string): void;
  mono?: boolean;
}

export function TextField({ label, help, error, onChange, mono, ...input }: TextFieldProps): ReactNode {
  return (
    <Field label={label} help={help} error={error}>
      {(control) => (
        <input
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          {...input}
          {...control}
          className={clsx("input", mono && "font-mono")}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

interface SelectFieldProps<Value extends string> extends FieldProps {
  value: Value;
  options: readonly (Value | { value: Value; label: string })[];
  onChange(value: Value): void;
}

export function SelectField<Value extends string>(props: SelectFieldProps<Value>): ReactNode {
  const { value, options, onChange, ...field } = props;
  return (
    <Field {...field}>
      {(control) => (
        <select
          {...control}
          className="input"
          value={value}
          onChange={(event) => onChange(event.target.value as Value)}
        >
          {options
            .map((option) => (typeof option === "string" ? { value: option, label: option } : option))
            .map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
        </select>
      )}
    </Field>
  );
}

export function CheckField(props: { checked: boolean; onChange(on: boolean): void; children: ReactNode }): ReactNode {
  return (
    <label className="flex min-h-6 w-fit cursor-pointer items-center gap-2 max-md:min-h-11">
      <input type="checkbox" checked={props.checked} onChange={(event) => props.onChange(event.target.checked)} />
      {props.children}
    </label>
  );
}

/** Fields side by side, where there is room. */
export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid auto-cols-fr gap-3 md:grid-flow-col">{children}</div>;
}
