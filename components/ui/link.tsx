import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Pages hold no data, so prefetching a table's worth of them would be all cost. */
export function Link({ className = "link", ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} className={className} {...props} />;
}
