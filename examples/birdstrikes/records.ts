import { createRequire } from "node:module";
import { join } from "node:path";
import { csvReader } from "tidemark";

// 10,000 records from the Wildlife Strike Database of the US Federal Aviation Administration (public domain),
// as the Vega project publishes them.
const file = join(createRequire(import.meta.url).resolve("vega-datasets"), "../../data/birdstrikes.csv");

export const strikeRecords = csvReader(file, {
  columns: {
    airport: { type: "text", header: "Airport Name" },
    aircraft: { type: "text", header: "Aircraft Make Model" },
    damage: { type: "text", header: "Effect Amount of damage" },
    flight_date: { type: "date", header: "Flight Date", required: true },
    operator: { type: "text", header: "Aircraft Airline Operator" },
    state: { type: "text", header: "Origin State" },
    phase: { type: "text", header: "Phase of flight" },
    wildlife_size: { type: "text", header: "Wildlife Size" },
    species: { type: "text", header: "Wildlife Species", required: true },
    time_of_day: { type: "text", header: "Time of day" },
    cost_other: { type: "integer", header: "Cost Other", required: true },
    cost_repair: { type: "integer", header: "Cost Repair", required: true },
    cost_total: { type: "integer", header: "Cost Total $", required: true },
    speed_knots: { type: "integer", header: "Speed IAS in knots" },
  },
});
