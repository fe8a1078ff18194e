export { TriggerScreen as default } from "../../../../../components/schedules/trigger-screen.tsx";
