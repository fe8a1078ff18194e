// The source on show is named in the URL and is fixed for the life of a document: switching loads a new one, so
// nothing that was cached for one source can be shown for another.
import { useRouter, useSearchParams } from "next/navigation";

/** Null for the default source. */
export function useSourceName(): string | null {
  return useSearchParams().get("source");
}

export function withSource(url: string, source: string | null): string {
  return source ? `${url}${url.includes("?") ? "&" : "?"}${new URLSearchParams({ source })}` : url;
}

/** The router, staying in the source. */
export function useNavigation(): Record<"push" | "replace", (href: string) => void> {
  const router = useRouter();
  const source = useSourceName();
  return {
    push: (href) => router.push(withSource(href, source)),
    replace: (href) => router.replace(withSource(href, source)),
  };
}
