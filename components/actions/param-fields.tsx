import type { ReactNode } from "react";
import type { JobDetail } from "../../server/http/api-types.ts";
import { SelectField, TextField } from "../ui/field.tsx";
import { Muted } from "../ui/text.tsx";

/** As much of JSON Schema as a form needs. The server checks the rest. */
interface Property {
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
}

interface ObjectSchema {
  properties?: Record<string, Property>;
  required?: string[];
}

type Definition = NonNullable<JobDetail["definition"]>;

export function fieldsOf(definition: Definition | null | undefined): [string, Property & { required: boolean }][] {
  const { properties = {}, required = [] } = (definition?.paramsSchema ?? {}) as ObjectSchema;
  return Object.entries(properties).map(([name, property]) => [
    name,
    { ...property, required: required.includes(name) },
  ]);
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

interface ParamFieldsProps {
  definition: Definition;
  values: Record<string, string>;
  onChange(values: Record<string, string>): void;
}

/** One field for each parameter. Values stay text; the server gives them their types, as on the command line. */
export function ParamFields({ definition, values, onChange }: ParamFieldsProps): ReactNode {
  return fieldsOf(definition).map(([name, property]) => {
    const { type, format, required, description } = property;
    const traits = [
      format ?? [type].flat().join(" or "),
      definition.identity.includes(name) && "identifying",
      !required && "optional",
    ];
    const fallback = property.default === undefined ? undefined : asText(property.default);
    const options = (type === "boolean" ? [true, false] : property.enum)?.map(asText);
    const field = {
      label: (
        <>
          {name} <Muted>{traits.filter(Boolean).join(", ")}</Muted>
        </>
      ),
      help: description,
      value: Object.hasOwn(values, name) ? (values[name] as string) : "",
      onChange(value: string) {
        onChange(Object.fromEntries(Object.entries({ ...values, [name]: value }).filter(([, text]) => text !== "")));
      },
    };
    if (options) {
      return (
        <SelectField
          key={name}
          {...field}
          options={[{ value: "", label: fallback ? `Default (${fallback})` : "" }, ...options]}
        />
      );
    }
    if (definition.secret.includes(name))
      return <TextField key={name} {...field} type="password" autoComplete="new-password" />;
    return <TextField key={name} {...field} mono type={format === "date" ? "date" : "text"} placeholder={fallback} />;
  });
}
