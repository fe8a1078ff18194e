import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { useSourceName, withSource } from "../shell/source.ts";

/** Stays in the source. Pages hold no data, so prefetching a table's worth of them would be all cost. */
export function Link({
  href,
  className = "link",
  ...props
}: ComponentProps<typeof NextLink> & { href: string }): ReactNode {
  return <NextLink prefetch={false} href={withSource(href, useSourceName())} className={className} {...props} />;
}
