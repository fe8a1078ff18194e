import { type ReactNode, useState } from "react";
import { useResource } from "../api/resource.ts";
import { Picker } from "../ui/picker.tsx";
import { useSettled } from "../ui/settled.ts";
import { pathOf, paths } from "./paths.ts";
import { useScreens } from "./session.tsx";
import { useNavigation } from "./source.ts";

const MAX_NAME = 200;

export function JumpDialog(): ReactNode {
  const router = useNavigation();
  const [text, setText] = useState("");
  const q = text.trim().slice(0, MAX_NAME);
  const asked = useSettled(q);
  const search = useResource("GET /search", { query: { q: asked } }, { everyMs: false, enabled: asked !== "" });
  // Hits for earlier text are left out, so that a quick Enter cannot open the wrong thing.
  const answered = q !== "" && q === asked && !search.outdated && (search.data || search.error);
  const hits = answered ? (search.data?.items ?? []) : [];
  const choices = [
    ...useScreens()
      .filter(({ name }) => name.toLowerCase().startsWith(q.toLowerCase()))
      .map(({ name, href }) => ({
        value: href,
        title: name,
        detail: "Screen",
      })),
    ...hits.map(({ ref, title, detail }) => ({ value: pathOf(ref), title, detail })),
    ...(answered ? [{ value: paths.executions({ q }), title: `Search executions for “${q}”` }] : []),
  ];
  return (
    <Picker
      title="Jump to"
      placeholder="A job, trigger or node, or an execution's id"
      text={text}
      onText={setText}
      choices={choices}
      empty="Searching…"
      onPick={(href) => router.push(href)}
    />
  );
}
