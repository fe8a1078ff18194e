import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useId, useState } from "react";

interface SectionProps {
  title: string;
  /** A muted remark after the title. */
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, note, actions, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0">
      <div className="flex min-h-8 flex-wrap items-center gap-x-3 border-control border-b">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        {note && <span className="min-w-0 text-muted">{note}</span>}
        {actions && <div className="ml-auto flex items-center gap-2 max-md:py-1">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** Two sections side by side, where there is room. */
export function Columns({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-x-8 gap-y-6 *:only:col-span-full xl:grid-cols-2">{children}</div>;
}

interface HeadingProps {
  title: ReactNode;
  /** Status and the like, on the title's line. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function Heading({ title, children, actions }: HeadingProps): ReactNode {
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
      <div className="flex min-w-0 flex-1 basis-64 flex-wrap items-baseline gap-x-4">
        <h1 className="wrap-anywhere min-w-0 font-semibold text-title">{title}</h1>
        {children}
      </div>
      {actions && (
        <div className="flex min-h-7 flex-wrap items-center gap-2 max-md:basis-full max-md:*:grow">{actions}</div>
      )}
    </div>
  );
}

/** `line` runs facts together, `list` gives each a row. */
export function Facts({ layout = "line", children }: { layout?: "line" | "list"; children: ReactNode }): ReactNode {
  const classes = {
    line: "flex flex-wrap gap-x-6 gap-y-1 *:flex *:min-w-0 *:gap-1.5 [&_dt]:shrink-0",
    list: "*:grid *:grid-cols-[minmax(6rem,min(30%,11rem))_minmax(0,1fr)] *:gap-3 *:border-b *:pt-1.5 *:pb-1.25",
  };
  return <dl className={classes[layout]}>{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="wrap-anywhere text-muted">{label}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </div>
  );
}

/** Its content is rendered only while open. */
export function Disclosure({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="min-w-0" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex min-h-6 w-fit items-center gap-1 text-label text-muted hover:text-ink max-md:min-h-11">
        <ChevronRight className={clsx("size-3", open && "rotate-90")} />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}

/** A box that scrolls, and so must be reachable by keyboard. */
export function Scroller(props: { label: string; className?: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    <figure tabIndex={0} aria-label={props.label} className={clsx("relative overflow-auto", props.className)}>
      {props.children}
    </figure>
  );
}

export function CodeBlock({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <Scroller label={label} className="max-h-96 rounded-sm bg-raised px-3 py-2">
      <pre className="leading-5">{children}</pre>
    </Scroller>
  );
}

export function JsonBlock({ label, value }: { label: string; value: unknown }): ReactNode {
  return <CodeBlock label={label}>{JSON.stringify(value, null, 2)}</CodeBlock>;
}

/** What stands where there are no rows. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="wrap-anywhere border-b py-1.5 text-muted">{children}</p>;
}

/** A list's title, with its filters and actions on the same line. */
export function ListHeading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2 max-md:*:grow md:justify-end">
      <h1 className="mr-auto pr-4 font-semibold text-title max-md:basis-full">{title}</h1>
      {children}
    </div>
  );
}
