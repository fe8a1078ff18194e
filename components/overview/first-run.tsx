import type { ReactNode } from "react";
import { LaunchButton } from "../actions/launch.tsx";
import { Loaded } from "../api/loaded.tsx";
import { useResource } from "../api/resource.ts";
import { useSource } from "../shell/session.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { CodeBlock, Empty } from "../ui/layout.tsx";

const JOBS_OFFERED = 4;

const SAMPLE = `// tidemark.config.ts
import { arrayReader, defineConfig, defineJob } from "tidemark";

const sample = defineJob({
  name: "sample",
  async run({ step, log }) {
    await step.chunk("count", {
      size: 100,
      reader: arrayReader(Array.from({ length: 1000 }, (_, n) => n)),
      writer: async (items) => log.info(\`Wrote \${items.length} items\`),
    });
  },
});

export default defineConfig({ jobs: [sample] });`;

/** What a database with no executions shows: a job to launch, or the code for one. */
export function FirstRun(): ReactNode {
  const jobs = useResource("GET /jobs", {});
  if (useSource().attached) return <Empty>This database holds no executions.</Empty>;
  return (
    <Loaded from={jobs} rows={2}>
      {({ items }) => (
        <div className="grid max-w-2xl grid-cols-1 gap-3 py-3">
          <p>
            <b>Nothing has run yet.</b>{" "}
            {items.length > 0 ? (
              "Launch one of your jobs, or add this sample."
            ) : (
              <>
                Save this sample job, then run <code>tidemark start</code> again.
              </>
            )}
          </p>
          <div className="flex flex-wrap gap-2 empty:hidden">
            {items.slice(0, JOBS_OFFERED).map((job) => (
              <LaunchButton key={job.name} job={job} className="max-w-full">
                <span className="truncate">Launch {job.name}</span>
              </LaunchButton>
            ))}
          </div>
          <CodeBlock label="A sample job">{SAMPLE}</CodeBlock>
          <div>
            <CopyButton text={SAMPLE}>Copy the sample</CopyButton>
          </div>
        </div>
      )}
    </Loaded>
  );
}
