import { useParams } from "next/navigation";

/** Next hands a path's segments over still percent-encoded. */
export function useSegment(name: string): string {
  return decodeURIComponent(String(useParams()[name]));
}
