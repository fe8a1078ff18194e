import type { ReactNode } from "react";
import { SelectField, TextField } from "../ui/field.tsx";
import { Muted } from "../ui/text.tsx";
import { fieldsOf, type JobDefinition, type ParamField, toText } from "./param-schema.ts";

interface ParamFieldsProps {
  definition: JobDefinition;
  /** An empty field has no entry. */
  values: Record<string, string>;
  onChange(values: Record<string, string>, changed: ParamField): void;
  /** The id of a `datalist` of placeholders that a string may be. A date picker could not hold one. */
  placeholders?: string;
}

/** One field for each of a job's parameters. */
export function ParamFields({ definition, values, onChange, placeholders }: ParamFieldsProps): ReactNode {
  return fieldsOf(definition).map((param) => {
    const { name, types, format, required, description } = param;
    const traits = [
      format ?? types.join(" or "),
      definition.identity.includes(name) && "identifying",
      !required && "optional",
    ];
    const fallback = param.default === undefined ? undefined : toText(param.default);
    const options = (types.join() === "boolean" ? [true, false] : param.enum)?.map(toText);
    const field = {
      label: (
        <>
          {name} <Muted>{traits.filter(Boolean).join(", ")}</Muted>
        </>
      ),
      help: description,
      value: Object.hasOwn(values, name) ? (values[name] as string) : "",
      onChange(value: string) {
        const filled = Object.entries({ ...values, [name]: value }).filter(([, text]) => text !== "");
        onChange(Object.fromEntries(filled), param);
      },
    };
    if (options) {
      // A stored value may be masked, or one that the job no longer allows.
      const listed = new Set([...options, field.value].filter(Boolean));
      return (
        <SelectField
          key={name}
          {...field}
          options={[{ value: "", label: fallback ? `Default (${fallback})` : "" }, ...listed]}
        />
      );
    }
    if (definition.secret.includes(name))
      return <TextField key={name} {...field} type="password" autoComplete="new-password" />;
    return (
      <TextField
        key={name}
        {...field}
        mono
        type={format === "date" && !placeholders ? "date" : "text"}
        list={types.includes("string") ? placeholders : undefined}
        placeholder={fallback}
      />
    );
  });
}
